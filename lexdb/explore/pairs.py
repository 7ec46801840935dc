"""Pairs of verbs, and how well their similarity agrees with ratings."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from lexdb.corpus.lists import TITLE_ROWS, Location, read_rows
from lexdb.errors import InputError
from lexdb.explore.sheets import cells_of
from lexdb.explore.similarity import Space
from lexdb.table import Table

_HEADER = re.compile(r"verb|first|(?:verb|word|v|w)[ _]?1", re.IGNORECASE)


class Pair(NamedTuple):
    first: str
    second: str
    rating: float | None


def read(pairs: Location | Iterable[Sequence[Any]], encoding: str | None) -> list[Pair]:
    """Each row has two verbs, and its rating is the first number after them. A header is passed over."""
    if isinstance(pairs, str | os.PathLike):
        rows = [
            (line, cells if cells[1:] else cells[0].split()) for line, cells in read_rows(pairs, encoding)
        ]
        headers = [n for n, (_, cells) in enumerate(rows[:TITLE_ROWS], 1) if _HEADER.fullmatch(cells[0])]
        return [
            _pair(f"{os.fspath(pairs)}, line {line}", cells)
            for line, cells in rows[max(headers, default=0) :]
        ]
    return [_pair(f"pair {number}", cells_of(pair)) for number, pair in enumerate(pairs, 1)]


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
