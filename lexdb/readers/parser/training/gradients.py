"""The loss of a batch, and its gradients. The forward pass is the parser's own, rounding included."""

import numpy as np

from lexdb.kernels import kernel, leaf
from lexdb.readers.parser import outputs as o
from lexdb.readers.parser.layers import (
    CANDIDATE,
    CELL,
    FORGET,
    ORIGIN,
    RECORD,
    SCALE,
    SHOW,
    STATE,
    UNITS,
    WIDTH,
    Bytes,
    Floats,
    Ints,
    dense,
    pack,
    recur,
    squash,
)
from lexdb.readers.parser.model import DEPTH, SIDES
from lexdb.readers.parser.tiles import LANES, TILE
from lexdb.readers.parser.training.examples import ARC, FRAME, RELATION, TAG
from lexdb.readers.trees import parsed as p

Matrices = dict[str, Floats]

#: What an arc is worth, beside one that joins a verb; and what the tagger's own tags are worth.
PUNCTUATION_WEIGHT, OTHER_WEIGHT, EARLY_WEIGHT = 0.2, 0.5, 0.4
#: The share of each layer's inputs that are dropped.
DROPOUT = (0.125, *[0.04] * DEPTH)

_ZERO, _HALF, _ONE, _TWO, _LEAK = np.array([0, 0.5, 1, 2, 0.01], np.float32)


def _fixed(values: Floats) -> Bytes:
    x = np.zeros((len(values) + LANES, values.shape[1]), np.uint8)
    x[:-LANES] = np.clip(values * np.float32(SCALE) + np.float32(ORIGIN + 0.5), 0, 255)
    return x


def _values(x: Bytes) -> Floats:
    return (x[:-LANES] - np.float32(ORIGIN)) * np.float32(1 / SCALE)


