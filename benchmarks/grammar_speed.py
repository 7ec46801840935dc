"""Treebank grammars' speed per core, beside bllipparser's first stage and NLTK's ViterbiParser.

python -m benchmarks.grammar_speed --data DIR [--models FOLDER]

The peers are installed under .peers/grammar, which takes swig, flex, a C++ compiler and micromamba.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.grammar import scored, short_trees, splits, trained
from benchmarks.measuring import LEXDB, measure, report
from lexdb.grammar import treebank
from lexdb.grammar.inputs import trees_in
from lexdb.grammar.models import load
from lexdb.grammar.parsing import Grammar, Parse
from lexdb.grammar.rules import rules_of
from lexdb.grammar.transforms import normalise
from lexdb.grammar.trees import Tree, parse_tree

#: NLTK takes minutes for a sentence of ordinary length, so it gets short ones, which favours it.
VITERBI_WORDS = range(12, 16)


def ours(grammar: Grammar, trees: list[Tree], gold_tags: bool = False) -> tuple[list[Parse], float]:
    """The parses, and the CPU seconds once the kernels are loaded."""
    grammar.parse(["It", "works"])
    started = time.process_time()
    parses = list(treebank.parse(grammar, trees, gold_tags=gold_tags))
    return parses, time.process_time() - started


def peer(python: str, **request: Any) -> tuple[list[str], float]:
    script = Path(__file__).with_name("grammar_peers.py")
    done = subprocess.run(
        [python, "-P", script], input=json.dumps(request), stdout=subprocess.PIPE, text=True, check=True
    )
    answer = json.loads(done.stdout)
    return answer["results"], answer["seconds"]


def words_in(trees: list[Tree]) -> int:
    return sum(len(tree.tokens()) for tree in trees)


def beside_bllip(grammar: Grammar, sample: list[Tree], python: str, model: Path) -> None:
    results, theirs = peer(
        python, peer="bllip", model=str(model / "parser"), sentences=[t.words() for t in sample]
    )
    parses, seconds = ours(grammar, sample)
    their_trees = []
    for gold, result in zip(sample, results, strict=True):
        their_trees.append(parse_tree(result) if result else Tree("TOP", gold.tokens()))
        for leaf, word in zip(their_trees[-1].tokens(), gold.words(), strict=True):
            leaf.word = word  # it rewrites brackets and quotes
    report(f"bllipparser on {len(sample)} sentences: F", scored(sample, their_trees)[2])
    report("lexicalised on the same: F", scored(sample, [parse.tree for parse in parses])[2])
    report("bllipparser: words/s", words_in(sample) / theirs)
    report("lexicalised: words/s", words_in(sample) / seconds)
    report("lexicalised over bllipparser", theirs / seconds, least=20)


def beside_nltk(train: Path, test: list[Tree], python: str, count: int) -> None:
    trees = [tree for tree in trees_in(train) if tree.tokens()]
    sample = [tree for tree in test if len(tree.tokens()) in VITERBI_WORDS][:count]
    tags = [[token.category for token in tree.tokens()] for tree in sample]
    rules = [rule for tree in trees for rule in rules_of(normalise(tree))]
    results, theirs = peer(python, peer="viterbi", rules=rules, sentences=tags)
    grammar = treebank.train(trees, "pcfg")
    parses, seconds = ours(grammar, sample, gold_tags=True)
    gap = max(
        abs(math.log(float(p)) - parse.log_probability) for p, parse in zip(results, parses, strict=True)
    )
    report("best parses' log probabilities, ours against NLTK's: widest gap", gap, most=0.01)
    report(f"NLTK's ViterbiParser on {len(sample)} short sentences: words/s", words_in(sample) / theirs)
    report("pcfg on the same: words/s", words_in(sample) / seconds)
    report("pcfg over NLTK", theirs / seconds, least=1000)
    report("pcfg from gold tags, up to 40 words: words/s", words_in(test) / ours(grammar, test, True)[1])


def commands(model: Path, test: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (text := Path(folder, "one.txt")).write_text("I told her where the students eat.\n")
        os.environ["NUMBA_CACHE_DIR"] = folder
        cost = measure(LEXDB, "treebank", "parse", model, text)
        report("first run, compiling: CPU seconds", cost.cpu_seconds, most=30)
        report(
            "one sentence after that: CPU seconds",
            measure(LEXDB, "treebank", "parse", model, text).cpu_seconds,
        )
        for jobs in (1, os.cpu_count()):
            cost = measure(LEXDB, "treebank", "parse", model, test, "--from-trees", "--jobs", jobs)
            report(f"all test trees with --jobs {jobs}: seconds", cost.seconds)


def installed(peers: Path) -> tuple[str, Path]:
    """The peers' Python and bllipparser's model, installed on first use."""
    python, model = peers / "venv/bin/python", peers / "data/lib/nltk_data/models/bllip_wsj_no_aux"
    if not model.exists():
        flags = {"CFLAGS": "-O3", "CXXFLAGS": "-O3 -std=gnu++11 -fpermissive"}
        for command in (
            [sys.executable, "-m", "venv", peers / "venv"],
            [python, "-m", "pip", "install", "--quiet", "nltk", "setuptools", "bllipparser"],
            [
                "micromamba",
                "create",
                "-qy",
                "-p",
                peers / "data",
                "--override-channels",
                "-c",
                "conda-forge",
                "--no-deps",
                "nltk_data",
            ],
        ):
            subprocess.run(command, env=os.environ | flags, check=True)
    return str(python), model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", type=Path, help="a folder that keeps lexicalised models between runs")
    parser.add_argument("--peers", type=Path, default=Path(__file__).parents[1] / ".peers/grammar")
    parser.add_argument("--sentences", type=int, default=150, help="how many bllipparser reads")
    args = parser.parse_args()
    python, bllip = installed(args.peers.resolve())
    train, dev, test = splits(args.data, "masc")
    with tempfile.TemporaryDirectory() as folder:
        model = trained(Path(args.models or folder, "masc.model"), train, dev)
        trees = short_trees(test)
        sample = trees[:: max(1, len(trees) // args.sentences)][: args.sentences]
        beside_bllip(load(model), sample, python, bllip)
        beside_nltk(train, sample, python, 3)
        commands(model, test)


if __name__ == "__main__":
    main()
