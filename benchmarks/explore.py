"""The jobs that people do with a lexicon, on the whole corpus: how good the answers are, and how quick."""

import argparse
import gzip
import shutil
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.counted import Counted
from benchmarks.measuring import LEXDB, measure, report
from lexdb import Lexicon
from lexdb.api.annotating import annotate
from lexdb.corpus.lists import read_rows
from lexdb.explore import attachment, quadruples
from lexdb.explore.pairs import spearman
from lexdb.explore.snapshot_file import REFERENCE
from lexdb.gold.reading import read_gold
from lexdb.store import questions, state

#: Made-up mistakes of the kinds that learners make, each with its verb and a correction. Model-labelled.
ERRORS = Path(__file__).with_name("learner_errors.tsv")
EDITED, WEB = "treebanks/ud/gum-test.conllu.gz", "treebanks/ud/ewt-test.conllu.gz"


def similarity(lexicon: Lexicon, data: Path, name: str) -> None:
    table = lexicon.similarity(data / "gold/simverb-500-dev.txt")
    for part, rows, least in (
        ("all", table, 0.35),
        ("tuning half", table[::2], None),
        ("other half", table[1::2], None),
    ):
        covered = [(row["similarity"], row["rating"]) for row in rows if row["similarity"] is not None]
        label = f"similar, {name}: 100 rho, {part} ({len(covered)} of {len(rows)})"
        report(label, 100 * spearman(*zip(*covered, strict=True)), least and 100 * least)


def attaching(lexicon: Lexicon, data: Path, name: str) -> None:
    folder = data / "pp-attachment"
    for train, least in ((None, 80), (folder / "train.txt.gz", 85)):
        for part in ("dev", "test"):
            table = lexicon.attach(folder / f"{part}.txt.gz", train=train)
            accuracy = 100 * fmean([row["attachment"] == row["answer"] for row in table])
            label = f"attach, {name}: {part}, {'with labels' if train else 'counts alone'}"
            report(label, accuracy, least if part == "test" else None)


def fit_attachment(lexicon: Lexicon, data: Path) -> None:
    cases = quadruples.read(data / "pp-attachment/dev.txt.gz", None)
    with lexicon.database.read() as connection:
        features = lexicon._associations(connection, state.pool(connection)).features(cases)
    for name, weight in zip(
        attachment.WEIGHTS, attachment.fit(features, cases, np.zeros(1), 0.1), strict=True
    ):
        print(f'    "{name}": {weight:.2f},')


def datives(lexicon: Lexicon, data: Path, work: Path) -> None:
    """People's ratings are not to be had, so the bias is set against VerbNet and against gold trees."""
    verbnet = read_gold(str(data / "gold/verbnet-3.4.tar.gz"), None, None)
    with_to = {verb for verb, *pattern in verbnet.markers if pattern == ["np_pp", "to"]}
    double = {verb for verb, frame, _ in verbnet.entries if frame == "np_np"}
    counts: Counter[tuple[str, str]] = Counter()
    for row in lexicon.sql(
        "SELECT * FROM observations WHERE frame = 'np_np' OR frame = 'np_pp' AND marker = 'to'"
    ):
        counts[row["verb"], row["frame"]] += row["count"]
    ours = {row["verb"]: row["dative_bias"] for row in lexicon.bias() if row["dative_total"] >= 5}
    plain = {verb: counts[verb, "np_np"] / (counts[verb, "np_np"] + counts[verb, "np_pp"]) for verb in ours}
    with Lexicon(work / "trees.db") as trees:
        folder = data / "treebanks"
        trees.ingest(
            *folder.glob("ud/[ec]*-*.gz"), *folder.glob("ud/gum-*.gz"), *folder.glob("penn/masc-*.gz")
        )
        with trees.database.read() as connection:
            seen = questions.datives(connection, state.pool(connection))
    gold = {verb: pair[0] / sum(pair) for verb, pair in seen.items() if sum(pair) >= 5 and verb in ours}
    for name, bias in (("dative bias", ours), ("plain np_np share", plain)):
        both, single = (
            [bias[verb] for verb in with_to if verb in bias and (verb in double) == side]
            for side in (True, False)
        )
        area = mannwhitneyu(both, single).statistic / len(both) / len(single)
        report(f"{name}: 100 AUC, VerbNet alternators ({len(both)} of {len(both + single)})", 100 * area)
        report(
            f"{name}: 100 rho with gold trees ({len(gold)} verbs)",
            100 * spearman([*map(bias.get, gold)], [*gold.values()]),
        )


def flags(data: Path, work: Path) -> None:
    """With the reference lexicon, which has read none of these texts."""
    for name in (EDITED, WEB):
        with gzip.open(data / name, "rt", encoding="utf-8") as file:
            sentences = [line.removeprefix("# text = ") for line in file if line.startswith("# text = ")]
        (work / "clean.txt").write_text("\n".join(sentences), encoding="utf-8")
        table = annotate(work / "clean.txt")
        alarms = 100 * fmean([bool(row["flag"]) for row in table])
        report(f"annotate: flags in 100 verb tokens, {Path(name).name} ({len(table):,})", alarms, most=1)
    verbs, *columns = zip(*(row.cells for row in read_rows(ERRORS)[1:]), strict=True)
    for name, sentences in zip(("mistakes", "corrections"), columns, strict=True):
        (work / "learner.txt").write_text("\n\n".join(sentences), encoding="utf-8")
        flagged = {(row["verb"], row["sentence"]) for row in annotate(work / "learner.txt", flags="only")}
        report(
            f"annotate: flagged of {len(verbs)} {name}",
            len(flagged & set(zip(verbs, sentences, strict=True))),
        )


def times(database: Path, data: Path, work: Path) -> None:
    jobs = [
        ("examples", "give", "np_np"),
        ("review",),
        ("bias", data / "gold/oald-common-verbs.txt"),
        ("verbs", "--alternation", "dative"),
        ("compare", "more-biomed", "core-fiction"),
        ("fillers", "drink"),
        ("similar", "drink"),
        ("attach", data / "pp-attachment/test.txt.gz"),
        ("annotate", work / "clean.txt"),
    ]
    for job in jobs:
        report(f"CPU seconds, lexdb {job[0]}", measure(LEXDB, *job, "--db", database).cpu_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.explore", description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--db", type=Path, help="a database of the whole corpus, as benchmarks.counted makes")
    parser.add_argument(
        "--fit", action="store_true", help="only print attachment.WEIGHTS, fitted on the dev set"
    )
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        data, work, database = options.data, Path(folder), Path(folder, "parser.db")
        if options.db:
            shutil.copy(options.db, database)
        else:
            Counted(data, work, None).pool("parser", "")
        with Lexicon(database) as lexicon:
            if options.fit:
                return fit_attachment(lexicon, data)
            lexicon.decide()
            lexicon.gold.add("oald", data / "gold/oald.tsv")
            similarity(lexicon, data, "whole corpus")
            attaching(lexicon, data, "whole corpus")
            datives(lexicon, data, work)
        flags(data, work)
        times(database, data, work)
        report("the reference lexicon, MB", Path(REFERENCE).stat().st_size / 1e6, most=5)
        report(
            "CPU seconds, lexdb reference", measure(LEXDB, "reference", "--db", work / "new.db").cpu_seconds
        )
        with Lexicon(work / "new.db") as reference:
            similarity(reference, data, "reference")
            attaching(reference, data, "reference")


if __name__ == "__main__":
    main()
