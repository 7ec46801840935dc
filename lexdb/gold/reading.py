"""Open a dictionary, whatever its format."""

import os
import re
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path

from lexdb.corpus import archives, streams
from lexdb.corpus.lists import Location, open_text, read_rows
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
    if location == streams.STDIN and not format:
        raise UsageError(f"name the format of a dictionary on standard input: {', '.join(GOLD_FORMATS)}")
    name = streams.shown(location)
    format = format or _format_of(location, encoding)
    if format == "table":
        dictionary = read_table(read_rows(location, encoding), name)
    elif format == "verbnet":
        dictionary = read_verbnet(_xml_files(location))
    else:
        with open_text(location, encoding) as lines:
            dictionary = (read_wordnet if format == "wordnet" else read_oald)(lines, name)
    if not dictionary.entries:
        raise InputError(f"{name}: no verbs found, read in the {format} format")
    return dictionary


def _format_of(location: str, encoding: str | None) -> str:
    if os.path.isdir(location):
        return "verbnet"
    head, _ = streams.peek(_content(location))
    if archives.is_zip(head) and b"xl/" in head:
        raise InputError(f"{streams.shown(location)}: is a spreadsheet: save it as CSV")
    if archives.is_zip(head) or archives.is_tar(head) or _XML.match(head):
        return "verbnet"
    with open_text(location, encoding) as file:
        lines = list(islice(file, FIRST_LINES))
    return "wordnet" if any(map(is_synset, lines)) else "oald" if any(map(is_entry, lines)) else "table"


def _content(location: str) -> streams.Stream:
    def blocks() -> streams.Stream:
        budget = streams.Budget()
        yield from streams.decompressed(budget.earning(streams.read(location)), budget)[1]

    return streams.naming(streams.shown(location), blocks())


def _xml_files(location: str) -> Iterator[tuple[str, bytes]]:
    """The name and content of each XML file in a folder or an archive, or of the one file."""
    if os.path.isdir(location):
        files = sorted(Path(location).rglob("*.xml"))
        wanted = (
            str(file) for file in files if not archives.is_clutter(file.relative_to(location).as_posix())
        )
        return ((file, b"".join(_content(file))) for file in wanted)
    head, stream = streams.peek(_content(location))
    name = streams.shown(location)
    if archives.is_zip(head) or archives.is_tar(head):
        return _members(name, b"".join(stream))
    return iter([(name, b"".join(stream))])


def _members(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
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
