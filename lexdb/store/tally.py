"""Summing many chunks' increments in memory, so that each count's row is written once.

A key is several columns packed into one integer. Its words are numbers in a vocabulary that the chunks share.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexdb.frames import VOICES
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
    WORD_COLUMNS,
)
from lexdb.store.numbering import Longs, SharedWords, Values
from lexdb.store.packing import Unpacked

WORD_BITS = 20
#: A chunk's vocabulary must be smaller than this, so that a tally which is not yet full has room for it.
MAX_WORDS = 1 << (WORD_BITS - 1)
_MAX_KEYS = 2_300_000  # distinct keys in a full tally
Slice = tuple[int, Longs, Longs, Longs, Longs]  # a kind, and its heads, markers, words and counts
Column = NDArray[np.integer] | int
_SLOTS = (SUBJECT, OBJECT, INDIRECT_OBJECT, OBLIQUE)


@dataclass(frozen=True)
class Layout:
    """A key is a kind, a head, a marker and a word of so many bits."""

    bits: int

    def pack(self, head: NDArray[np.integer], kind: Column, marker: Column, word: Column) -> Longs:
        key = np.left_shift(kind, WORD_BITS, dtype=np.int64) | head
        for bits, column in ((WORD_BITS, marker), (self.bits, word)):
            key <<= bits
            key |= column
        return np.asarray(key)

    def unpack(self, key: Longs) -> list[Longs]:
        rest, mask = key >> self.bits, (1 << WORD_BITS) - 1
        return [rest >> WORD_BITS & mask, rest >> 2 * WORD_BITS, rest & mask, key & (1 << self.bits) - 1]


CUE_BITS = 15
CUES, LISTS = Layout(CUE_BITS + 1), Layout(WORD_BITS)


class Batch:
    """Several chunks' increments as one, so that small chunks cost little each."""

    def __init__(self, chunk_ids: Sequence[int], chunks: Sequence[Unpacked], vocabulary: SharedWords) -> None:
        self.chunk_ids = np.repeat(chunk_ids, [len(chunk.uses) for chunk in chunks])  # of each use
        numbers = vocabulary.numbers(b"".join(chunk.lines for chunk in chunks)).astype(np.int32)
        first_words = np.cumsum([0, *(chunk.lines.count(b"\n") for chunk in chunks[:-1])], dtype=np.int32)

        def columns(matrices: list[NDArray[np.int32]], words: Sequence[int]) -> NDArray[np.int32]:
            joined = np.concatenate([matrix.T for matrix in matrices], axis=1)
            first_word = np.repeat(first_words, [len(matrix) for matrix in matrices])
            for place in words:
                joined[place] = numbers.take(joined[place] + first_word)
            return joined

        #: By column, with words numbered as in the vocabulary.
        self.uses = columns([chunk.uses for chunk in chunks], WORD_COLUMNS)
        self.attachments = columns([chunk.attachments for chunk in chunks], (HEAD, PREPOSITION))
        self.fillers = columns([chunk.fillers for chunk in chunks], (0, 2, 3))


class Sums:
    """Counts by key."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._counts = Values()

    def __len__(self) -> int:
        return len(self._counts)

    def add(self, counts: NDArray[np.integer], head: NDArray[np.integer], *columns: Column) -> None:
        places, _ = self._counts.places(self._layout.pack(head, *columns))
        np.add.at(self._counts.cells, places, counts.astype(np.int64))

    def slices(self, ranks: Longs, word_ranks: Longs, size: int) -> Iterator[Slice]:
        """Give up the counts, sort them at once, and return them about `size` at a time.

        Heads, markers and words are given as ranks, in order, and each head's rows come together.
        """
        keys, counts = self._counts.take()
        release_memory()
        words, places = np.unique(word_ranks, return_inverse=True)
        for first in range(0, len(keys), size):
            head, kind, marker, word = self._layout.unpack(keys[first : first + size])
            keys[first : first + size] = self._layout.pack(ranks[head], kind, ranks[marker], places[word])
        order = np.argsort(keys)
        lists = keys[order] >> self._layout.bits + WORD_BITS
        cuts = np.union1d(np.searchsorted(lists, lists[::size]), run_starts(lists >> WORD_BITS))

        def unpacked(rows: Longs) -> Slice:
            head, kind, marker, word = self._layout.unpack(keys[rows])
            return int(kind[0]), head, marker, words[word], counts[rows]

        return map(unpacked, np.split(order, cuts)[1:])


def run_starts(ordered: Longs) -> Longs:
    """Where each run of equal values begins. No value is negative."""
    return np.flatnonzero(np.diff(ordered, prepend=-1))


class Tally:
    """What some chunks add to the counts of one part."""

    def __init__(self) -> None:
        self.vocabulary = SharedWords()
        self.cues, self.fillers, self.attachments = Sums(CUES), Sums(LISTS), Sums(LISTS)
        self.codes = 0  # of cues and voices: all are below this

    def is_full(self) -> bool:
        keys = len(self.cues) + len(self.fillers) + len(self.attachments)
        return len(self.vocabulary.words) >= MAX_WORDS or keys >= _MAX_KEYS

    def add(self, batch: Batch) -> Batch:
        """Count a batch, and pass it on."""
        uses, sites = batch.uses, batch.attachments
        code = uses[CUE] * len(VOICES) + uses[VOICE]
        self.codes = max(self.codes, int(code.max(initial=0)) + 1)
        self.cues.add(uses[COUNT], uses[VERB], uses[FRAME], uses[MARKER], code)
        for slot, column in enumerate(_SLOTS):
            rows = np.flatnonzero(uses[column] != 0)
            marker = uses[MARKER][rows] if column == OBLIQUE else 0
            self.fillers.add(uses[COUNT][rows], uses[VERB][rows], slot, marker, uses[column][rows])
        self.fillers.add(batch.fillers[4], *batch.fillers[:4])
        self.attachments.add(sites[TIMES], sites[PREPOSITION], sites[SITE], 0, sites[HEAD])
        return batch
