"""Pairs of verbs, and how well their similarity agrees with ratings."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from lexdb.corpus.lists import TITLE_ROWS, Location, Row, read_rows
from lexdb.errors import InputError
from lexdb.explore.sheets import cells_of
from lexdb.explore.similarity import Space
from lexdb.table import Table

#: What a header may call the two verbs and the rating.
_HEADINGS = r"verb|first|(?:verb|word|v|w)[ _]?1", r"similar|second|(?:verb|word|v|w)[ _]?2", r"rating|score"


class Pair(NamedTuple):
    first: str
    second: str
    rating: float | None


def read(pairs: Location | Iterable[Sequence[Any]], encoding: str | None) -> list[Pair]:
    """Each row has two verbs, and its rating is the first number after them, unless a header says where."""
    if not isinstance(pairs, str | os.PathLike):
        return [_pair(f"pair {number}", cells_of(pair)) for number, pair in enumerate(pairs, 1)]
    rows = [Row(line, cells if cells[1:] else cells[0].split()) for line, cells in read_rows(pairs, encoding)]
    return [_pair(f"{os.fspath(pairs)}, line {line}", cells) for line, cells in _under_header(rows)]


def _under_header(rows: list[Row]) -> list[Row]:
    """The rows below the header, if there is one, with the two verbs and then the rating first."""
    for place, (_, names) in reversed(list(enumerate(rows[:TITLE_ROWS], 1))):
        first, second, rating = (
            [column for column, name in enumerate(names) if re.fullmatch(heading, name, re.IGNORECASE)][:1]
            for heading in _HEADINGS
        )
        if first == [0] or (first and second):
            verbs = first + (second or [1])
            columns = verbs + (rating or list(range(max(verbs) + 1, len(names))))
            return [Row(line, [cells[n] for n in columns if n < len(cells)]) for line, cells in rows[place:]]
    return rows


def _pair(place: str, cells: Sequence[str]) -> Pair:
    if len(cells) < 2 or not all(cells[:2]):
        raise InputError(f"{place}: a pair needs two verbs")
    first, second = (cell.strip().lower() for cell in cells[:2])
    for cell in cells[2:]:
        with suppress(ValueError):
            if math.isfinite(rating := float(cell.replace(",", "."))):
                return Pair(first, second, rating)
    return Pair(first, second, None)


def scored(pairs: Sequence[Pair], lemmas: Mapping[str, str], space: Space) -> Table:
    """A pair with a verb that was never seen has no similarity, and is left out of the correlation."""
    rows = []
    for first, second, rating in pairs:
        known = first in lemmas and second in lemmas
        cosine, reasons = space.likeness(lemmas[first], lemmas[second]) if known else (None, None)
        rows.append((first, second, cosine, rating, reasons))
    table = Table(("verb", "similar", "similarity", "rating", "reasons"), rows)
    rated = [(cosine, rating) for *_, cosine, rating, _ in rows if rating is not None]
    covered = [pair for pair in rated if pair[0] is not None]
    if rated:
        rho = spearman(*zip(*covered, strict=True)) if covered else math.nan
        table.notes.append(
            f"Spearman's rho is {'undefined' if math.isnan(rho) else f'{rho:.3f}'} on {len(covered):,} of "
            f"{len(rated):,} rated pairs (coverage {len(covered) / len(rated):.1%})."
        )
    return table


def spearman(first: Sequence[Any], second: Sequence[Any]) -> float:
    """The correlation of the ranks. Importing SciPy's own takes longer than scoring the pairs."""
    ranks = [_ranks(first), _ranks(second)]
    return float(np.corrcoef(ranks)[0, 1]) if np.ptp(ranks, axis=1).all() else math.nan


def _ranks(values: Sequence[Any]) -> np.ndarray:
    """Ties share the mean of their ranks."""
    _, place, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - (ties - 1) / 2)[place])
