"""Exact CKY: the best log probability of every symbol over every span."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from lexdb.grammar.rules import Floats, Index, Ints, Tables
from lexdb.kernels import helper, kernel, leaf

IMPOSSIBLE = -np.inf


class Chart(NamedTuple):
    """Cell `c` has entries `bounds[c, 0]` to `bounds[c, 1]` of `symbols` (ascending) and `scores`.

    `whole[start, s, end]` repeats the scores of tags and phrases, for look-up without a search, and
    `reach[start, s]` is the range of the ends that have one.
    """

    bounds: Ints
    symbols: Ints
    scores: Floats
    whole: Floats
    reach: Ints


class _Row(NamedTuple):
    """The cells that share a start, as they are built: `best[symbol, end]`, and the symbols that have any."""

    best: Floats
    used: NDArray[np.int64]  # a bit for each symbol
    stack: Ints  # of the symbols whose unary rules are still to be applied
    stacked: NDArray[np.bool_]


class Votes(NamedTuple):
    """A rule that builds symbol `s` in cell `c` also scores `scores[c, columns[s]]`."""

    columns: Ints
    scores: NDArray[np.float32]


@leaf
def cell_of(start: int, end: int) -> int:
    """Spans are numbered in the order of `numpy.tril_indices`, as (last word, first word)."""
    return end * (end - 1) // 2 + start


@leaf
def zero() -> int:
    """A count's first value. For a literal 0, Numba would compile each function that takes it twice."""
    return np.int64(0)  # type: ignore[return-value]


@helper
def with_room(array: NDArray[Any], rows: int, used: int) -> NDArray[Any]:
    """The array itself if it has that many rows, or else a longer one with the same first `used` rows."""
    if rows <= len(array):
        return array
    longer = np.empty((2 * rows,) + array.shape[1:], array.dtype)  # noqa: RUF005
    source, target = array[:used].reshape(-1), longer.reshape(-1)
    for place in range(len(source)):
        target[place] = source[place]
    return longer


