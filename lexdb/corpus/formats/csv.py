"""CSV and TSV with a text column, which a header names or `--text-field` gives by its number."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lexdb.corpus.decoding import lines_of
from lexdb.corpus.formats.records import cleaned_records, find_field, no_field
from lexdb.corpus.formats.source import Source
from lexdb.corpus.lists import DELIMITERS, TITLE_ROWS, Row, delimiter, split_rows
from lexdb.corpus.streams import Stream
from lexdb.errors import InputError

_NO_DELIMITER = "\x1f"


def read(source: Source) -> Stream:
    return cleaned_records(_texts(source))


def _texts(source: Source) -> Iterator[str]:
    opening = source.head.decode().split("\n")
    mark, header, column = _layout(opening, source.options.text_field)
    lines = (line + "\n" for line in islice(lines_of(source.stream), header.line, None))
    quoted = mark not in ("\t", _NO_DELIMITER) or _is_quoted(opening[header.line :], mark)
    rows = split_rows(lines, mark, header.line + 1) if quoted else _plain_rows(lines, mark, header.line + 1)
    written = 0
    for line, cells in rows:
        if header.cells and any(cells[len(header.cells) :]):
            raise InputError(f"line {line}: more cells than the header has: put the text in double quotes")
        yield from [""] * (line - 1 - written)
        yield cells[column] if column < len(cells) and cells != header.cells else ""
        written = line


def _layout(lines: list[str], wanted: str | None) -> tuple[str, Row, int]:
    """The delimiter, the header and the text's column."""
    if wanted and re.fullmatch(r"[1-9][0-9]{0,5}", wanted):
        return delimiter(lines), Row(0, []), int(wanted) - 1
    for number, line in enumerate(lines[:TITLE_ROWS], 1):
        for mark in [mark for mark in DELIMITERS if mark in line] or [_NO_DELIMITER]:
            cells = [cell.strip().strip('"') for cell in line.split(mark)]
            if (field := find_field(cells, wanted)) is not None:
                header = next(split_rows([line], mark, number))
                if field in (names := [cell.strip() for cell in header.cells]):
                    return mark, header, names.index(field)
    raise no_field("", next(filter(str.strip, lines), "").split(delimiter(lines)), wanted)


def _is_quoted(lines: list[str], mark: str) -> bool:
    """Spreadsheets quote the cells of a TSV file, but most programs leave quotation marks as they are."""
    cells = re.findall(rf'(?:^|{mark})"(?:[^"]|"")*+("(?:{mark}|$))?', "\n".join(lines), re.MULTILINE)
    return bool(cells) and all(cells[:-1]) and (bool(cells[-1]) or len(cells) > 1)


def _plain_rows(lines: Iterable[str], mark: str, first: int) -> Iterator[Row]:
    return (Row(number, line[:-1].split(mark)) for number, line in enumerate(lines, first))
