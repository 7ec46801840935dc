"""Treebank grammars' accuracy: Johnson's table, the lexicalised parser, and what a lexicon adds to it.

python -m benchmarks.grammar --data DIR [--treebank masc|craft] [--lexicon DB]
python -m benchmarks.grammar --train TREES --dev TREES --test TREES
"""

import argparse
import math
import os
import tempfile
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from benchmarks.measuring import LEXDB, measure, report
from lexdb.cli.output import emit
from lexdb.cli.treebank import valencies
from lexdb.grammar import treebank
from lexdb.grammar.inputs import trees_in
from lexdb.grammar.lexicalised.model import Lexicalised
from lexdb.grammar.models import load
from lexdb.grammar.pcfg import transformed
from lexdb.grammar.rules import rules_of
from lexdb.grammar.trees import Tree
from lexdb.readers import reading
from lexdb.readers.trees.penn import load_trees
from lexdb.readers.trees.rules import read_frames
from lexdb.table import Table

CUTOFF = 40
#: Each row of Johnson's table: its name, model and `markov`.
PCFGS = (
    ("plain", "pcfg", None),
    ("plain, Markov 2", "pcfg", 2),
    ("parent, whole rules", "parent", "all"),
    ("parent", "parent", None),
)


def short_trees(path: Path) -> list[Tree]:
    return [tree for tree in trees_in(path) if 0 < len(tree.tokens()) <= CUTOFF]


def scored(gold: Sequence[Tree], parses: Sequence[Tree]) -> list[float]:
    row = treebank.score(gold, parses).summary()[0]
    return [row[name] for name in ("precision", "recall", "f", "tag_accuracy", "flat")]


def johnson(train: Path, test: list[Tree], jobs: int) -> None:
    """Negative log probabilities are of the trees that every grammar gives one, with tags as terminals."""
    trees, rows, costs = list(trees_in(train)), [], []
    for name, model, markov in PCFGS:
        grammar = treebank.train(trees, model, markov=markov)
        rules = {rule for tree in trees for rule in rules_of(transformed(tree, model))}
        parses = [parse.tree for parse in treebank.parse(grammar, test, gold_tags=True, jobs=jobs)]
        precision, recall, f, _, flat = scored(test, parses)
        costs.append([-grammar.tree_log_probability(tree) for tree in test])
        rows.append([name, len(rules), precision, recall, f, flat, costs[-1].count(math.inf)])
    shared = [tree for tree in zip(*costs, strict=True) if math.inf not in tree]
    for place, row in enumerate(rows):
        row.append(sum(tree[place] for tree in shared))
    print(f"From gold tags. -log p is in nats, over {len(shared):,} of the {len(test):,} test trees.")
    emit(Table(("grammar", "rules", "precision", "recall", "f", "flat", "no_probability", "-log p"), rows))
    report("F gained by --model parent over --model pcfg", rows[3][4] - rows[0][4], least=4)
    report("  with whole rules in both, as in Johnson 1998", rows[2][4] - rows[0][4])
    report("  over a plain grammar of Markov order 2", rows[3][4] - rows[1][4])


def verb_frames(trees: Sequence[Tree]) -> Counter[tuple[int, str, int]]:
    """Each verb token's sentence, lemma and frame."""
    parsed = load_trees(trees)
    found, starts = read_frames(parsed), list(accumulate(len(line) + 1 for line in parsed.text.split(b"\n")))
    uses = found.uses[:, [reading.START, reading.VERB, reading.FRAME]].tolist()
    return Counter((bisect(starts, start), found.words[verb], frame) for start, verb, frame in uses)


def lexicalised(model: Path, train: Path, test: list[Tree], lexicon: Path | None, jobs: int) -> float:
    """Print the table, and return F from words."""
    grammar, wanted, rows = load(model), verb_frames(test), []
    collins = Lexicalised.train((tree for tree in trees_in(train) if tree.tokens()), guide=grammar.guide)
    runs = [
        ("from words", grammar, {}),
        ("from gold tags", grammar, {"gold_tags": True}),
        ("without --held-out", collins, {}),
        ("--function-tags", grammar, {"function_tags": True}),
    ]
    if lexicon:
        steered = {"lexicon": valencies(os.fspath(lexicon))}
        runs.append(("--lexicon", grammar, steered))
        runs.append(("--lexicon --function-tags", grammar, steered | {"function_tags": True}))
    for name, parser, options in runs:
        parses = [parse.tree for parse in treebank.parse(parser, test, jobs=jobs, **options)]
        found = verb_frames(parses)
        frames = 200 * (found & wanted).total() / (found.total() + wanted.total())
        rows.append([name, *scored(test, parses), frames])
    emit(Table(("lexicalised", "precision", "recall", "f", "tags", "flat", "frames_f"), rows))
    if lexicon:
        report("F gained with the lexicon", rows[4][3] - rows[0][3])
        report("F on verbs' frames gained with the lexicon", rows[4][6] - rows[0][6])
    return rows[0][3]


def trained(model: Path, train: Path, dev: Path | None = None) -> Path:
    """The lexicalised model's file, which is made if it is not there."""
    if not model.exists():
        cost = measure(
            LEXDB, "treebank", "train", train, "--out", model, *(["--held-out", dev] if dev else [])
        )
        report("training the lexicalised model: CPU minutes", cost.cpu_seconds / 60, most=10)
        report("training the lexicalised model: peak MB", cost.megabytes, most=2000)
    return model


def splits(data: Path, name: str) -> list[Path]:
    return [data / f"treebanks/penn/{name}-{part}.mrg.gz" for part in ("train", "dev", "test")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, help="holds corpus/ and treebanks/penn/")
    parser.add_argument("--treebank", nargs="+", default=["masc", "craft"])
    for part in ("train", "dev", "test"):
        parser.add_argument(f"--{part}", type=Path)
    parser.add_argument("--only", choices=("johnson", "lexicalised"))
    parser.add_argument("--models", type=Path, help="a folder that keeps lexicalised models between runs")
    parser.add_argument("--lexicon", type=Path, help="a database; by default one is learned from DIR/corpus")
    parser.add_argument("--every", type=int, default=1, help="score only every Nth test sentence")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    if args.train and args.test:
        treebanks = {args.train.name: [args.train, args.dev, args.test]}
    elif args.data:
        treebanks = {name: splits(args.data, name) for name in args.treebank}
    else:
        parser.error("give --data, or --train and --test")
    with tempfile.TemporaryDirectory() as folder:
        if args.data and not args.lexicon and args.only != "johnson":
            args.lexicon = Path(folder, "lexicon.db")
            measure(LEXDB, "learn", args.data / "corpus", "--db", args.lexicon)
        models = {  # first, while this process is small: a child's peak memory starts from its parent's
            name: trained(Path(args.models or folder, f"{name}.model"), train, dev)
            for name, (train, dev, _) in treebanks.items()
            if args.only != "johnson"
        }
        for name, (train, _, test) in treebanks.items():
            trees = short_trees(test)[:: args.every]
            print(f"\n{name}: {len(trees):,} test sentences of up to {CUTOFF} words")
            if args.only != "lexicalised":
                johnson(train, trees, args.jobs)
            if name in models:
                f = lexicalised(models[name], train, trees, args.lexicon, args.jobs)
                report("lexicalised, from words: F", f, least=82)


if __name__ == "__main__":
    main()
