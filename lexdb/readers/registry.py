"""The readers by name, and which of them reads which kind of chunk."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lexdb.corpus.document import Kind
from lexdb.errors import UsageError

if TYPE_CHECKING:
    from lexdb.readers.reading import Reader, Reading

READERS = ("parser", "manning", "brent")
DEFAULT_READER = READERS[0]


def checked_reader(name: str | None) -> str | None:
    if name is not None and name not in READERS:
        raise UsageError(f"unknown reader {name!r}: choose from {', '.join(READERS)}")
    return name


def load_reader(name: str) -> "Reader":
    """A reader, loaded once per process. LEXDB_MODEL names a model to use in place of the shipped one."""
    model = os.environ.get("LEXDB_MODEL")
    return _load(name, Path(model) if model else None)


@cache
def _load(name: str, model: Path | None) -> "Reader":
    checked_reader(name)
    if name == "brent":
        from lexdb.readers.brent import BrentReader

        return BrentReader()
    if name == "manning":
        from lexdb.readers.manning import ManningReader

        return ManningReader(model)
    from lexdb.readers.parser.reader import ParserReader

    return ParserReader(model)


def read_chunk(name: str, kind: Kind, text: bytes) -> "Reading":
    """Parsed input is never parsed again. The readers that use no trees read its words."""
    if kind == "text":
        return load_reader(name).read(text)
    from lexdb.readers.trees.reader import read_trees

    trees = read_trees(text, kind)
    return trees if name == "parser" else replace(load_reader(name).read(trees.text), text=trees.text)
