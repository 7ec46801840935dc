"""How well the lexicon agrees with dictionaries, at default settings.

Whatever is fitted to a dictionary is scored by cross-validation: a verb is judged by a fit that never saw it.
"""

import argparse
import json
import os
import time
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does

import numpy as np

from benchmarks.counted import MILLION, Counted, thinned
from benchmarks.measuring import report
from lexdb.api.scoring import treebank_tokens
from lexdb.corpus.lists import read_words
from lexdb.decide.calibration import fit, fit_markers, sample
from lexdb.decide.evidence import Evidence
from lexdb.decide.parameters import shipped_path
from lexdb.decide.settings import ACCEPTED, TESTS, Settings
from lexdb.decide.testing import decide
from lexdb.frames import BRENT_FRAMES, FRAMES
from lexdb.gold.dictionary import Dictionary
from lexdb.gold.reading import read_gold
from lexdb.measures import f_measure
from lexdb.readers.registry import READERS

FOLDS = 5
HELD_OUT = ("ud/ewt-test.conllu.gz", "ud/gum-test.conllu.gz", "penn/masc-test.mrg.gz")
#: The prepositions are scored on verbs with this many tokens.
LEAST_TOKENS = 50

#: The confidence and the status of each verb, frame and marker.
Judged = dict[tuple[str, str, str], tuple[float, int]]


@cache
def fold(verb: str) -> int:
    return zlib.crc32(verb.encode()) % FOLDS


def without(dictionary: Dictionary, left_out: int | None) -> Dictionary:
    entries = [entry for entry in dictionary.entries if fold(entry[0]) != left_out]
    return replace(
        dictionary, entries=entries, markers=[m for m in dictionary.markers if fold(m[0]) != left_out]
    )


def judge(evidence: Evidence, reader: str, settings: Settings, only: int | None = None) -> Judged:
    """The findings on all verbs, or only on those of one fold."""
    decision, judged = decide(evidence, reader, settings), {}
    wanted = np.array([only in (None, fold(verb)) for verb in evidence.verbs])
    for found in (decision.frames, decision.markers):
        columns = found.verb, found.frame, found.marker, found.confidence, found.status
        for verb, frame, marker, *verdict in zip(
            *(c[wanted[found.verb]].tolist() for c in columns), strict=True
        ):
            judged[evidence.verbs[verb], FRAMES[frame], evidence.markers[marker]] = tuple(verdict)
    return judged


def accepted(judged: Judged) -> set[tuple[str, str]]:
    return {key[:2] for key, (_, status) in judged.items() if status == ACCEPTED and not key[2]}


def scores(learned: set, required: set) -> tuple[float, float, float]:
    """Precision, recall and F."""
    tp = len(learned & required)
    fp, fn = len(learned) - tp, len(required) - tp
    return 100 * tp / max(tp + fp, 1), 100 * tp / max(tp + fn, 1), 100 * (f_measure(tp, fp, fn) or 0)


class Trial:
    def __init__(self, counted: Counted) -> None:
        gold = counted.data / "gold"
        self.counted, self.common = counted, set(read_words(gold / "oald-common-verbs.txt"))
        self.oald, self.verbnet = read_gold(gold / "oald.tsv"), read_gold(gold / "verbnet-3.4.tar.gz")
        self.optional = {(verb, frame) for verb, frame, optional in self.oald.entries if optional}
        self.required = {entry[:2] for entry in self.oald.entries} - self.optional
        self.fits: dict[tuple[str, int | None], dict] = {}

    def calibration(self, reader: str, left_out: int | None = None) -> dict:
        if (reader, left_out) not in self.fits:
            marked = self.counted.samples("parser" if reader == "brent" else reader)[:3]
            marker_weights = fit_markers(marked, without(self.verbnet, left_out))
            oald = without(self.oald, left_out)
            samples = [sample(evidence, oald) for evidence in self.counted.samples(reader)]
            self.fits[reader, left_out] = fit(samples, marker_weights).as_json(reader)
        return self.fits[reader, left_out]

    def crossed(self, evidence: Evidence, reader: str = "parser", **settings: str) -> Judged:
        judged: Judged = {}
        for left_out in range(FOLDS):
            chosen = Settings(calibration=self.calibration(reader, left_out), **settings)
            judged |= judge(evidence, reader, chosen, left_out)
        return judged

    def score(self, judged: Judged, frames: Iterable[str] = ()) -> tuple[float, float, float]:
        scope = {(verb, frame) for frame in frames or self.oald.frames for verb in self.common}
        return scores((accepted(judged) & scope) - self.optional, self.required & scope)


