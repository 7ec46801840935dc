"""Open a dictionary, whatever its format."""

import os
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from lexdb.corpus import archives, streams
from lexdb.corpus.lists import Location, as_text, rows_of
from lexdb.errors import InputError, UsageError
from lexdb.gold import GOLD_FORMATS
from lexdb.gold.dictionary import Dictionary
from lexdb.gold.oald import is_entry, read_oald
from lexdb.gold.table import read_table
from lexdb.gold.verbnet import read_verbnet
from lexdb.gold.wordnet import is_synset, read_wordnet

#: How many lines are read to tell the format. WordNet's licence takes 29.
FIRST_LINES = 50
WORDNET_FILE = "data.verb"
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<")


def read_gold(path: Location, format: str | None = None, encoding: str | None = None) -> Dictionary:
    """Read a file, archive or folder. Without a `format`, its content tells which it has."""
    format = format and format.lower()
    format = "table" if format in ("tsv", "csv") else format
    if format and format not in GOLD_FORMATS:
        raise UsageError(f"unknown dictionary format {format!r}: choose from {', '.join(GOLD_FORMATS)}")
    location = os.fspath(path)
    if format in (None, "wordnet") and Path(location, WORDNET_FILE).is_file():
        location = os.path.join(location, WORDNET_FILE)
    name = streams.shown(location)
    if format in (None, "verbnet") and os.path.isdir(location):
        dictionary = read_verbnet(_folder(location))
    else:
        dictionary = _read_file(_content(location), name, format, encoding)
    if not dictionary.entries:
        raise InputError(f"{name}: no verbs found, read in the {dictionary.format} format")
    return dictionary


def _content(location: str) -> bytes:
    """Read once and whole, since a pipe cannot be read again."""
    return b"".join(streams.naming(streams.shown(location), streams.contents(location)))


def _read_file(content: bytes, name: str, format: str | None, encoding: str | None) -> Dictionary:
    if archives.is_zip(content) and b"xl/workbook." in content:
        raise InputError(f"{name}: is a spreadsheet: save it as CSV")
    if format in (None, "verbnet") and (archives.is_zip(content) or archives.is_tar(content)):
        return read_verbnet(_members(name, content))
    if format == "verbnet" or (not format and _XML.match(content)):
        return read_verbnet([(name, content)])
    lines = list(as_text(iter([content]), name, encoding))
    format = format or _text_format(lines[:FIRST_LINES])
    if format == "table":
        return read_table(rows_of(lines, name), name)
    return (read_wordnet if format == "wordnet" else read_oald)(lines, name)


def _text_format(lines: list[str]) -> str:
    return "wordnet" if any(map(is_synset, lines)) else "oald" if any(map(is_entry, lines)) else "table"


def _folder(folder: str) -> Iterator[tuple[str, bytes]]:
    """The name and content of each XML file in a folder."""
    for file in sorted(Path(folder).rglob("*.xml")):
        if not archives.is_clutter(file.relative_to(folder).as_posix()):
            yield str(file), _content(str(file))


def _members(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """The same for an archive."""
    budget = streams.Budget()
    try:
        if archives.is_zip(content):
            members = archives.zip_members(archives.open_zip(BytesIO(content)), budget)
        else:
            members = archives.tar_members(iter([content]), budget)
        for member, blocks in members:
            if member.endswith(".xml"):
                yield f"{name}/{member}", b"".join(blocks)
    except InputError as error:
        raise streams.named(name, error) from None
