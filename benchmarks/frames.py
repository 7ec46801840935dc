"""The frame rules' compile time and speed, and how much of a Penn tree's annotation they need."""

import argparse
import gzip
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.measuring import report


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def run(treebanks: Path) -> None:
    from lexdb.grammar.trees import EMPTY, Tree, read_trees
    from lexdb.readers.reading import FRAME, START
    from lexdb.readers.trees.conllu import load_conllu
    from lexdb.readers.trees.penn import load_penn, load_trees
    from lexdb.readers.trees.rules import read_frames

    def bare(node: Tree, children: list[Tree]) -> list[Tree]:
        is_empty = node.label == EMPTY or not (node.word or children)
        return [] if is_empty else [Tree(node.category, children, node.word)]

    def uses(trees: list[Tree]) -> set[tuple[int, int]]:
        return set(map(tuple, read_frames(load_trees(trees)).uses[:, [START, FRAME]].tolist()))

    conllu = gzip.decompress((treebanks / "ud/ewt-train.conllu.gz").read_bytes())
    parsed = load_conllu(conllu)
    report("compiling the rules, CPU seconds", cpu_seconds(lambda: read_frames(parsed)), most=10)
    tokens = len(parsed.tokens)
    report("rules, tokens per CPU second", tokens / cpu_seconds(lambda: read_frames(parsed)), least=2e6)
    report("loading CoNLL-U, tokens per CPU second", tokens / cpu_seconds(lambda: load_conllu(conllu)))

    penn = gzip.decompress((treebanks / "penn/masc-test.mrg.gz").read_bytes())
    tokens = len(load_penn(penn).tokens)
    report("loading Penn trees, tokens per CPU second", tokens / cpu_seconds(lambda: load_penn(penn)))
    trees = [found.tree for found in read_trees(penn.decode())]
    full, stripped = uses(trees), uses([(tree.rebuild(bare) or [Tree("TOP")])[0] for tree in trees])
    agreement = 200 * len(full & stripped) / (len(full) + len(stripped))
    report("MASC test: frame F without function tags and traces", agreement)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    treebanks = parser.parse_args().data / "treebanks"
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:  # set before Numba is imported
        run(treebanks)


if __name__ == "__main__":
    main()