def report_frames(trial: Trial) -> None:
    core, whole = trial.counted.pool("parser", "core"), trial.counted.pool("parser", "")
    judged = trial.crossed(whole)
    least = report_f(trial, "F, 1M words of core", trial.crossed(thinned(core, MILLION)))
    least = report_f(trial, "F, core", trial.crossed(core), max(81, least))
    report_f(trial, "F, whole corpus", judged, max(84, least))
    by_frame = {frame: trial.score(judged, [frame])[2] for frame in trial.oald.frames}
    report("mean F over frames, whole corpus", sum(by_frame.values()) / len(by_frame), least=74)
    print("   ", ", ".join(f"{frame} {f:.0f}" for frame, f in by_frame.items()))
    for name, evidence, targets in (("whole corpus", whole, (90, 70)), ("core", core, (None, None))):
        report_pair(
            f"--favour precision, {name}", trial.score(trial.crossed(evidence, favour="precision")), *targets
        )
    report_pair("--favour recall, whole corpus", trial.score(trial.crossed(whole, favour="recall")))
    for test in TESTS[1:]:
        for name, evidence in (("core", core), ("whole corpus", whole)):
            report_f(trial, f"F, --test {test}, {name}", trial.crossed(evidence, test=test))
    report_f(trial, "F, gold treebanks", trial.crossed(trial.counted.pool("parser", "treebanks")))

    tokens = treebank_tokens([str(trial.counted.data / "treebanks" / name) for name in HELD_OUT], None)
    covered = sum(tokens[entry] for entry in accepted(judged))
    report("token recall, whole corpus on three test treebanks", 100 * covered / tokens.total(), least=92)
    report_confidence(trial, judged)
    report_markers(trial, whole, judged)
    started = time.process_time()
    decide(whole, "parser", Settings())
    report("CPU seconds to decide on the whole corpus", time.process_time() - started, most=1)


def report_f(trial: Trial, name: str, judged: Judged, least: float | None = None) -> float:
    f = round(trial.score(judged)[2], 2)
    report(name, f, least=least)
    return f


def report_pair(
    name: str, figures: tuple[float, ...], precision: float | None = None, recall: float | None = None
) -> None:
    report(f"{name}: precision", figures[0], least=precision)
    report(f"{name}: recall", figures[1], least=recall)


def report_confidence(trial: Trial, judged: Judged) -> None:
    """Entries fall into tenths by confidence; in each, the share that is right should match."""
    gaps, entries = Counter(), 0
    for (verb, frame, marker), (confidence, _) in judged.items():
        if (
            verb in trial.common
            and frame in trial.oald.frames
            and not marker
            and (verb, frame) not in trial.optional
        ):
            gaps[int(10 * confidence)] += confidence - ((verb, frame) in trial.required)
            entries += 1
    report(
        "mean gap between confidence and precision, in points", 100 * sum(map(abs, gaps.values())) / entries
    )


def report_markers(trial: Trial, evidence: Evidence, judged: Judged) -> None:
    """Scored on the common verbs' frames for which VerbNet names a preposition."""
    totals = np.bincount(evidence.verb, evidence.count)
    common = {verb for verb, total in zip(evidence.verbs, totals, strict=True) if total >= LEAST_TOKENS}
    named = {key for key in trial.verbnet.markers if key[0] in common and key[1] in ("pp", "np_pp")}
    scope = {key[:2] for key in named}
    seen = {key for key in judged if key[2] and key[:2] in scope}
    learned = {key for key in seen if judged[key][1] == ACCEPTED}
    report_pair("prepositions against VerbNet", scores(learned, named))
    report_pair("every preposition seen, against VerbNet", scores(seen, named))


def report_readers(trial: Trial) -> None:
    manning = trial.crossed(trial.counted.pool("manning", "core"), "manning")
    report_pair("manning, core", trial.score(manning), 90, 45)
    brent = judge(trial.counted.pool("brent", "core"), "brent", Settings())
    report_pair("brent, core, six frames", trial.score(brent, BRENT_FRAMES), 65, 40)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with corpus, gold and treebanks")
    parser.add_argument("--work", type=Path, help="keep the databases in this folder, and use those it has")
    parser.add_argument("--jobs", type=int, help="cores to use (default: all)")
    parser.add_argument("--refit", action="store_true", help="first rewrite the shipped calibration")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        trial = Trial(Counted(options.data, work, options.jobs))
        for reader in READERS if options.refit else ():
            shipped_path(reader).write_text(
                json.dumps(trial.calibration(reader), separators=(",", ":")) + "\n"
            )
        report_frames(trial)
        report_readers(trial)


if __name__ == "__main__":
    main()
