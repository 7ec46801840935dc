"""The `manning` reader: the parser's tagger, then a finite-state scan for complements."""

from collections.abc import Sequence
from pathlib import Path

from lexdb.readers.parser.reader import ParserReader
from lexdb.readers.reading import Reading
from lexdb.readers.scanner import scan
from lexdb.readers.trees.uses import read_with

#: Changes whenever the same tags would give other counts.
VERSION = "2"


class ManningReader:
    """Tags with the shipped model, or with one from `lexdb train`. One instance serves many threads."""

    def __init__(self, model: Path | None = None) -> None:
        self.tagger = ParserReader(model)
        self.version = f"{self.tagger.parser_version}.{VERSION}"

    def read(self, text: bytes) -> Reading:
        return self.read_joined(text, [0])

    def read_joined(self, text: bytes, starts: Sequence[int]) -> Reading:
        return read_with(scan, self.tagger.tag(text), starts)
