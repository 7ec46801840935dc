"""Summing many chunks' increments in memory, so that each count's row is written once.

A key is several columns packed into one integer. Its words are numbers in a vocabulary that the chunks share.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from lexdb.readers.reading import (
    COUNT,
    CUE,
    FRAME,
    HEAD,
    INDIRECT_OBJECT,
    MARKER,
    OBJECT,
    OBLIQUE,
    PREPOSITION,
    SITE,
    SUBJECT,
    TIMES,
    VERB,
    VOICE,
)
from lexdb.store.packing import Increments

Longs = NDArray[np.int64]

WORD_BITS = 20
#: A chunk's vocabulary must be smaller than this, so that a tally which is not yet full has room for it.
MAX_WORDS = 1 << (WORD_BITS - 1)
_MAX_KEYS = 1_500_000  # distinct keys in a full tally
_MAX_LOOSE = 1_000_000  # keys that wait to be summed
_SLOTS = (SUBJECT, OBJECT, INDIRECT_OBJECT, OBLIQUE)


@dataclass(frozen=True)
class Layout:
    bits: tuple[int, ...]
    words: tuple[int, ...]  # the columns that hold words

    def pack(self, *columns: NDArray[np.integer] | int) -> Longs:
        key = np.zeros(np.shape(columns[0]), np.int64)
        for bits, column in zip(self.bits, columns, strict=True):
            key <<= bits
            key |= column
        return key

    def unpack(self, key: Longs) -> list[Longs]:
        return [key >> sum(self.bits[n + 1 :]) & (1 << bits) - 1 for n, bits in enumerate(self.bits)]


CUES = Layout((WORD_BITS, 5, WORD_BITS, 1, 15), words=(0, 2))  # verb, frame, marker, voice, cue
LISTS = Layout((WORD_BITS, 3, WORD_BITS, WORD_BITS), words=(0, 2, 3))  # head, slot or site, marker, word


class Vocabulary:
    """Numbers words as they come. The empty word is 0."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})

    def __len__(self) -> int:
        return len(self._numbers)

    def words(self) -> list[str]:
        return list(self._numbers)

    def numbers(self, words: list[str]) -> Longs:
        return np.fromiter(map(self._numbers.__getitem__, words), np.int64, len(words))


class Batch:
    """Several chunks' increments as one, so that small chunks cost little each."""

    def __init__(self, chunks: Sequence[Increments], vocabulary: Vocabulary) -> None:
        self._numbers = vocabulary.numbers(list(chain.from_iterable(chunk.words for chunk in chunks)))
        self._first_words = np.cumsum([0, *(len(chunk.words) for chunk in chunks[:-1])])
        #: Each is a list of columns; the last says which of the chunks a row came from.
        self.uses = self._columns([chunk.uses for chunk in chunks], (VERB, MARKER, *_SLOTS))
        self.attachments = self._columns([chunk.attachments for chunk in chunks], (HEAD, PREPOSITION))
        self.fillers = self._columns([chunk.fillers for chunk in chunks], (0, 2, 3))

    def _columns(self, matrices: list[NDArray[np.int32]], words: Sequence[int]) -> list[NDArray[np.integer]]:
        owner = np.repeat(np.arange(len(matrices)), [len(matrix) for matrix in matrices])
        columns = list(np.concatenate([matrix.T for matrix in matrices], axis=1))
        first_word = self._first_words[owner]
        for place in words:
            columns[place] = self._numbers[columns[place] + first_word]
        return [*columns, owner]


class Sums:
    """Counts by key."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._keys, self._counts = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self._loose: list[tuple[Longs, NDArray[np.integer]]] = []
        self._loose_keys = 0

    def __len__(self) -> int:
        return len(self._keys)

    def add(self, counts: NDArray[np.integer], *columns: NDArray[np.integer] | int) -> None:
        self._loose.append((self._layout.pack(*columns), counts))
        self._loose_keys += len(counts)
        if self._loose_keys >= _MAX_LOOSE:
            self._sum()

    def _sum(self) -> None:
        keys, counts = map(np.concatenate, zip((self._keys, self._counts), *self._loose, strict=True))
        self._loose, self._loose_keys = [], 0
        order = np.argsort(keys)
        keys = keys[order]
        starts = run_starts(keys)
        self._keys, self._counts = keys[starts], np.add.reduceat(counts[order], starts)

    def slices(self, ranks: Longs, size: int) -> Iterator[list[Longs]]:
        """The columns and the counts, about `size` rows at a time, with each word given as its rank.

        Rows come in order, and those that share their first column come together.
        """
        self._sum()
        columns = self._layout.unpack(self._keys)
        for place in self._layout.words:
            columns[place] = ranks[columns[place]]
        keys = self._layout.pack(*columns)
        order = np.argsort(keys)
        firsts = columns[0][order]
        del columns
        cuts = np.unique(np.searchsorted(firsts, firsts[::size]))
        for rows in np.split(order, cuts)[1:]:
            yield [*self._layout.unpack(keys[rows]), self._counts[rows]]


def run_starts(ordered: Longs) -> Longs:
    """Where each run of equal values begins. No value is negative."""
    return np.flatnonzero(np.diff(ordered, prepend=-1))


class Tally:
    """What some chunks add to the counts of one part."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self.cues, self.fillers, self.attachments = Sums(CUES), Sums(LISTS), Sums(LISTS)

    def is_full(self) -> bool:
        keys = len(self.cues) + len(self.fillers) + len(self.attachments)
        return len(self.vocabulary) >= MAX_WORDS or keys >= _MAX_KEYS

    def add(self, batch: Batch) -> None:
        uses, sites = batch.uses, batch.attachments
        self.cues.add(uses[COUNT], uses[VERB], uses[FRAME], uses[MARKER], uses[VOICE], uses[CUE])
        for slot, column in enumerate(_SLOTS):
            rows = np.flatnonzero(uses[column])
            marker = uses[MARKER][rows] if column == OBLIQUE else 0
            self.fillers.add(uses[COUNT][rows], uses[VERB][rows], slot, marker, uses[column][rows])
        self.fillers.add(batch.fillers[4], *batch.fillers[:4])
        self.attachments.add(sites[TIMES], sites[HEAD], sites[SITE], 0, sites[PREPOSITION])
