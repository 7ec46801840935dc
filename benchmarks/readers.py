"""The readers' accuracy for each verb token, and their speed and memory beside spaCy's.

python -m benchmarks.readers --data DIR [--spacy PYTHON] [--only accuracy|speed]

PYTHON is an interpreter that has spaCy and en_core_web_sm. Without it, micromamba installs them in .peers.
"""

import argparse
import gzip
import os
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.measuring import LEXDB, measure, report
from lexdb.corpus.files import documents
from lexdb.frames import NP_NP
from lexdb.readers import reading as r
from lexdb.readers.parser.training import examples
from lexdb.readers.registry import load_reader
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees.conllu import load_conllu
from lexdb.readers.trees.penn import load_penn
from lexdb.readers.trees.rules import read_frames

SPACY = """
import sys, time, spacy
nlp = spacy.load("en_core_web_sm", exclude=["ner"])
paragraphs = sys.stdin.read().splitlines()
list(nlp.pipe(paragraphs[:50]))
started = time.process_time()
for _ in nlp.pipe(paragraphs, batch_size=64):
    pass
print(time.process_time() - started)
"""
#: spaCy reads one paragraph in so many.
SAMPLE = 50
PEER = Path(__file__).parents[1] / ".peers" / "spacy"


def running_text(source: bytes, text: bytes) -> bytes:
    """Join a treebank's sentences into their paragraphs, so that the reader must split them again."""
    lines, joined = source.splitlines(), bytearray(text.replace(b"\n", b" "))
    line = end = 0
    for sentence in re.finditer(rb"[^\n]+", text):
        line, end = line + sentence.start() - end, sentence.end()
        comments = lines[line : lines.index(b"", line)]
        if sentence.start() and any(comment.startswith((b"# newpar", b"# newdoc")) for comment in comments):
            joined[sentence.start() - 1] = ord("\n")
    return bytes(joined)


def treebank(data: Path, name: str) -> tuple[p.Parsed, p.Parsed, bytes]:
    """The trees for frames and for attachment scores, and their raw text. Penn files mark no paragraphs."""
    (path,) = data.glob(f"treebanks/*/{name}.*.gz")
    source = gzip.decompress(path.read_bytes())
    if ".conllu" in path.name:
        gold = load_conllu(source)
        return gold, gold, running_text(source, gold.text)
    gold = load_penn(source)
    return gold, load_penn(source, unsaid=False), gold.text


def uses(reading: r.Reading) -> set[tuple[int, str, int]]:
    """A use is right if its place, lemma and frame are."""
    rows = reading.uses[:, [r.START, r.VERB, r.FRAME]].tolist()
    return {(start, reading.words[verb], frame) for start, verb, frame in rows}


def report_trees(name: str, gold: p.Parsed) -> None:
    """Tags and attachments, given the sentences, on our own tokens. Punctuation has no attachment score."""
    right, found = examples.make_examples(gold).answers, load_reader("parser").parse(gold.text).tokens
    arcs = np.where(found[:, p.HEAD] == p.NO_HEAD, 0, found[:, p.HEAD] - np.arange(len(found)))
    attached = (arcs == right[:, examples.ARC]) & (found[:, p.RELATION] == right[:, examples.RELATION])
    report(f"{name}: tags", 100 * np.mean(found[:, p.TAG] == right[:, examples.TAG]))
    report(f"{name}: LAS", 100 * attached[right[:, examples.RELATION] != p.PUNCT].mean())


def accuracy(data: Path) -> None:
    doubles = {"UD": Counter(), "Penn": Counter()}
    for name in (f"{bank}-{split}" for bank in ("ewt", "gum", "masc", "craft") for split in ("dev", "test")):
        gold, trees, text = treebank(data, name)
        report_trees(name, trees)
        right = uses(read_frames(gold))
        for reader in ("manning", "parser"):
            found = uses(load_reader(reader).read(text))
            target = 80 if (name, reader) == ("ewt-test", "parser") else None
            report(f"{name}: frame F, {reader}", 200 * len(right & found) / (len(right) + len(found)), target)
        for kind, some in {"right": right, "found": found, "both": right & found}.items():
            doubles["UD" if gold is trees else "Penn"][kind] += sum(use[2] == NP_NP for use in some)
    for name, counts in (doubles | {"all": sum(doubles.values(), Counter())}).items():
        precision = 100 * counts["both"] / counts["found"]
        report(f"np_np precision, {name} dev and test ({counts['found']} found)", precision, 85)
        report(f"np_np recall, {name} dev and test", 100 * counts["both"] / counts["right"])


def install_spacy() -> str:
    python, packages = PEER / "bin" / "python", ("spacy", "spacy-model-en_core_web_sm")
    if not python.exists():
        subprocess.run(
            [
                "micromamba",
                "create",
                "-yq",
                "-p",
                PEER,
                "--override-channels",
                "-c",
                "conda-forge",
                *packages,
            ],
            check=True,
        )
    return str(python)


def spacy_speed(python: str, files: list[Path]) -> float:
    """Words per CPU second on a sample of the paragraphs, without loading the model or reading files."""
    blocks = (block for file in files for document in documents(str(file)) for block in document.blocks)
    paragraphs = [unit for block in blocks for unit in block.decode().split("\n") if unit.strip()]
    sample = "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs[::SAMPLE])
    settings = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    seconds = subprocess.check_output([python, "-c", SPACY], input=sample.encode(), env=settings)
    return len(sample.split()) / float(seconds)


def speed(data: Path, python: str, folder: str) -> None:
    """The two halves of `lexdb learn`, each a whole process: files to committed counts, and deciding."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as for users, only the first run compiles modules
    os.environ["PYTHONPYCACHEPREFIX"] = f"{folder}/bytecode"
    peer = spacy_speed(python, sorted(data.glob("corpus/core/*/*.gz")))
    report("spaCy: words per CPU second", peer)
    for corpus in (data / "corpus" / "core", data / "corpus"):
        files = sorted(corpus.rglob("*.gz"))
        words = sum(len(gzip.decompress(file.read_bytes()).split()) for file in files)
        for reader, target in {"parser": 30, "manning": 80}.items():
            name, options = f"{reader}, {words / 1e6:.0f}M words", ("--reader", reader, "--jobs", 2)
            database = f"{folder}/{reader}-{words}.db"
            measure(LEXDB, "learn", files[0], *options, "--db", f"{database}.first")
            counting = measure(LEXDB, "ingest", corpus, *options, "--db", database)
            deciding = measure(LEXDB, "decide", "--db", database)
            report(f"{name}: words per CPU second", words / counting.cpu_seconds)
            report(f"{name}: times spaCy's", words / counting.cpu_seconds / peer, target)
            seconds = counting.cpu_seconds + deciding.cpu_seconds
            report(f"{name}: times spaCy's, with deciding", words / seconds / peer)
            report(f"{name}: peak MB", max(counting.megabytes, deciding.megabytes), most=500)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--spacy", metavar="PYTHON")
    parser.add_argument("--only", choices=("accuracy", "speed"))
    arguments = parser.parse_args()
    if arguments.only != "accuracy":  # first, because a child's peak memory is at least its parent's
        with tempfile.TemporaryDirectory() as folder:
            speed(arguments.data, arguments.spacy or install_spacy(), folder)
    if arguments.only != "speed":
        accuracy(arguments.data)


if __name__ == "__main__":
    main()
