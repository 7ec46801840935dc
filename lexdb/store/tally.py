"""Summing many chunks' increments in memory, so that each count's row is written once.

A key is several columns packed into one integer. Its words are numbers in a vocabulary that the chunks share.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexdb.memory import release_memory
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
from lexdb.store.numbering import Longs, Numbering, SharedWords
from lexdb.store.packing import Unpacked

WORD_BITS = 20
#: A chunk's vocabulary must be smaller than this, so that a tally which is not yet full has room for it.
MAX_WORDS = 1 << (WORD_BITS - 1)
_MAX_KEYS = 2_300_000  # distinct keys in a full tally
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

    def renumbered(self, key: Longs, numbers: Longs) -> Longs:
        """The keys with each word's number replaced by its entry in `numbers`."""
        change, key = numbers - np.arange(len(numbers)), key.copy()
        for shift in (sum(self.bits[place + 1 :]) for place in self.words):
            key += (change << shift)[key >> shift & (1 << WORD_BITS) - 1]
        return key


CUES = Layout((WORD_BITS, 5, WORD_BITS, 1, 15), words=(0, 2))  # verb, frame, marker, voice, cue
LISTS = Layout((WORD_BITS, 3, WORD_BITS, WORD_BITS), words=(0, 2, 3))  # head, slot or site, marker, word


class Batch:
    """Several chunks' increments as one, so that small chunks cost little each."""

    def __init__(self, chunks: Sequence[Unpacked], vocabulary: SharedWords) -> None:
        self._numbers = vocabulary.numbers(b"".join(chunk.lines for chunk in chunks))
        self._first_words = np.cumsum([0, *(chunk.lines.count(b"\n") for chunk in chunks[:-1])])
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
        self._counts = Numbering()

    def __len__(self) -> int:
        return len(self._counts)

    def add(self, counts: NDArray[np.integer], *columns: NDArray[np.integer] | int) -> None:
        numbers = self._counts.numbers(self._layout.pack(*columns))
        np.add.at(self._counts.values, numbers, counts.astype(np.int64))

    def slices(self, ranks: Longs, size: int) -> Iterator[list[Longs]]:
        """The columns and the counts, about `size` rows at a time, with each word given as its rank.

        Rows come in order, and those that share their first column come together.
        """
        self._counts.seal()
        release_memory()
        keys = self._layout.renumbered(self._counts.keys, ranks)
        order = np.argsort(keys)
        firsts = keys[order] >> sum(self._layout.bits[1:])
        cuts = np.unique(np.searchsorted(firsts, firsts[::size]))
        del firsts
        for rows in np.split(order, cuts)[1:]:
            yield [*self._layout.unpack(keys[rows]), self._counts.values[rows]]


def run_starts(ordered: Longs) -> Longs:
    """Where each run of equal values begins. No value is negative."""
    return np.flatnonzero(np.diff(ordered, prepend=-1))


class Tally:
    """What some chunks add to the counts of one part."""

    def __init__(self) -> None:
        self.vocabulary = SharedWords()
        self.cues, self.fillers, self.attachments = Sums(CUES), Sums(LISTS), Sums(LISTS)

    def is_full(self) -> bool:
        keys = len(self.cues) + len(self.fillers) + len(self.attachments)
        return len(self.vocabulary.words) >= MAX_WORDS or keys >= _MAX_KEYS

    def add(self, batch: Batch) -> None:
        uses, sites = batch.uses, batch.attachments
        self.cues.add(uses[COUNT], uses[VERB], uses[FRAME], uses[MARKER], uses[VOICE], uses[CUE])
        for slot, column in enumerate(_SLOTS):
            rows = np.flatnonzero(uses[column])
            marker = uses[MARKER][rows] if column == OBLIQUE else 0
            self.fillers.add(uses[COUNT][rows], uses[VERB][rows], slot, marker, uses[column][rows])
        self.fillers.add(batch.fillers[4], *batch.fillers[:4])
        self.attachments.add(sites[TIMES], sites[HEAD], sites[SITE], 0, sites[PREPOSITION])
