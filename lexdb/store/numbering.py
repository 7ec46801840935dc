"""Keeping a value for each of millions of keys and words as they come, with no Python for each."""

import numpy as np
from numpy.typing import NDArray

from lexdb.corpus.words import hash_lines, home_slot
from lexdb.kernels import kernel
from lexdb.memory import release_memory

Longs = NDArray[np.int64]

_TAKEN = -(1 << 63)  # this bit tells a key from an empty slot
_FULLEST = 0.7


@kernel
def _place(keys: Longs, cells: Longs, places: Longs, arrivals: Longs) -> int:
    """Find each key's value in `cells`, a hash table of keys and values in turn, adding the key if need be.

    Note in `arrivals` which of `keys` were added, and return how many.
    """
    added = 0
    for i in range(len(keys)):  # these reads wait for memory all at once, and bring the slots near
        at = 2 * home_slot(np.uint64(keys[i] | _TAKEN), len(cells) // 2)
        places[i] = at + (cells[at] == keys[i] | _TAKEN)
    for i in range(len(keys)):
        at, key = places[i], keys[i] | _TAKEN
        if at & 1:
            continue
        while cells[at] != 0 and cells[at] != key:
            at = (at + 2) & (len(cells) - 1)
        if cells[at] == 0:
            cells[at], arrivals[added] = key, i
            added += 1
        places[i] = at + 1
    return added


class Values:
    """A value, which starts at 0, for each key of 63 bits."""

    def __init__(self) -> None:
        self.cells, self._size = np.zeros(2, np.int64), 0

    def __len__(self) -> int:
        return self._size

    def places(self, keys: Longs) -> tuple[Longs, Longs]:
        """Where in `cells` each key's value is until the next call, and which of the keys are new."""
        if (slots := int((self._size + len(keys)) / _FULLEST)) > len(self.cells) // 2:
            self._grow(1 << slots.bit_length())
        places, arrivals = np.empty((2, len(keys)), np.int64)
        added = _place(keys, self.cells, places, arrivals)
        self._size += added
        return places, arrivals[:added]

    def take(self) -> tuple[Longs, Longs]:
        """All the keys and their values, which are then forgotten."""
        taken = self.cells[::2] != 0
        keys, values = self.cells[::2][taken], self.cells[1::2][taken]
        self.cells, self._size = np.zeros(2, np.int64), 0
        keys ^= _TAKEN
        return keys, values

    def _grow(self, slots: int) -> None:
        keys, values = self.take()
        release_memory()
        self.cells = np.zeros(2 * slots, np.int64)
        self.cells[self.places(keys)[0]] = values


class SharedWords:
    """One vocabulary for many chunks. The empty word is 0. Like the tokenizer, it knows words by hash."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._numbers = Values()
        self.numbers(b"\n")

    def numbers(self, lines: bytes) -> Longs:
        """The number of each word in `lines`, where each ends with a line feed."""
        places, new = self._numbers.places(hash_lines(lines).view(np.int64))
        if len(new):
            self._numbers.cells[places[new]] = len(self.words) + np.arange(len(new))
            ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
            starts = np.where(new, ends[new - 1] + 1, 0)
            self.words += [
                lines[a:b].decode() for a, b in zip(starts.tolist(), ends[new].tolist(), strict=True)
            ]
        return self._numbers.cells[places]
