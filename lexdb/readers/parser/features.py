"""What the network sees of a token: the sum of the embeddings of its word, its affixes and its shape."""

import numpy as np
from numpy.typing import NDArray

from lexdb.corpus.characters import hash_form
from lexdb.corpus.shapes import HAS_DIGIT, HAS_LETTER, OPENS_UNIT, SPACED
from lexdb.corpus.tokens import Tokens
from lexdb.corpus.words import Hashes, home_slot
from lexdb.kernels import kernel, leaf
from lexdb.readers.parser.layers import ORIGIN, Bytes, Ints
from lexdb.readers.parser.tiles import LANES

EMBEDDING = 64
#: Each affix by its length in bytes: negative for an ending.
AFFIXES = (-1, -2, -3, -4, 3)
#: The embedding table has a row for each shape, then for each bucket of affixes, then for each word.
SHAPES, BUCKETS = 256, 1 << 14
FIRST_WORD = SHAPES + BUCKETS
#: The row of an unknown word. No token has this shape, and the row stays zero.
NOTHING = 0
#: In the shape of a mark, this bit says that white space follows, which tells closing quotes from opening.
SPACE_AFTER = OPENS_UNIT

_HYPHEN = ord("-")


@leaf
def _word_row(known: Hashes, key: np.uint64) -> int:
    low, size = 0, len(known)
    while size > 1:
        half = size >> 1
        low += half * (known[low + half] <= key)
        size -= half
    return FIRST_WORD + low if known[low] == key else NOTHING


@kernel
def _find_rows(vocabulary: Bytes, offsets: Ints, hashes: Hashes, known: Hashes, rows: Ints) -> None:
    for word in range(len(hashes)):
        start, end = np.int64(offsets[word]), offsets[word + 1] - 1
        rows[word, 0] = _word_row(known, hashes[word])
        part = end - 1
        while rows[word, 0] == NOTHING and part > start and vocabulary[part - 1] != _HYPHEN:
            part -= 1
        if start < part < end - 1:  # an unknown compound goes by its last part
            rows[word, 0] = _word_row(known, hash_form(vocabulary, part, end))
        for column, size in enumerate(AFFIXES):
            first, stop = (max(start, end + size), end) if size < 0 else (start, min(end, start + size))
            key = hash_form(vocabulary, first, stop) + np.uint64(column)  # type: ignore[arg-type]
            rows[word, 1 + column] = SHAPES + home_slot(key, BUCKETS)


def type_rows(tokens: Tokens, known: Hashes) -> Ints:
    """For each type, the table rows of its word and its affixes. `known` is the words' hashes, in order."""
    rows = np.empty((len(tokens.hashes), 1 + len(AFFIXES)), np.int32)
    _find_rows(tokens.vocabulary, tokens.offsets, tokens.hashes, known, rows)
    return rows


def shape_rows(shapes: Bytes) -> Bytes:
    """Each token's row for its shape. Spacing counts for marks only."""
    is_mark = shapes & (HAS_LETTER | HAS_DIGIT) == 0
    rows: Bytes = shapes & np.uint8(SPACED)
    rows[:-1] |= (rows[1:] != 0) * np.uint8(SPACE_AFTER)
    rows[-1:] |= SPACE_AFTER
    rows *= is_mark
    rows |= shapes & ~np.uint8(SPACED | OPENS_UNIT)
    return rows


@kernel
def _add_rows(table: NDArray[np.int8], rows: Ints, sums: NDArray[np.int16]) -> None:
    for word in range(len(rows)):
        for column in range(rows.shape[1]):
            row = rows[word, column]
            for i in range(EMBEDDING):
                sums[word, i] += table[row, i]


def type_vectors(table: NDArray[np.int8], rows: Ints) -> NDArray[np.int16]:
    """The sum of each type's rows, from ORIGIN."""
    sums = np.full((len(rows), EMBEDDING), ORIGIN, np.int16)
    _add_rows(table, rows, sums)
    return sums


@kernel
def _embed(table: NDArray[np.int8], vectors: NDArray[np.int16], types: Ints, shapes: Bytes, x: Bytes) -> None:
    for token in range(len(types)):
        word, shape = types[token], shapes[token]
        for i in range(EMBEDDING):
            x[token, i] = min(max(np.int16(vectors[word, i] + table[shape, i]), np.int16(0)), np.int16(255))


def embed(table: NDArray[np.int8], vectors: NDArray[np.int16], types: Ints, shapes: Bytes) -> Bytes:
    """The first layer's input."""
    x = np.empty((len(types) + LANES, EMBEDDING), np.uint8)
    _embed(table, vectors, types, shapes, x)
    return x
