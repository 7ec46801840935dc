"""Printing tables. Corpus text stays text: no markup, escape code or formula gets through."""

import csv
import json
import math
import re
import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

from lexdb.table import Table

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_FORMULA = ("=", "+", "-", "@")


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print.")]


def printable(text: str) -> str:
    """Replace what a terminal would act on with spaces."""
    return _CONTROL.sub(" ", text)


def say(message: str) -> None:
    """Tell the user something that is not data."""
    print(printable(message), file=sys.stderr)


def emit(table: Table, form: Format = Format.table) -> None:
    """Write the rows to standard output and the notes to standard error."""
    if form == Format.json:
        rows = [{column: _json_value(value) for column, value in row.items()} for row in table]
        print(json.dumps(rows, indent=1, default=str))
    elif form == Format.table:
        _aligned(table)
    else:
        writer = csv.writer(sys.stdout, delimiter="\t" if form == Format.tsv else ",", lineterminator="\n")
        writer.writerow(map(_sheet_cell, table.columns))
        writer.writerows(map(_sheet_cell, row.values()) for row in table)
    sys.stdout.flush()
    for note in table.notes:
        say(note)


def _json_value(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _sheet_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    return printable(f"'{value}" if value.lstrip().startswith(_FORMULA) else value)


def _screen_cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:.{1 if abs(value) >= 10 else 3}f}"
    return "" if value is None else printable(str(value))


def _aligned(table: Table) -> None:
    columns = []
    for name in table.columns:
        cells = [printable(name), *(_screen_cell(row[name]) for row in table)]
        width = max(map(len, cells))
        words = any(isinstance(row[name], str | bool) for row in table)
        columns.append([cell.ljust(width) if words else cell.rjust(width) for cell in cells])
    for number, line in enumerate(zip(*columns, strict=True)):
        text = "  ".join(line).rstrip()
        print(typer.style(text, bold=True) if number == 0 and sys.stdout.isatty() else text)
