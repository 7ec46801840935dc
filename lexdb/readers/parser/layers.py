"""The network's layers, in fixed point.

Products are summed as integers and all else is plain IEEE arithmetic, so a sentence gets the same scores in
any batch and on any machine. Activations are bytes: a row for each token, and LANES spare rows at the end.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lexdb.kernels import kernel, leaf
from lexdb.readers.parser.tiles import GROUP, LANES, TILE, apply

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]

#: A recurrent layer's units in each direction, and the width of both directions side by side.
UNITS = 64
WIDTH = 2 * UNITS
#: Where each part of a step begins in its record. The first three are the outputs of the layer's product.
FORGET, SHOW, CANDIDATE, CELL, STATE, RECORD = range(0, 6 * UNITS, UNITS)
#: A value v is held in a byte as ORIGIN + SCALE * v.
ORIGIN, SCALE = 128, 48

_SCALE, _ROUND = np.float32(SCALE), np.float32(ORIGIN + 0.5)
_ZERO, _QUARTER, _HALF, _ONE, _TWO = np.array([0, 0.25, 0.5, 1, 2], np.float32)
_TOKEN, _LEFT = range(2)  # of a lane: its next token, and how many its sentence has left


class Layer(NamedTuple):
    """An affine map: an output is its integer sum times its gain, plus its offset."""

    weights: NDArray[np.int8]  # (tiles, groups of inputs, TILE, GROUP)
    scales: Floats  # the gains, and the offsets


def aligned(shape: tuple[int, ...], kind: DTypeLike) -> NDArray[Any]:
    """An empty array that begins a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    room = np.empty(size + TILE, np.uint8)
    return room[-room.ctypes.data % TILE :][:size].view(kind).reshape(shape)


def pack(matrix: Floats, from_zero: bool = False) -> Layer:
    """Round a matrix of (inputs and then the bias, outputs) to bytes, with a scale for each output.

    With `from_zero` the inputs are never negative, and their bytes count from 0 instead of ORIGIN.
    """
    weights, bias = matrix[:-1], matrix[-1]
    steps = np.maximum(np.abs(weights).max(axis=0), np.float32(1e-6)) / np.float32(127)
    rounded, gains = np.rint(weights / steps), steps / _SCALE
    tiles = rounded.astype(np.int8).reshape(len(weights) // GROUP, GROUP, -1, TILE).transpose(2, 0, 3, 1)
    offsets = bias if from_zero else bias - ORIGIN * rounded.sum(axis=0) * gains
    return Layer(np.ascontiguousarray(tiles), np.stack([gains, offsets]))


@kernel
def _dense(x: Bytes, weights: NDArray[np.int8], scales: Floats, out: Floats) -> None:
    for first in range(0, len(x) - LANES, LANES):
        apply(x[first:], weights, scales, out[first:])


def dense(x: Bytes, layer: Layer) -> Floats:
    """A layer's outputs for each token."""
    out = np.empty((len(x), layer.scales.shape[1]), np.float32)
    _dense(x, *layer, out)
    return out[:-LANES]


@leaf
def squash(x: np.float32) -> np.float32:
    """A curve like tanh made of two parabolas. It reaches 1 at 2."""
    x = min(max(x, -_TWO), _TWO)
    return np.float32(x * (_ONE - _QUARTER * abs(x)))


@leaf
def _step(record: Floats, state: Bytes, out: Bytes) -> None:
    """Finish a step whose product is in `record`. The new state is fixed in `state` and added to `out`."""
    for i in range(UNITS):
        forget = _HALF + _HALF * squash(record[FORGET + i])
        show = _HALF + _HALF * squash(record[SHOW + i])
        cell = forget * record[CELL + i] + (_ONE - forget) * record[CANDIDATE + i]
        record[FORGET + i], record[SHOW + i], record[CELL + i] = forget, show, cell
        record[STATE + i] = show * squash(cell)
    for i in range(UNITS):
        state[i] = np.int32(record[STATE + i] * _SCALE + _ROUND)
    for i in range(UNITS):
        out[i] = min(
            max(np.int16(np.int16(out[i]) + np.int16(state[i]) - ORIGIN), np.int16(0)), np.int16(255)
        )


@leaf
def _copy(source: NDArray[np.generic], target: NDArray[np.generic]) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@leaf
def _sweep(
    x: Bytes, bounds: Ints, side: int, weights: NDArray[np.int8], scales: Floats, out: Bytes, kept: Floats,
    rows: Bytes, records: Floats, lanes: Ints,
) -> None:  # fmt: skip
    """Each of the LANES works through a sentence, and then takes the next that is waiting."""
    width, taken, busy = x.shape[1], 0, 1
    while busy:
        busy = 0
        for lane in range(LANES):
            if lanes[lane, _LEFT] == 0 and taken + 1 < len(bounds):
                lanes[lane, _TOKEN] = bounds[taken + side] - side
                lanes[lane, _LEFT] = bounds[taken + 1] - bounds[taken]
                taken += 1
                state = rows[lane, width:]
                for i in range(UNITS):
                    records[lane, CELL + i], state[i] = _ZERO, ORIGIN
            if lanes[lane, _LEFT]:
                _copy(x[lanes[lane, _TOKEN]], rows[lane])
                busy += 1
        apply(rows, weights, scales, records)
        for lane in range(LANES):
            if lanes[lane, _LEFT]:
                token = lanes[lane, _TOKEN]
                _step(records[lane], rows[lane, width:], out[token, side * UNITS :])
                if len(kept):
                    _copy(records[lane], kept[token])
                lanes[lane, _TOKEN] += 1 - 2 * side
                lanes[lane, _LEFT] -= 1


@kernel
def _recur(
    x: Bytes, bounds: Ints, side: int, weights: NDArray[np.int8], scales: Floats, out: Bytes, kept: Floats,
    rows: Bytes, records: Floats, lanes: Ints,
) -> None:  # fmt: skip
    _sweep(x, bounds, side, weights, scales, out, kept, rows, records, lanes)


def recur(x: Bytes, bounds: Ints, sides: list[Layer], kept: Floats | None = None) -> Bytes:
    """Run an LSTM with coupled gates from the left and another from the right, over each sentence.

    An input as wide as the output is added to it. `kept` (sides, tokens, RECORD) gets each step's record.
    """
    out = x.copy() if x.shape[1] == WIDTH else np.full((len(x), WIDTH), ORIGIN, np.uint8)
    kept = np.empty((len(sides), 0, RECORD), np.float32) if kept is None else kept
    rows = aligned((LANES, x.shape[1] + UNITS), np.uint8)
    records, lanes = aligned((LANES, RECORD), np.float32), np.zeros((LANES, 2), np.int32)
    for side, layer in enumerate(sides):
        _recur(x, bounds, side, *layer, out, kept[side], rows, records, lanes)
    return out
