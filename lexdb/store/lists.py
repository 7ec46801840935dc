"""Reading the filler and attachment counts back, as sparse matrices."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sqlalchemy import Connection

from lexdb.store.spreading import spread
from lexdb.store.tables import KINDS, site_lists, slot_lists

_KINDS = max(len(KINDS[site_lists]), len(KINDS[slot_lists]))


@dataclass(frozen=True)
class Lists:
    """`counts` has a column for each of the sorted `words`, and a sorted row for each head, kind and marker.

    The kind is a filler's slot or an attachment's site. `head` and `marker` index `words`.
    """

    words: list[str]
    head: np.ndarray
    kind: np.ndarray
    marker: np.ndarray
    counts: sparse.csr_array

    def numbers(self, words: Iterable[str]) -> np.ndarray:
        """Each word's place in `words`, or -1."""
        return np.array([self._numbers.get(word, -1) for word in words], np.int64)

    def look_up(
        self, heads: Sequence[str], kind: int, markers: Sequence[str], words: Sequence[str] | None = None
    ) -> NDArray[np.float64]:
        """The count for each head, marker and word; with no `words`, the sum over them all."""
        head, marker = self.numbers(heads), self.numbers(markers)
        word = np.zeros_like(head) if words is None else self.numbers(words)
        wanted = self._key(head, kind, marker)
        rows = np.searchsorted(self._keys[:-1], wanted)
        found = np.flatnonzero((np.min([head, marker, word], axis=0) >= 0) & (self._keys[rows] == wanted))
        rows, counts = rows[found], np.zeros(len(head))
        if len(found):
            counts[found] = self._totals[rows] if words is None else self.counts[rows, word[found]]
        return counts

    @cached_property
    def _keys(self) -> np.ndarray:
        """Each row's key, and one more for whatever sorts after them all."""
        return np.append(self._key(self.head, self.kind, self.marker), -1)

    @cached_property
    def _totals(self) -> np.ndarray:
        return np.asarray(self.counts.sum(axis=1))

    def _key(self, head: np.ndarray, kind: np.ndarray | int, marker: np.ndarray) -> np.ndarray:
        return np.asarray((head * _KINDS + kind) * len(self.words) + marker)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def over_heads(self) -> "Lists":
        """The sums over all heads, under the head ""."""
        keys, sum_of = np.unique(self.kind * len(self.words) + self.marker, return_inverse=True)
        rows = np.arange(len(sum_of))
        members = sparse.csr_array((np.ones_like(rows), (sum_of, rows)), (len(keys), len(rows)))
        return Lists(
            self.words, np.zeros_like(keys), *np.divmod(keys, len(self.words)), members @ self.counts
        )


def fillers(connection: Connection, corpora: Sequence[str]) -> Lists:
    words, columns = spread(connection, slot_lists, corpora)
    return _lists(words, *columns)


def attachments(connection: Connection, corpora: Sequence[str]) -> Lists:
    """The words are prepositions, and the markers all ""."""
    words, (preposition, site, marker, head, count) = spread(connection, site_lists, corpora)
    return _lists(words, head, site, marker, preposition, count)


def _lists(words: list[str], *columns: np.ndarray) -> Lists:
    *key, word, count = columns
    shape = len(words), _KINDS, len(words)
    groups, row = np.unique(np.ravel_multi_index(key, shape), return_inverse=True)
    head, kind, marker = np.unravel_index(groups, shape)
    return Lists(words, head, kind, marker, sparse.csr_array((count, (row, word)), (len(groups), len(words))))
