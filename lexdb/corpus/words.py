"""Hashes of word forms, and small tables in which kernels look words up by them."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from lexdb.corpus.characters import Bytes, hash_form
from lexdb.kernels import kernel, leaf

Hashes = NDArray[np.uint64]

_SPREAD = np.uint64(0x9E3779B97F4A7C15)


@kernel
def _hash_lines(lines: Bytes, hashes: Hashes) -> None:
    """Hash each line of `lines`."""
    start = count = 0
    for end in range(len(lines)):
        if lines[end] == 10:
            hashes[count] = hash_form(lines, start, end)
            start, count = end + 1, count + 1


def hash_words(words: Iterable[str]) -> Hashes:
    """Hash forms, which hold no line break, as `Tokens.hashes` does: FNV-1a of their UTF-8."""
    return hash_lines("\n".join([*words, ""]).encode())


def hash_lines(lines: bytes) -> Hashes:
    hashes = np.empty(lines.count(b"\n"), np.uint64)
    _hash_lines(np.frombuffer(lines, np.uint8), hashes)
    return hashes


@leaf
def home_slot(key: np.uint64, size: int) -> int:
    """Where the search for a hash begins in a table whose size is a power of two."""
    return np.int64((key * _SPREAD) >> np.uint64(32)) & (size - 1)  # type: ignore[return-value]


def word_table(values: Mapping[str, int]) -> Hashes:
    """A table for `look_up`: rows of hash and value, which must not be 0, with three rows in four empty."""
    table = np.zeros((4 << len(values).bit_length(), 2), np.uint64)
    with np.errstate(over="ignore"):
        for key, value in zip(hash_words(values), values.values(), strict=True):
            slot = home_slot(key, len(table))
            while table[slot, 1]:
                slot = (slot + 1) % len(table)
            table[slot] = key, value
    return table


def class_table(classes: Mapping[int, str]) -> Hashes:
    """A `word_table` from bits and their words, separated by spaces. A word may have several bits."""
    values: dict[str, int] = {}
    for bit, words in classes.items():
        for word in words.split():
            values[word] = values.get(word, 0) | bit
    return word_table(values)


@leaf
def look_up(table: Hashes, key: np.uint64) -> int:
    """The value of the word with this hash, or 0."""
    slot = home_slot(key, len(table))
    while table[slot, 1] and table[slot, 0] != key:
        slot = (slot + 1) & (len(table) - 1)
    return np.int64(table[slot, 1])  # type: ignore[return-value]
