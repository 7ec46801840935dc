"""Fit a model to examples."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexdb.corpus.shapes import CAPITAL, HAS_DIGIT, HAS_LETTER, HAS_LOWER, HAS_UPPER, SPACED
from lexdb.corpus.words import Hashes
from lexdb.frames import NO_FRAME, NP_BARE, NP_ING, NP_NP, NP_PRED, NP_THAT, NP_WH
from lexdb.readers.parser.features import (
    EMBEDDING,
    FIRST_WORD,
    NOTHING,
    SPACE_AFTER,
    shape_rows,
    type_rows,
)
from lexdb.readers.parser.layers import SCALE, Bytes, Floats, Ints, pack
from lexdb.readers.parser.model import SIZES, Model
from lexdb.readers.parser.training.examples import FRAME, Examples
from lexdb.readers.parser.training.gradients import Pass, add_rows
from lexdb.readers.parser.training.steps import step_matrix, step_rows
from lexdb.readers.parser.training.vectors import COMPONENTS, find

BATCH = 2500  # tokens
RATE, ROW_RATE, DECAY, WARM_UP = 0.0015, 0.003, 0.4, 0.02
#: A word met n times loses its own row at the rate RARITY / (RARITY + n), and at times its vector too.
RARITY, UNKNOWN = 3.0, 0.25
#: A main verb loses it at this rate at least, so that frames are found by syntax and not only remembered.
VERB_RARITY = 0.15
#: The share of sentences put in capitals, in title case, or with spaces around every mark.
RESTYLED = 0.015
#: A sentence shorter than this teaches less, and is left out of some epochs. So is part of a large treebank.
SHORT, LARGE = 12, 250_000
#: A sentence with one of these is never left out.
RARE_FRAMES = (NP_NP, NP_THAT, NP_WH, NP_BARE, NP_ING, NP_PRED)

_SCRATCH = 31 << 20

log = logging.getLogger("lexdb")


@dataclass(frozen=True)
class _Material:
    """All the examples, end to end."""

    rows: Ints  # by token: the rows of its word and its affixes
    shapes: Bytes
    answers: Ints
    sentences: Ints
    chances: Floats  # by sentence: of being in an epoch


def _vocabulary(treebanks: list[Examples], words: Hashes, vectors: Floats) -> tuple[Hashes, Floats]:
    """Add the words that the treebanks have twice. The vectors come back by row of the table."""
    met = np.concatenate([each.tokens.hashes[each.tokens.types] for each in treebanks])
    met, counts = np.unique(met, return_counts=True)
    known = np.union1d(words, met[counts >= min(2, counts.max())])
    by_row = np.zeros((FIRST_WORD + len(known), COMPONENTS), np.float32)
    by_row[FIRST_WORD + find(known, words)] = vectors * 4
    return known, by_row


def _gather(treebanks: list[Examples], known: Hashes) -> _Material:
    parts, first = [], 0
    for each in treebanks:
        rows, lengths = type_rows(each.tokens, known)[each.tokens.types], each.sentences[:, 1]
        chances = np.minimum(lengths / SHORT, 1) ** 2 * min(LARGE / len(rows), 1)
        rare = np.append(0, np.cumsum(np.isin(each.answers[:, FRAME], RARE_FRAMES)))
        chances[rare[each.sentences.sum(axis=1)] > rare[each.sentences[:, 0]]] = 1
        parts.append(
            (rows, shape_rows(each.tokens.shapes), each.answers, np.add(each.sentences, (first, 0)), chances)
        )
        first += len(rows)
    return _Material(*map(np.concatenate, zip(*parts, strict=True)))


def _batches(material: _Material, random: np.random.Generator) -> Iterator[Ints]:
    """An epoch's sentences, shuffled, and in each batch the longest first."""
    chances = material.chances / material.chances.max()
    sentences = random.permutation(material.sentences[random.random(len(chances)) < chances])
    cuts = np.flatnonzero(np.diff(np.cumsum(sentences[:, 1]) // BATCH)) + 1
    for batch in np.split(sentences, cuts):
        yield batch[np.argsort(-batch[:, 1], kind="stable")]


def _restyle(shapes: Bytes, lengths: Ints, random: np.random.Generator) -> Bytes:
    style = np.repeat(random.random(len(lengths)) // RESTYLED, lengths)
    is_word = shapes & HAS_LETTER != 0
    shapes[is_word & (style <= 1)] |= CAPITAL | HAS_UPPER
    shapes[is_word & (style == 0)] &= ~np.uint8(HAS_LOWER)
    shapes[(shapes & (HAS_LETTER | HAS_DIGIT) == 0) & (style == 2)] |= SPACED | SPACE_AFTER
    return shapes


class _Learner:
    """The weights, in floating point. A word's embedding is its own row plus a projection of its vector."""

    def __init__(self, material: _Material, vectors: Floats, random: np.random.Generator) -> None:
        self.material, self.vectors, self.random = material, vectors, random
        sizes = {name: (inputs + 1, outputs) for name, (inputs, outputs) in SIZES.items()}
        self.matrices = {
            name: random.standard_normal(shape, np.float32) * (0.5 / shape[0] ** 0.5)
            for name, shape in (sizes | {"projection": (COMPONENTS, EMBEDDING)}).items()
        }
        self.velocities = {name: np.zeros_like(matrix) for name, matrix in self.matrices.items()}
        self.table = np.zeros((len(vectors), EMBEDDING), np.float32)
        self.to_table, self.moments = np.zeros_like(self.table), np.zeros((2, *self.table.shape), np.float32)
        self.rarity = RARITY / (RARITY + np.bincount(material.rows[:, 0]))

    def learn(self, batch: Ints, pace: float) -> float:
        """Take one step, and return the share of wrong heads before it."""
        firsts, lengths = batch.T
        bounds = np.append(0, np.cumsum(lengths)).astype(np.int32)
        tokens = np.arange(bounds[-1]) + np.repeat(firsts - bounds[:-1], lengths)
        shapes = _restyle(self.material.shapes[tokens], lengths, self.random)
        rows = np.vstack([self.material.rows[tokens].T, shapes])
        answers = self.material.answers[tokens]
        rarity = np.maximum(self.rarity[rows[0]], VERB_RARITY * (answers[:, FRAME] != NO_FRAME))
        luck = self.random.random(len(tokens)) / rarity
        vectors = self.vectors[np.where(luck < UNKNOWN, NOTHING, rows[0])]
        rows[0, luck < 1] = NOTHING

        run = Pass(self.matrices, bounds, answers, self.random)
        to_embedded = run.through(self.table[rows].sum(axis=0) + vectors @ self.matrices["projection"])
        for name, gradient in (run.gradients | {"projection": vectors.T @ to_embedded}).items():
            step_matrix(self.matrices[name], self.velocities[name], gradient, RATE * pace, DECAY)
        for column in rows:
            add_rows(self.to_table, np.ascontiguousarray(column), to_embedded)
        self.to_table[NOTHING] = 0
        moved = np.flatnonzero(np.bincount(rows.ravel())).astype(np.int32)
        step_rows(self.table, self.moments, self.to_table, moved, np.float32(ROW_RATE * pace))
        return run.wrong_heads / len(tokens)

    def model(self, known: Hashes) -> Model:
        table = np.clip(np.rint((self.table + self.vectors @ self.matrices["projection"]) * SCALE), -127, 127)
        layers = {name: pack(self.matrices[name], from_zero=name == "relations") for name in SIZES}
        return Model(known, table.astype(np.int8), layers)


def fit(treebanks: list[Examples], words: Hashes, vectors: Floats, epochs: int, seed: int) -> Model:
    """Train on the treebanks, with the `vectors` of `words` from raw text."""
    known, vectors = _vocabulary(treebanks, words, vectors)
    material, random = _gather(treebanks, known), np.random.default_rng(seed)
    np.empty(
        _SCRATCH, np.uint8
    )  # once a block this large is freed, malloc keeps a batch's memory for the next
    learner = _Learner(material, vectors, random)
    for epoch in range(epochs):
        batches, wrong = list(_batches(material, random)), []
        for number, batch in enumerate(batches):
            done = (epoch + (number + 0.5) / len(batches)) / epochs
            wrong.append(learner.learn(batch, min(done / WARM_UP, 1 - done)))
        log.info("Epoch %d of %d: %.1f%% of heads right", epoch + 1, epochs, 100 * (1 - np.mean(wrong)))
    return learner.model(known)
