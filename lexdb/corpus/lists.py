"""Tables, word lists and other side files, as spreadsheets, Windows and editors save them."""

import csv
import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TextIO
from unicodedata import normalize

from lexdb.corpus import streams
from lexdb.corpus.decoding import MAX_RECORD, decoded
from lexdb.errors import InputError

Location = str | os.PathLike[str]

#: A header may have so many rows above it.
TITLE_ROWS = 20
DELIMITERS = "\t;,|"
_WORD_HEADERS = ("verb", "verbs", "lemma", "lemmas")


class Row(NamedTuple):
    line: int
    cells: list[str]


def open_text(path: Location, encoding: str | None = None) -> TextIO:
    """A file, URL or `-`, decompressed and decoded. Reading raises InputError, with the file's name."""
    location = os.fspath(path)
    return as_text(streams.contents(location), streams.shown(location), encoding)


def as_text(stream: streams.Stream, name: str, encoding: str | None) -> TextIO:
    """The text of a file that is decompressed already. `name` is for messages."""

    def text() -> streams.Stream:
        yield from decoded(*streams.peek(stream), encoding)

    _, blocks = streams.peek(streams.naming(name, text()))
    return io.TextIOWrapper(streams.as_file(blocks), "utf-8", newline="\n")


def read_rows(path: Location, encoding: str | None = None) -> list[Row]:
    """The rows of a table, with their cells trimmed. Empty rows and `#` comments are left out."""
    with open_text(path, encoding) as file:
        return rows_of(file, streams.shown(os.fspath(path)))


def rows_of(file: Iterable[str], name: str) -> list[Row]:
    """The same from a table's lines. Accents are joined to their letters, as they are in a corpus."""
    lines = ["\n" if line.startswith(("#", '"#', "sep=")) else normalize("NFC", line) for line in file]
    try:
        rows = [Row(line, list(map(str.strip, cells))) for line, cells in split_rows(lines, delimiter(lines))]
        if rows := [row for row in rows if any(row.cells)]:
            return rows
        raise InputError("is empty")
    except InputError as error:
        raise streams.named(name, error) from None


def read_words(path: Location, encoding: str | None = None) -> list[str]:
    """A list of words: the column headed `verb` or `lemma`, or else the first, or a single row."""
    rows = [row.cells for row in read_rows(path, encoding)]
    for place, cells in enumerate(rows[:TITLE_ROWS]):
        for column, cell in enumerate(cells):
            if cell.lower() in _WORD_HEADERS:
                return [word for row in rows[place + 1 :] for word in row[column : column + 1] if word]
    words = [[cell for cell in cells if cell and not cell.isdecimal()] for cells in rows]
    return words[0] if len(words) == 1 else [cells[0] for cells in words if cells]


def delimiter(lines: Iterable[str]) -> str:
    """The one that cuts the most of the first rows into the same number of cells."""
    sample = [line[:10_000] for line in islice(filter(str.strip, lines), 200)]

    def agreement(mark: str) -> int:
        widths = Counter(len(cells) for cells in csv.reader(sample, delimiter=mark) if len(cells) > 1)
        return max(widths.values(), default=0) + widths.total()

    csv.field_size_limit(MAX_RECORD)
    return max(DELIMITERS, key=agreement)


def split_rows(lines: Iterable[str], mark: str, first: int = 1) -> Iterator[Row]:
    """Each row with its first line. The lines keep their line feeds."""
    csv.field_size_limit(MAX_RECORD)
    reader, line = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True), first
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + first
    except csv.Error as error:
        raise InputError(f"line {line}: a quoted cell is badly closed, or too long ({error})") from None
