"""Word vectors from raw text, which tell the parser how words behave that no treebank holds.

A word is described by its neighbours at each near place. The square roots of those counts, scaled as in
canonical correlation analysis, are reduced to their main components.
"""

import numpy as np
from scipy import sparse

from lexdb.corpus.shapes import CAPITAL, HAS_DIGIT
from lexdb.corpus.tokens import tokenize
from lexdb.corpus.words import Hashes
from lexdb.readers.parser.layers import Floats, Ints

COMPONENTS = 160
MOST_WORDS, LEAST_COUNT = 90_000, 4
#: Only the commonest words are neighbours in their own right. The others go by their last two bytes.
NEIGHBOURS, ENDINGS = 1500, 512
PLACES = (-2, -1, 1, 2)

_KINDS = NEIGHBOURS + ENDINGS + 1  # the last is the edge of the sentence
_ROUNDS = 3


def _common_words(texts: list[bytes]) -> tuple[Hashes, Floats]:
    """The words that get a vector, in order of their hashes, and their counts."""
    words, counts = np.zeros(0, np.uint64), np.zeros(0)
    for text in texts:
        tokens = tokenize(text)
        words, places = np.unique(np.concatenate([words, tokens.hashes]), return_inverse=True)
        plain = np.bincount(tokens.types, tokens.shapes & HAS_DIGIT == 0, len(tokens.hashes))
        counts = np.bincount(places, np.concatenate([counts, plain])).astype(float)
    commonest = np.sort(np.argsort(-counts, kind="stable")[:MOST_WORDS])
    kept = commonest[counts[commonest] >= LEAST_COUNT]
    return words[kept], counts[kept].astype(np.float32)


def find(words: Hashes, hashes: Hashes) -> Ints:
    """The place of each hash among the sorted `words`, or their number if it is not there."""
    places = np.searchsorted(words, hashes)
    return np.where(np.append(words, np.uint64(0))[places] == hashes, places, len(words)).astype(np.int32)


def _neighbours(text: bytes, words: Hashes, ranks: Ints) -> sparse.csr_array:
    """How often each word, written with a capital or not, has each neighbour at each place."""
    tokens = tokenize(text)
    rows, ends = find(words, tokens.hashes), tokens.offsets[1:]
    endings = (tokens.vocabulary[ends - 2] + 29 * tokens.vocabulary[ends - 3].astype(np.int32)) % (
        ENDINGS - 2
    )
    rare = np.where(tokens.shapes & CAPITAL, ENDINGS - 1, endings[tokens.types])
    rare[tokens.shapes & HAS_DIGIT != 0] = ENDINGS - 2
    rows = rows[tokens.types]
    kinds = np.where(ranks[rows] < NEIGHBOURS, ranks[rows], NEIGHBOURS + rare)
    sentences = np.repeat(np.arange(len(tokens.sentences) - 1), np.diff(tokens.sentences))
    columns = [
        np.where(np.roll(sentences, -place) == sentences, np.roll(kinds, -place), _KINDS - 1)
        + number * _KINDS
        for number, place in enumerate(PLACES)
    ]
    cells = np.tile(rows, len(PLACES)), np.concatenate(columns).astype(np.int32)
    shape = len(words) + 1, len(PLACES) * _KINDS
    return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape)


def word_vectors(texts: list[bytes]) -> tuple[Hashes, Floats]:
    """The common words' hashes in order, and a vector for each. `texts` are pieces of clean text."""
    words, counts = _common_words(texts)
    vectors = np.zeros((len(words), COMPONENTS), np.float32)
    if len(words) < COMPONENTS:
        return words, vectors
    ranks = np.append(np.argsort(np.argsort(-counts, kind="stable")), NEIGHBOURS).astype(np.int32)
    matrix = sum(_neighbours(text, words, ranks) for text in texts)[:-1].sqrt()  # type: ignore[index]
    by_word, by_neighbour = matrix.sum(axis=1), matrix.sum(axis=0) + 1
    matrix = sparse.diags_array(by_word**-0.5) @ matrix @ sparse.diags_array(by_neighbour**-0.5)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], COMPONENTS + 32), np.float32)
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis))[0]
    reduced = matrix @ basis
    strengths, axes = np.linalg.eigh(reduced.T @ reduced)
    main = slice(-1, -COMPONENTS, -1)
    vectors[:, 1:] = reduced @ (axes[:, main] * np.maximum(strengths[main], 1e-9) ** -0.25)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    vectors[:, 0] = np.log(counts) / 30
    return words, vectors
