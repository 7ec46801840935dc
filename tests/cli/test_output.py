"""Corpus text stays text."""

import csv
import json

import pytest

from lexdb import Table
from lexdb.cli.output import Format, emit

AWKWARD = ['=SUM(A1) "x", y', "\x1b[31mred\x07", "[bold]a[/]\tb\nc", "@home"]


def printed(capsys, form, values=AWKWARD):
    emit(Table(("text", "n"), ((value, -1) for value in values)), form)
    return capsys.readouterr().out


@pytest.mark.parametrize(("form", "delimiter"), [(Format.csv, ","), (Format.tsv, "\t")])
def test_a_spreadsheet_gets_no_formula_and_one_row_a_line(capsys, form, delimiter):
    rows = list(csv.reader(printed(capsys, form).splitlines(), delimiter=delimiter))
    assert [text for text, _ in rows[1:]] == ['\'=SUM(A1) "x", y', " [31mred ", "[bold]a[/] b c", "'@home"]
    assert {number for _, number in rows[1:]} == {"-1"}


def test_a_terminal_gets_no_escape_code_and_keeps_brackets(capsys):
    text = printed(capsys, Format.table)
    assert "\x1b" not in text
    assert "[bold]a[/] b c" in text


def test_json_is_exact_and_valid(capsys):
    rows = json.loads(printed(capsys, Format.json, [*AWKWARD, float("-inf")]))
    assert [row["text"] for row in rows] == [*AWKWARD, None]
