"""Laying out line charts. Places are fractions of the plot, so it fits any width with text unscaled."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

_TICKS = 4


class Point(NamedTuple):
    x: float
    y: float  # from the top
    run: int
    value: float


class Chart(NamedTuple):
    lines: dict[str, list[Point]]
    runs: list[tuple[float, int]]  # each tick's place and value
    levels: list[tuple[float, float]]


def chart(rows: Sequence[Mapping[str, Any]], columns: Sequence[str], top: float | None = None) -> Chart:
    """A line over runs for each column. The scale goes from 0 to `top`, or to a round number."""
    first, last = rows[0]["run"], rows[-1]["run"]
    highest = top or max(1, *(row[column] for row in rows for column in columns))
    step = top / _TICKS if top else _round_step(highest)
    steps = math.ceil(highest / step)

    def across(run: int) -> float:
        return float((run - first) / (last - first)) if last > first else 0.5

    lines = {
        column: [
            Point(across(row["run"]), 1 - row[column] / (steps * step), row["run"], row[column])
            for row in rows
        ]
        for column in columns
    }
    stride = _round_step(last - first)
    ticks = [(across(run), run) for run in range(math.ceil(first / stride) * stride, last + 1, stride)]
    return Chart(lines, ticks, [(1 - n / steps, n * step) for n in range(steps + 1)])


def _round_step(span: float) -> int:
    """The least of 1, 2, 5, 10, 20... that crosses a span in about four steps."""
    size: int = 10 ** math.floor(math.log10(max(span / _TICKS, 1)))
    return next(size * n for n in (1, 2, 5, 10) if size * n * (_TICKS + 1) >= span)


def short(number: float) -> str:
    """Three figures at most: 950, 12.5k, 28M."""
    rounded = float(f"{number:.3g}")
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if rounded >= size:
            return f"{rounded / size:g}{letter}"
    return f"{rounded:g}"
