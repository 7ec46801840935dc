"""Numbering millions of keys and words as they come, with no Python for each."""

import numpy as np
from numpy.typing import NDArray

from lexdb.corpus.words import Hashes, hash_lines, home_slot
from lexdb.kernels import kernel
from lexdb.memory import release_memory

Longs = NDArray[np.int64]


@kernel
def _number(new: Hashes, slots: NDArray[np.int32], keys: Hashes, size: int, numbers: Longs) -> int:
    """Give each of `new` its place among the first `size` keys, appending it if need be. Return the size.

    `slots` is a hash table of places in `keys`, -1 where empty.
    """
    for i in range(len(new)):
        slot = home_slot(new[i], len(slots))
        while slots[slot] >= 0 and keys[slots[slot]] != new[i]:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot], keys[size] = size, new[i]
            size += 1
        numbers[i] = slots[slot]
    return size


class Numbering:
    """Keys, numbered from 0 as they first appear, each with a value that starts at 0."""

    def __init__(self) -> None:
        self._slots, self._keys, self._size = np.zeros(0, np.int32), np.zeros(0, np.uint64), 0
        self._values = np.zeros(0, np.int64)

    def __len__(self) -> int:
        return self._size

    @property
    def keys(self) -> Longs:
        return self._keys[: self._size].view(np.int64)

    @property
    def values(self) -> Longs:
        return self._values[: self._size]

    def numbers(self, keys: Longs | Hashes) -> Longs:
        if (needed := self._size + len(keys)) > len(self._keys):
            self._grow(1 << needed.bit_length())
        numbers = np.empty(len(keys), np.int64)
        self._size = _number(keys.view(np.uint64), self._slots, self._keys, self._size, numbers)
        return numbers

    def seal(self) -> None:
        """Free the hash table. It is built again if more keys come."""
        self._slots, self._keys = np.zeros(0, np.int32), self._keys[: self._size]

    def _grow(self, room: int) -> None:
        keys, values = self.keys, self.values
        self._values = np.zeros(room, np.int64)  # takes memory only as it is used
        self._values[: len(values)] = values
        del values
        self._slots, self._keys, self._size = np.full(2 * room, -1, np.int32), np.empty(room, np.uint64), 0
        self.numbers(keys)
        release_memory()


class SharedWords:
    """One vocabulary for many chunks. The empty word is 0. Like the tokenizer, it knows words by hash."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._hashes = Numbering()
        self.numbers(b"\n")

    def numbers(self, lines: bytes) -> Longs:
        """The number of each word in `lines`, where each ends with a line feed."""
        numbers = self._hashes.numbers(hash_lines(lines))
        highest = np.maximum.accumulate(np.concatenate([[len(self.words) - 1], numbers]))
        letters = np.frombuffer(lines, np.uint8)
        lengths = np.diff(np.flatnonzero(letters == ord("\n")), prepend=-1)
        self.words += letters[np.repeat(numbers > highest[:-1], lengths)].tobytes().decode().split("\n")[:-1]
        return numbers
