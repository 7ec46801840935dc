"""Cases of prepositional-phrase attachment: `[id] verb noun preposition object [V|N]`."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexdb.corpus.lists import Location, delimiter, open_text, split_rows
from lexdb.errors import InputError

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
    """From a list, or from a file with spaces, tabs or commas between the words. A header is passed over."""
    if isinstance(cases, str | os.PathLike):
        rows = [(f"{os.fspath(cases)}, line {line}", cells) for line, cells in _rows(cases, encoding)]
        rows = rows[{"verb", "preposition"} <= {cell.lower() for cell in rows[0][1]} :]
    else:
        rows = [(f"case {number}", list(cells)) for number, cells in enumerate(cases, 1)]
    return [_case(place, [cell for cell in cells if cell], labelled) for place, cells in rows]


def _rows(path: Location, encoding: str | None) -> list[tuple[int, list[str]]]:
    """Spaces come first, because a word may be a number with a comma in it."""
    with open_text(path, encoding) as file:
        lines = ["\n" if line.startswith("#") else line for line in file]
    rows = [(number, line.split()) for number, line in enumerate(lines, 1)]
    if 2 * sum(len(cells) >= 4 for _, cells in rows) <= sum(bool(cells) for _, cells in rows):
        rows = [
            (number, list(map(str.strip, cells))) for number, cells in split_rows(lines, delimiter(lines))
        ]
    if rows := [row for row in rows if any(row[1])]:
        return rows
    raise InputError(f"{os.fspath(path)} is empty")


def _case(place: str, cells: list[str], labelled: bool) -> Case:
    has_answer = len(cells) == 6 or (len(cells) == 5 and not cells[0].isdecimal())
    answer = _ANSWERS.get(cells[-1].lower()) if has_answer else None
    if len(cells) not in (4, 5, 6) or (answer is None and (has_answer or labelled)):
        ending = "V or N" if labelled else "maybe V or N"
        raise InputError(f"{place}: a case is a verb, a noun, a preposition and its object, and {ending}")
    verb, noun, preposition, target = cells[: len(cells) - has_answer][-4:]
    return Case(verb, noun, preposition, target, answer)