def _dropout(shape: tuple[int, ...], rate: float, random: np.random.Generator) -> Floats:
    """Factors that drop some values at random and keep the mean."""
    noise = random.bit_generator.random_raw(int(np.prod(shape)) // 8).view(np.uint8).reshape(shape)
    return (noise >= round(256 * rate)) * np.float32(1 / (1 - rate))


def _choose(scores: Floats, answers: Ints, weights: Floats | float) -> float:
    """Replace scores with the gradient of their cross-entropy, and return the share of wrong choices."""
    rows = np.arange(len(scores))
    best = scores.argmax(axis=1)
    chances = np.exp(np.maximum(scores - scores[rows, best][:, None], -30))
    chances /= chances.sum(axis=1, keepdims=True)
    chances[rows, answers] -= 1
    scores[:] = chances * np.reshape(np.float32(weights), (-1, 1))
    return float(np.mean(best != answers))


def _classify(scores: Floats, answers: Ints, weight: float) -> None:
    _choose(scores[:, : o.TAG_COUNT], answers[:, TAG], weight)
    _choose(scores[:, o.TAG_COUNT : TILE], answers[:, FRAME], weight)


@kernel
def _attach(out: Floats, bounds: Ints, heads: Ints, weights: Floats) -> int:
    """Replace the outputs for arcs with their gradients, and count the wrong heads."""
    wrong = 0
    for sentence in range(len(bounds) - 1):
        first, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        below = out[first : first + length, o.DEPENDENT : o.GOVERNOR]
        above = out[first : first + length, o.GOVERNOR : o.DEPENDENT_ROLE]
        queries, keys = below[:, : o.KEY].copy(), above[:, : o.KEY].copy()
        scores = queries @ keys.T
        for i in range(length):
            for j in range(length):
                distance = o.DISTANCES[o.LONGEST + j - i]
                scores[i, j] += below[i, distance] + above[j, distance]
        below[:], above[:] = 0, 0
        for i in range(length):
            row, head = scores[i], heads[first + i] - first
            best, total = row.max(), _ZERO
            wrong += row[head] < best
            for j in range(length):
                row[j] = np.exp(max(row[j] - best, np.float32(-30)))
                total += row[j]
            for j in range(length):
                row[j] = (row[j] / total - (j == head)) * weights[first + i]
                distance = o.DISTANCES[o.LONGEST + j - i]
                below[i, distance] += row[j]
                above[j, distance] += row[j]
        to_queries, to_keys = scores @ keys, scores.T @ queries
        for i in range(length):
            for k in range(o.KEY):
                below[i, k], above[i, k] = to_queries[i, k], to_keys[i, k]
    return wrong


@kernel
def add_rows(target: Floats, rows: Ints, values: Floats) -> None:
    """Add each row of `values` to the row of `target` that `rows` names."""
    for i in range(len(rows)):
        row = rows[i]
        for k in range(values.shape[1]):
            target[row, k] += values[i, k]


@leaf
def _slope(squashed: np.float32) -> np.float32:
    """The slope of `squash` where it has this value; never quite zero, so that a stuck gate can recover."""
    return np.sqrt(max(_ONE - abs(squashed), _ZERO)) + _LEAK  # type: ignore[no-any-return]


@leaf
def _unstep(record: Floats, before: Floats, to_state: Floats, to_cell: Floats, to_gates: Floats) -> None:
    """Take the gradients of a step's state and cell back to its gates and to the cell before it."""
    for i in range(UNITS):
        forget, show, shown = record[FORGET + i], record[SHOW + i], squash(record[CELL + i])
        change = to_cell[i] + to_state[i] * show * _slope(shown)
        gap = before[CELL + i] - record[CANDIDATE + i]
        to_gates[FORGET + i] = change * gap * _HALF * _slope(_TWO * forget - _ONE)
        to_gates[SHOW + i] = to_state[i] * shown * _HALF * _slope(_TWO * show - _ONE)
        to_gates[CANDIDATE + i] = change * (_ONE - forget)
        to_cell[i] = change * forget


@kernel
def _unroll(
    records: Floats,
    bounds: Ints,
    side: int,
    recurrent: Floats,
    to_out: Floats,
    to_gates: Floats,
    states: Floats,
) -> None:
    """Go back through all sentences at once, the longest first. `states` gets each step's previous state."""
    count, blank = len(bounds) - 1, np.zeros(RECORD, np.float32)
    to_states, to_cells = np.zeros((count, UNITS), np.float32), np.zeros((count, UNITS), np.float32)
    gates, active = np.empty((count, CELL), np.float32), 0
    for step in range(bounds[1] - 1, -1, -1):
        while active < count and bounds[active + 1] - bounds[active] > step:
            active += 1
        for sentence in range(active):
            token = bounds[sentence + 1] - 1 - step if side else bounds[sentence] + step
            before, given = records[token - 1 + 2 * side] if step else blank, to_out[token, side * UNITS :]
            for i in range(UNITS):
                to_states[sentence, i] += given[i]
            for i in range(UNITS):
                states[token, i] = before[STATE + i]
            _unstep(records[token], before, to_states[sentence], to_cells[sentence], gates[sentence])
            for i in range(CELL):
                to_gates[token, i] = gates[sentence, i]
        np.dot(gates[:active], recurrent, to_states[:active])


def _arc_weights(answers: Ints, heads: Ints) -> Floats:
    is_verb = (answers[:, TAG] >= p.VB) & (answers[:, TAG] <= p.VBG)
    weights = np.where(is_verb | is_verb[heads] | (answers[:, RELATION] == p.NMOD), 1, OTHER_WEIGHT)
    return np.where(answers[:, RELATION] == p.PUNCT, PUNCTUATION_WEIGHT, weights).astype(np.float32)


class Pass:
    """One batch, forward and back. Sentences come longest first."""

    def __init__(self, matrices: Matrices, bounds: Ints, answers: Ints, random: np.random.Generator) -> None:
        self.matrices, self.bounds, self.answers, self.random = matrices, bounds, answers, random
        self.gradients: Matrices = {}
        self.wrong_heads = 0

    def _back(self, name: str, inputs: Floats, to_outputs: Floats) -> Floats:
        """Note a layer's gradient, and return that of its inputs."""
        self.gradients[name] = np.vstack([inputs.T @ to_outputs, to_outputs.sum(axis=0)])
        return to_outputs @ self.matrices[name][:-1].T

    def _relations(self, out: Floats, heads: Ints, weights: Floats) -> None:
        below, above = out[:, o.DEPENDENT_ROLE : o.GOVERNOR_ROLE], out[:, o.GOVERNOR_ROLE :]
        roles = np.maximum(below + above[heads], 0) * np.float32(o.ROLE_GAIN)
        hidden = _fixed(roles - np.float32(ORIGIN / SCALE))
        scores = dense(hidden, pack(self.matrices["relations"], from_zero=True))
        _choose(scores[:, : o.RELATION_COUNT], self.answers[:, RELATION], weights)
        scores[:, o.RELATION_COUNT :] = 0
        to_roles = self._back("relations", roles, scores) * (roles > 0) * np.float32(o.ROLE_GAIN)
        to_heads = np.zeros_like(to_roles)
        add_rows(to_heads, heads, to_roles)
        below[:], above[:] = to_roles, to_heads

    def _top(self, x: Bytes) -> Floats:
        heads = (np.arange(len(self.answers)) + self.answers[:, ARC]).astype(np.int32)
        weights = _arc_weights(self.answers, heads)
        out = dense(x, pack(self.matrices["outputs"]))
        _classify(out, self.answers, 1)
        self.wrong_heads = _attach(out, self.bounds, heads, weights)
        self._relations(out, heads, weights)
        return self._back("outputs", _values(x), out)

    def _recurrent(self, x: Bytes, depth: int) -> Floats:
        names = [f"{side}{depth}" for side in SIDES]
        records = np.empty((len(SIDES), len(self.answers), RECORD), np.float32)
        out = recur(x, self.bounds, [pack(self.matrices[name]) for name in names], records)
        to_out = self.through(_values(out), depth + 1)
        if depth == 0:
            scores = dense(out, pack(self.matrices["tags"]))
            _classify(scores, self.answers, EARLY_WEIGHT)
            to_out += self._back("tags", _values(out), scores)
        values, width = _values(x), x.shape[1]
        to_x = to_out.copy() if width == WIDTH else np.zeros_like(values)
        to_gates, states = (
            np.empty((len(values), CELL), np.float32),
            np.empty((len(values), UNITS), np.float32),
        )
        for side, name in enumerate(names):
            matrix = self.matrices[name]
            _unroll(records[side], self.bounds, side, matrix[width:-1].T.copy(), to_out, to_gates, states)
            self.gradients[name] = np.vstack([values.T @ to_gates, states.T @ to_gates, to_gates.sum(axis=0)])
            to_x += to_gates @ matrix[:width].T
        return to_x

    def through(self, values: Floats, depth: int = 0) -> Floats:
        """Run the layers from `depth` up. Fill in their `gradients`, and return that of their input."""
        kept = _dropout(values.shape, DROPOUT[depth], self.random)
        values = values * kept
        x = _fixed(values)
        kept *= np.abs(values) < ORIGIN / SCALE
        return kept * (self._top(x) if depth == DEPTH else self._recurrent(x, depth))
