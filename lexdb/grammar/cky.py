"""Exact CKY: the best log probability of every symbol over every span."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.grammar.rules import Floats, Index, Ints, Tables
from lexdb.kernels import helper, kernel, leaf

IMPOSSIBLE = -np.inf


class Chart(NamedTuple):
    """Cell `c` has entries `bounds[c, 0]` to `bounds[c, 1]` of `symbols` (ascending) and `scores`.

    `whole[c, s]` repeats the scores of tags and phrases, for look-up without a search.
    """

    bounds: Ints
    symbols: Ints
    scores: Floats
    whole: Floats


class Votes(NamedTuple):
    """A rule that builds symbol `s` in cell `c` also scores `scores[c, columns[s]]`."""

    columns: Ints
    scores: NDArray[np.float32]


@leaf
def cell_of(start: int, end: int) -> int:
    """Spans are numbered in the order of `numpy.tril_indices`, as (last word, first word)."""
    return end * (end - 1) // 2 + start


@helper
def with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """The array itself if it has that many rows, or else a longer copy."""
    if rows <= len(array):
        return array
    longer = np.empty((2 * rows,) + array.shape[1:], array.dtype)  # noqa: RUF005
    source, target = array.reshape(-1), longer.reshape(-1)
    for place in range(len(source)):
        target[place] = source[place]
    return longer


@kernel
def fill_chart(rules: Tables, tags: Floats, votes: Votes) -> Chart:
    """`tags[i, t]` scores tag `t` for word `i`."""
    length, size = len(tags), len(rules.by_parent.first) - 1
    cells = cell_of(0, length + 1)
    bounds = np.empty((cells, 2), np.int32)
    chart = Chart(bounds, np.empty(size, np.int32), np.empty(size), np.empty((cells, rules.whole)))
    best, stack, stacked = np.full(size, IMPOSSIBLE), np.empty(size, np.int32), np.zeros(size, np.bool_)
    used = np.int64(0)
    for width in range(1, length + 1):
        for start in range(length - width + 1):
            end = start + width
            if width == 1:
                for tag in range(tags.shape[1]):
                    best[tag] = tags[start, tag]
            for split in range(start + 1, end):
                left, right = cell_of(start, split), cell_of(split, end)
                _combine(chart, left, right, rules.by_left, rules.by_left.right, best)
                _combine(chart, right, left, rules.by_right, rules.by_right.left, best)
            _close_unaries(rules.by_only_child, votes, cell_of(start, end), best, stack, stacked)
            if used + size > len(chart.scores):
                symbols, scores = with_room(chart.symbols, used + size), with_room(chart.scores, used + size)
                chart = Chart(bounds, symbols, scores, chart.whole)
            used = _store(chart, cell_of(start, end), best, used)
    return chart


@leaf
def score_of(chart: Chart, cell: int, symbol: int) -> float:
    if symbol < chart.whole.shape[1]:
        return chart.whole[cell, symbol]  # type: ignore[no-any-return]
    low, high = chart.bounds[cell, 0], chart.bounds[cell, 1]
    while low < high:
        middle = (low + high) >> 1
        if chart.symbols[middle] == symbol:
            return chart.scores[middle]  # type: ignore[no-any-return]
        if chart.symbols[middle] < symbol:
            low = middle + 1
        else:
            high = middle
    return IMPOSSIBLE


@leaf
def _combine(chart: Chart, cell: int, other_cell: int, rules: Index, others: Ints, best: Floats) -> None:
    """Join each entry of `cell` to the tags and phrases of its neighbour, and keep the best of each parent."""
    first = chart.bounds[other_cell, 0]
    if first == chart.bounds[other_cell, 1] or chart.symbols[first] >= chart.whole.shape[1]:
        return
    neighbour = chart.whole[other_cell]
    for entry in range(chart.bounds[cell, 0], chart.bounds[cell, 1]):
        symbol, score = chart.symbols[entry], chart.scores[entry]
        for rule in range(np.uint32(rules.first[symbol]), np.uint32(rules.first[symbol + 1])):
            other = neighbour[np.uint32(others[rule])]  # unsigned, to spare the test for a negative index
            if other > IMPOSSIBLE:
                parent = np.uint32(rules.parent[rule])
                best[parent] = max(best[parent], score + other + rules.log_p[rule])


@leaf
def _close_unaries(
    rules: Index, votes: Votes, cell: int, best: Floats, stack: Ints, stacked: NDArray[np.bool_]
) -> None:
    """Add the votes, then apply unary rules until none improves a score. A cycle never does."""
    height = 0
    for symbol in range(len(best)):
        if best[symbol] > IMPOSSIBLE:
            best[symbol] += votes.scores[cell, votes.columns[symbol]]
        if best[symbol] > IMPOSSIBLE:
            stack[height], stacked[symbol] = symbol, True
            height += 1
    while height:
        height -= 1
        child = stack[height]
        stacked[child] = False
        for rule in range(rules.first[child], rules.first[child + 1]):
            parent = rules.parent[rule]
            score = best[child] + rules.log_p[rule] + votes.scores[cell, votes.columns[parent]]
            if score > best[parent]:
                best[parent] = score
                if not stacked[parent]:
                    stack[height], stacked[parent] = parent, True
                    height += 1


@leaf
def _store(chart: Chart, cell: int, best: Floats, used: int) -> int:
    """Move the scores in `best` to the chart, leaving it clear."""
    for symbol in range(chart.whole.shape[1]):
        chart.whole[cell, symbol] = best[symbol]
    chart.bounds[cell, 0] = used
    for symbol in range(len(best)):
        if best[symbol] > IMPOSSIBLE:
            chart.symbols[used], chart.scores[used] = symbol, best[symbol]
            best[symbol] = IMPOSSIBLE
            used += 1
    chart.bounds[cell, 1] = used
    return used
