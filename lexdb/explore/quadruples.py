"""Cases of prepositional-phrase attachment: `[id] verb noun preposition object [V|N]`."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexdb.corpus.lists import Location, Row, delimiter, open_text, split_rows
from lexdb.errors import InputError, naming
from lexdb.explore.sheets import cells_of, named_rows

_ANSWERS = {"v": "V", "verb": "V", "n": "N", "noun": "N"}


class Case(NamedTuple):
    verb: str
    noun: str
    preposition: str
    object: str
    answer: str | None


def read(
    cases: Location | Iterable[Sequence[str]], encoding: str | None, labelled: bool = False
) -> list[Case]:
    """From a list, a file with a case on each line, or a table headed by the names of Case's fields."""
    if not isinstance(cases, str | os.PathLike):
        return [_case(f"case {number}", cells_of(case), labelled) for number, case in enumerate(cases, 1)]
    with open_text(cases, encoding) as file:
        lines = ["\n" if line.startswith("#") else line for line in file]
    with naming(os.fspath(cases)):
        rows = _rows(lines)
        if (named := named_rows(rows, Case._fields[:4])) is not None:
            rows = [
                Row(line, [str(line), *(row.get(name, "") for name in Case._fields)]) for line, row in named
            ]
        if not rows:
            raise InputError("there is no case in it")
        return [_case(f"line {line}", cells, labelled) for line, cells in rows]


def _rows(lines: list[str]) -> list[Row]:
    """Spaces part the words unless most lines have a comma or the like, since a word may be 1,000."""
    mark, filled = delimiter(lines), [line for line in lines if line.strip()]
    if 2 * sum(line.count(mark) >= 3 for line in filled) > len(filled):
        rows = [Row(line, list(map(str.strip, cells))) for line, cells in split_rows(lines, mark)]
    else:
        rows = [Row(number, line.split()) for number, line in enumerate(lines, 1)]
    return [row for row in rows if any(row.cells)]


def _case(place: str, given: Sequence[str], labelled: bool) -> Case:
    cells = list(given)
    while cells and not cells[-1]:
        cells.pop()
    has_answer = len(cells) == 6 or (len(cells) == 5 and not cells[0].isdecimal())
    answer = _ANSWERS.get(cells[-1].lower()) if has_answer else None
    if len(cells) not in (4, 5, 6) or not all(cells) or (answer is None and (has_answer or labelled)):
        ending = "V or N" if labelled else "maybe V or N"
        raise InputError(f"{place}: a case is a verb, a noun, a preposition and its object, and {ending}")
    verb, noun, preposition, target = cells[: len(cells) - has_answer][-4:]
    return Case(verb, noun, preposition, target, answer)