def fill_chart(rules: Tables, tags: Floats, votes: Votes) -> Chart:
    """`tags[i, t]` scores tag `t` for word `i`."""
    length, size = len(tags), len(rules.by_parent.first) - 1
    bounds, whole = (
        np.empty((len(votes.scores), 2), np.int32),
        np.full((length, rules.whole, length + 1), IMPOSSIBLE),
    )
    reach = np.zeros((length + 1, rules.whole, 2), np.int32)
    best, used = np.empty((size, length + 1)), np.zeros(size // 64 + 1, np.int64)
    row = _Row(best, used, np.empty(size, np.int32), np.zeros(size, np.bool_))
    room = size * length
    return _fill(
        rules, tags, votes, Chart(bounds, np.empty(room, np.int32), np.empty(room), whole, reach), row
    )


@kernel
def _fill(rules: Tables, tags: Floats, votes: Votes, chart: Chart, row: _Row) -> Chart:
    """Rows are filled from the last word back, so a finished cell is joined to all later cells at once."""
    length, entries = len(tags), zero()
    for start in range(length - 1, -1, -1):
        room = entries + len(row.best) * (length - start)
        symbols, scores = with_room(chart.symbols, room, entries), with_room(chart.scores, room, entries)
        chart = Chart(chart.bounds, symbols, scores, chart.whole, chart.reach)
        for block in range(len(row.used)):
            row.used[block] = 0
        for tag in range(tags.shape[1]):
            if tags[start, tag] > IMPOSSIBLE:
                row.best[_use(row, tag), start + 1] = tags[start, tag]
        for end in range(start + 1, length + 1):
            _close_unaries(rules.by_only_child, votes, cell_of(start, end), end, row)
            entries = _store(chart, start, end, row, entries)
            _join_wholes(rules.by_left, chart, start, end, row)
            if len(rules.by_right.parent):
                _join_parts(rules.by_right, chart, start, end, row)
    return chart


@leaf
def score_of(chart: Chart, start: int, end: int, symbol: int) -> float:
    if symbol < chart.whole.shape[1]:
        return chart.whole[start, symbol, end]  # type: ignore[no-any-return]
    cell = cell_of(start, end)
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
def _use(row: _Row, symbol: int) -> int:
    """Return the symbol, after clearing its scores if the row has not used it yet."""
    if not row.used[symbol >> 6] >> (symbol & 63) & 1:
        row.used[symbol >> 6] |= 1 << (symbol & 63)
        for end in range(row.best.shape[1]):
            row.best[symbol, end] = IMPOSSIBLE
    return symbol


@leaf
def _lowest(block: int, bits: int) -> tuple[int, int]:
    """The first symbol in a block of `used`, and the block without it."""
    place = trailing_zeros(bits)
    return block << 6 | place, bits ^ 1 << place


@leaf
def _join_wholes(rules: Index, chart: Chart, start: int, split: int, row: _Row) -> None:
    """Join each entry of a cell to the tags and phrases that start where it ends."""
    cell, reach = cell_of(start, split), chart.reach[split]
    for entry in range(chart.bounds[cell, 0], chart.bounds[cell, 1]):
        symbol = chart.symbols[entry]
        for rule in range(np.uint32(rules.first[symbol]), np.uint32(rules.first[symbol + 1])):
            right = np.uint32(rules.right[rule])  # unsigned, to spare the test for a negative index
            if reach[right, 1]:
                score, others = chart.scores[entry] + rules.log_p[rule], chart.whole[split, right]
                best = row.best[_use(row, rules.parent[rule])]
                for end in range(np.uint32(reach[right, 0]), np.uint32(reach[right, 1])):
                    joined = score + others[end]
                    best[end] = joined if joined > best[end] else best[end]


@leaf
def _join_parts(rules: Index, chart: Chart, start: int, split: int, row: _Row) -> None:
    """Join the tags and phrases of a cell to the parts that start where it ends."""
    first, last = chart.bounds[cell_of(start, split), 0], chart.bounds[cell_of(start, split), 1]
    if first == last or chart.symbols[first] >= chart.whole.shape[1]:
        return
    for end in range(split + 1, len(chart.whole) + 1):
        for entry in range(chart.bounds[cell_of(split, end), 0], chart.bounds[cell_of(split, end), 1]):
            symbol = chart.symbols[entry]
            for rule in range(np.uint32(rules.first[symbol]), np.uint32(rules.first[symbol + 1])):
                other = chart.whole[start, np.uint32(rules.left[rule]), split]
                if other > IMPOSSIBLE:
                    best = row.best[_use(row, rules.parent[rule])]
                    best[end] = max(best[end], chart.scores[entry] + other + rules.log_p[rule])


@leaf
def _close_unaries(rules: Index, votes: Votes, cell: int, end: int, row: _Row) -> None:
    """Add the votes, then apply unary rules until none improves a score. A cycle never does."""
    height = 0
    for block, bits in enumerate(row.used):
        while bits:
            symbol, bits = _lowest(block, bits)
            row.best[symbol, end] += votes.scores[cell, votes.columns[symbol]]
            if rules.first[symbol] < rules.first[symbol + 1] and row.best[symbol, end] > IMPOSSIBLE:
                row.stack[height], row.stacked[symbol] = symbol, True
                height += 1
    while height:
        height -= 1
        child = row.stack[height]
        row.stacked[child] = False
        for rule in range(rules.first[child], rules.first[child + 1]):
            parent = rules.parent[rule]
            score = row.best[child, end] + rules.log_p[rule] + votes.scores[cell, votes.columns[parent]]
            if score > IMPOSSIBLE and score > row.best[_use(row, parent), end]:
                row.best[parent, end] = score
                if not row.stacked[parent]:
                    row.stack[height], row.stacked[parent] = parent, True
                    height += 1


@leaf
def _store(chart: Chart, start: int, end: int, row: _Row, entries: int) -> int:
    """Copy a finished cell to the chart, and return the chart's new number of entries."""
    cell = cell_of(start, end)
    chart.bounds[cell, 0] = entries
    for block, bits in enumerate(row.used):
        while bits:
            symbol, bits = _lowest(block, bits)
            chart.symbols[entries], chart.scores[entries] = symbol, row.best[symbol, end]
            found = row.best[symbol, end] > IMPOSSIBLE
            entries += found
            if symbol < chart.whole.shape[1] and found:
                reach = chart.reach[start, symbol]
                chart.whole[start, symbol, end] = row.best[symbol, end]
                reach[0], reach[1] = reach[0] or end, end + 1
    chart.bounds[cell, 1] = entries
    return entries
