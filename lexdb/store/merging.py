"""Adding changes to the JSON of stored lists in one pass over its bytes.

A list is {marker: {word: count}} with no space, no empty object and no count below 1, and with the keys of
each object in the order of their bytes as JSON spells them.
"""

from collections.abc import Sequence

import numpy as np
import orjson

from lexdb.corpus.characters import Bytes
from lexdb.errors import StoreError
from lexdb.kernels import kernel, leaf
from lexdb.store.numbering import Longs

EMPTY = "{}"
_QUOTE, _BACKSLASH, _COMMA, _COLON, _OPEN, _CLOSE, _ZERO, _LINE = b'"\\,:{}0\n'
_BETWEEN = b",\n  "  # the items of an indented array; no string holds a line feed
_FRAMING = 25  # the most bytes that an entry takes beside its marker and word


class Spelling:
    """Words as JSON strings, in one text. A word's rank is its place in the order of their bytes."""

    def __init__(self, words: Sequence[str]) -> None:
        self.letters = orjson.dumps(words, option=orjson.OPT_INDENT_2)[len(_BETWEEN) : -2]
        spelt = self.letters.split(_BETWEEN)
        order = np.array(sorted(range(len(spelt)), key=spelt.__getitem__))
        self.ranks, self._words, self._order = np.empty_like(order), words, order
        self.ranks[order] = np.arange(len(order))
        lengths = np.fromiter(map(len, spelt), np.int64)
        steps = lengths + len(_BETWEEN)
        self.lengths, self.starts = lengths[order], (np.cumsum(steps) - steps)[order]

    def words(self, ranks: Longs) -> list[str]:
        return list(map(self._words.__getitem__, self._order[ranks].tolist()))


@leaf
def _after(text: Bytes, at: int) -> int:
    """The end of the string that begins at `at`."""
    at += 1
    while text[at] != _QUOTE:
        at += 2 if text[at] == _BACKSLASH else 1
    return at + 1


@leaf
def _compare(text: Bytes, a: int, b: int) -> int:
    for k in range(1, _after(text, a) - a):
        if text[a + k] != text[b + k]:
            return -1 if text[a + k] < text[b + k] else 1
    return 0


@leaf
def _put_key(text: Bytes, at: int, out: Bytes, size: int) -> int:
    for k in range(at, _after(text, at)):
        out[size] = text[k]
        size += 1
    out[size] = _COLON
    return size + 1


@leaf
def _put_count(count: int, out: Bytes, size: int) -> int:
    end, rest = size, count
    while rest:
        end, rest = end + 1, rest // 10
    for at in range(end - 1, size - 1, -1):
        out[at], count = _ZERO + count % 10, count // 10
    return end


@kernel
def _merge(text: Bytes, starts: Longs, changes: Longs, out: Bytes, totals: Longs) -> int:
    """Write a changed list on each line of `out`, and return its size, or -1 if a count falls below 0.

    `text` begins with the stored lists. List n's changes run from `starts[n]` to `starts[n + 1]`, in order.
    Each is where in `text` its marker and its word are spelt, and what to add.
    """
    at = size = 0
    for n in range(len(totals)):
        i, stored, opened, total = starts[n], -1, -1, 0  # the stored marker at hand, and the last written
        at += 1
        if text[at] == _QUOTE:
            stored, at = at, _after(text, at) + 2
        out[size] = _OPEN
        size += 1
        while stored >= 0 or i < starts[n + 1]:
            order = 1 if stored < 0 else -1 if i == starts[n + 1] else _compare(text, stored, changes[i, 0])
            order = order or _compare(text, at, changes[i, 1])
            marker, word, count = stored, at, 0
            if order <= 0:
                at = _after(text, at) + 1
                while text[at] != _COMMA and text[at] != _CLOSE:
                    count, at = 10 * count + text[at] - _ZERO, at + 1
                at += 1
                if text[at - 1] == _CLOSE:
                    stored = at + 1 if text[at] == _COMMA else -1
                    at = _after(text, stored) + 2 if stored >= 0 else at
            if order >= 0:
                marker, word, count = changes[i, 0], changes[i, 1], count + changes[i, 2]
                i += 1
            if count < 0:
                return -1
            if count == 0:
                continue
            if opened < 0 or (marker != opened and _compare(text, marker, opened)):
                if opened >= 0:
                    out[size - 1], out[size] = _CLOSE, _COMMA
                    size += 1
                size = _put_key(text, marker, out, size) + 1
                out[size - 1] = _OPEN
            size = _put_count(count, out, _put_key(text, word, out, size)) + 1
            out[size - 1], opened, total = _COMMA, marker, total + count
        if total:
            out[size - 1] = _CLOSE
        out[size], out[size + 1] = _CLOSE, _LINE
        at, size, totals[n] = at + 1, size + 2, total
    return size


def merged(
    lists: Sequence[str], starts: Longs, marker: Longs, word: Longs, change: Longs, spelling: Spelling
) -> tuple[list[str], list[int]]:
    """The changed lists and their totals. Markers and words are ranks; `starts` says whose each change is."""
    stored = "".join(lists).encode()
    places = (spelling.starts[ranks] + len(stored) for ranks in (marker, word))
    growth = (spelling.lengths[marker] + spelling.lengths[word] + _FRAMING).sum()
    out, totals = np.empty(len(stored) + len(lists) + growth, np.uint8), np.empty(len(lists), np.int64)
    text = np.frombuffer(stored + spelling.letters, np.uint8)
    size = _merge(text, starts, np.column_stack([*places, change]), out, totals)
    if size < 0:
        raise StoreError("the stored counts are damaged: restore them from a backup")
    return str(out[: size - 1].data, "utf-8").split("\n"), totals.tolist()
