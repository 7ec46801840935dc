"""How fast files become clean text, tokens and cues, and the ingestion of one huge line or many files."""

import argparse
import csv
import html
import json
import re
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import pyarrow
from pyarrow import parquet

from benchmarks.measuring import LEXDB, measure, report
from lexdb.corpus.files import clean, documents, locations
from lexdb.corpus.tokens import tokenize
from lexdb.readers.brent import BrentReader

SMALL_FILES = 100_000


def blocks(path: Path) -> list[bytes]:
    return [
        block for place in locations([path]) for document in documents(place) for block in document.blocks
    ]


def cpu_seconds(work: Callable[..., object], items: Iterable[object]) -> float:
    started = time.process_time()
    for item in items:
        work(item)
    return time.process_time() - started


def save_in_each_format(paragraphs: list[str], folder: Path) -> None:
    marked = "".join(f"<p>{html.escape(paragraph)}</p>\n" for paragraph in paragraphs)
    texts = {
        "plain.txt": "\n\n".join(paragraphs),
        "records.jsonl": "\n".join(json.dumps({"text": paragraph}) for paragraph in paragraphs),
        "page.html": marked,
        "tei.xml": f"<TEI>{marked}</TEI>",
        "notes.md": "\n\n".join(paragraphs),
        "words.vrt": "\n\n".join(re.sub(" ", "\tNN\n", paragraph) for paragraph in paragraphs),
        "tagged.pos": "\n".join(re.sub(" |$", "_NN ", paragraph) for paragraph in paragraphs),
        "talk.cha": "".join(f"*MOT:\t{paragraph}\n" for paragraph in paragraphs),
        "film.srt": "".join(f"1\n0:00:01,0 --> 0:00:02,0\n{paragraph}\n\n" for paragraph in paragraphs),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    with open(folder / "table.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(enumerate(["text", *paragraphs]))
    parquet.write_table(pyarrow.table({"text": paragraphs}), folder / "table.parquet")


def formats(corpus: Path, folder: Path) -> None:
    reader = BrentReader()
    reader.read(clean("Compile first."))
    text = blocks(corpus)
    millions = sum(len(block.split()) for block in text) / 1e6
    report("tokenize, million words a CPU second", millions / cpu_seconds(tokenize, text), least=25)
    seconds = cpu_seconds(lambda place: list(map(reader.read, blocks(place))), map(Path, locations([corpus])))
    report("files to Brent's cues, CPU seconds", seconds, most=3)
    paragraphs = list(filter(None, re.split("[\n\f]", b"".join(text[:12]).decode().replace("\r", " "))))
    save_in_each_format(paragraphs, folder)
    for path in sorted(folder.iterdir()):
        rate = path.stat().st_size / 1e6 / min(cpu_seconds(blocks, [path]) for _ in range(2))
        report(
            f"{path.name} to clean text, MB a CPU second", rate, least=400 if path.suffix == ".txt" else None
        )


def extremes(corpus: Path, folder: Path, reader: str, only: str | None) -> None:
    """The same words in ordinary files, in small files, and repeated in a gigabyte without a line break."""
    text = b"".join(blocks(corpus)).translate(bytes.maketrans(b"\r\f", b"\n\n"))
    for name, count in (("usual", 150), ("small", SMALL_FILES))[: 1 if only == "line" else 2]:
        (folder / name).mkdir()
        ends = [text.rfind(b" ", 0, len(text) * (part + 1) // count) for part in range(count)]
        for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            (folder / name / f"{number}.txt").write_bytes(text[start:end] + b" .")  # none is empty
    repeats = -(-(10**9) // len(text))
    with open(folder / "line", "wb") as file:
        file.writelines([text.replace(b"\n", b" ")] * repeats * (only != "small"))
    del text

    def ingest(name: str) -> float:
        cost = measure(LEXDB, "ingest", folder / name, "--reader", reader, "--db", folder / f"{name}.db")
        report(f"{reader}, {name}: seconds", cost.seconds)
        report(f"{reader}, {name}: peak MB", cost.megabytes, most=500)
        return cost.seconds

    measure(LEXDB, "ingest", folder / "usual/0.txt", "--reader", reader, "--db", folder / "compile.db")
    usual = ingest("usual")
    if only != "line":
        report(f"{SMALL_FILES:,} small files, share of the usual rate", usual / ingest("small"), least=0.5)
    if only != "small":
        report("1 GB on one line, share of the usual rate", repeats * usual / ingest("line"), least=0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "--reader", default="parser", help="for the extremes; the targets are for the default"
    )
    parser.add_argument("--only", choices=("formats", "small", "line"))
    arguments = parser.parse_args()
    if arguments.only != "formats":  # first, because a child's peak memory is at least its parent's
        with tempfile.TemporaryDirectory() as folder:
            extremes(arguments.data / "corpus", Path(folder), arguments.reader, arguments.only)
    if arguments.only in (None, "formats"):
        with tempfile.TemporaryDirectory() as folder:
            formats(arguments.data / "corpus", Path(folder))


if __name__ == "__main__":
    main()
