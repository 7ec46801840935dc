"""From the network's last layer to tags and trees.

Each token takes its best head, and cycles are broken where that costs least.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.kernels import kernel, leaf
from lexdb.readers.parser import outputs as o
from lexdb.readers.parser.layers import ORIGIN, SCALE, Bytes, Floats, Ints, Layer, aligned
from lexdb.readers.parser.tiles import GROUP, LANES, TILE, apply, choose
from lexdb.readers.trees import parsed as p

#: Frames' scores are kept in bytes, at this many to a unit of log odds.
FRAME_POINTS = 6

_SCALE, _ROLE_SCALE, _FRAME_SCALE = np.array([SCALE, o.ROLE_GAIN * SCALE, FRAME_POINTS], np.float32)
_PRODUCT_GAIN, _HALF, _MIDDLE, _TOP = np.array([SCALE**-2, 0.5, ORIGIN + 0.5, 255], np.float32)
_UNSEEN = -1


class _Room(NamedTuple):
    """Working space for one sentence."""

    out: Floats  # by token: the network's outputs
    rows: Bytes  # the input of a product
    keys: NDArray[np.int8]  # the governors' keys, as the weights of a layer with an output for each token
    key_scales: Floats
    row_groups: Ints  # `rows` and `keys` again, with each GROUP of bytes as one number
    key_groups: Ints
    arcs: Floats  # by token and head
    heads: Ints
    visits: Ints
    below: Bytes  # whether a token hangs from the cycle
    relations: Floats


@leaf
def _byte(value: np.float32) -> np.int32:
    return np.int32(min(max(value, _HALF), _TOP))


@leaf
def _tag(scores: Floats, token: Ints) -> None:
    """A doubt about the tag counts only for a verb."""
    tag, margin = choose(scores, o.TAG_COUNT)
    token[p.TAG], token[p.MARGIN] = tag, min(margin, p.SURE) if p.VB <= tag <= p.VBG else p.SURE


@leaf
def _score_arcs(room: _Room, length: int) -> None:
    out, rows, keys, scales, arcs = room.out, room.rows, room.keys, room.key_scales, room.arcs
    for j in range(length):
        total = np.int32(0)
        for k in range(o.KEY):
            byte = np.int32(_byte(out[j, o.GOVERNOR + k] * _SCALE + _MIDDLE) - ORIGIN)
            rows[0, k], total = byte, np.int32(total + byte)
        scales[1, j] = np.float32(-ORIGIN * total) * _PRODUCT_GAIN
        for group in range(o.KEY // GROUP):
            room.key_groups[j // TILE, group, j % TILE, 0] = room.row_groups[0, group]
    for i in range(length):
        for k in range(o.KEY):
            rows[i % LANES, k] = _byte(out[i, o.DEPENDENT + k] * _SCALE + _MIDDLE)
        if i % LANES == LANES - 1 or i == length - 1:
            apply(rows, keys[: (length + TILE - 1) // TILE], scales, arcs[i - i % LANES :])
    for i in range(length):
        distances = o.DISTANCES[o.LONGEST - i :]
        for j in range(length):
            arcs[i, j] += out[i, o.DEPENDENT + distances[j]] + out[j, o.GOVERNOR + distances[j]]


@leaf
def _break_cycle(arcs: Floats, heads: Ints, below: Bytes, length: int, member: int) -> None:
    """Give one of the cycle's tokens a head that does not lead back to it, or make it a root."""
    for j in range(length):
        below[j] = j == member
    grown = True
    while grown:
        grown = False
        for j in range(length):
            if below[heads[j]] > below[j]:
                below[j], grown = 1, True
    least, chosen, target, i = np.float32(np.inf), member, member, member
    while True:
        for j in range(length):
            loss = arcs[i, heads[i]] - arcs[i, j]
            if (j == i or not below[j]) and loss < least:
                least, chosen, target = loss, i, j
        i = heads[i]
        if i == member:
            break
    heads[chosen] = target


@leaf
def _find_heads(arcs: Floats, heads: Ints, visits: Ints, below: Bytes, tokens: Ints) -> None:
    length = len(tokens)
    for i in range(length):
        heads[i], margin = choose(arcs[i], length)
        visits[i], tokens[i, p.MARGIN] = _UNSEEN, min(tokens[i, p.MARGIN], margin)
    for start in range(length):
        i = start
        while visits[i] == _UNSEEN:
            visits[i], i = start, heads[i]
        if visits[i] == start and heads[i] != i:
            _break_cycle(arcs, heads, below, length, i)


@leaf
def _label(out: Floats, heads: Ints, layer: Layer, rows: Bytes, relations: Floats, tokens: Ints) -> None:
    for i in range(len(tokens)):
        below, above = out[i, o.DEPENDENT_ROLE :], out[heads[i], o.GOVERNOR_ROLE :]
        for k in range(TILE):
            rows[i % LANES, k] = _byte((below[k] + above[k]) * _ROLE_SCALE + _HALF)
        if i % LANES == LANES - 1 or i == len(tokens) - 1:
            apply(rows, layer.weights, layer.scales, relations[i - i % LANES :])
    for i in range(len(tokens)):
        tokens[i, p.RELATION], margin = choose(relations[i], o.RELATION_COUNT)
        tokens[i, p.MARGIN] = min(tokens[i, p.MARGIN], margin)


@leaf
def _parse_sentences(
    x: Bytes, bounds: Ints, outputs: Layer, relations: Layer, room: _Room, tokens: Ints, frames: Bytes
) -> None:
    out, heads = room.out, room.heads
    for sentence in range(len(bounds) - 1):
        first = bounds[sentence]
        words, inputs = tokens[first : bounds[sentence + 1]], x[first - bounds[0] :]
        for i in range(0, len(words), LANES):
            apply(inputs[i:], outputs.weights, outputs.scales, out[i:])
        for i in range(len(words)):
            _tag(out[i], words[i])
            if p.VB <= words[i, p.TAG] <= p.VBG:
                for frame in range(o.FRAME_COUNT):
                    frames[first + i, frame] = _byte(out[i, o.TAG_COUNT + frame] * _FRAME_SCALE + _MIDDLE)
        _score_arcs(room, len(words))
        _find_heads(room.arcs, heads, room.visits, room.below, words)
        _label(out, heads, relations, room.rows, room.relations, words)
        for i in range(len(words)):
            words[i, p.HEAD] = p.NO_HEAD if heads[i] == i else first + heads[i]


@kernel
def _parse(
    x: Bytes, bounds: Ints, outputs: Layer, relations: Layer, room: _Room, tokens: Ints, frames: Bytes
) -> None:
    _parse_sentences(x, bounds, outputs, relations, room, tokens, frames)


def write_trees(x: Bytes, bounds: Ints, layers: dict[str, Layer], tokens: Ints, frames: Bytes) -> None:
    """Fill in TAG, HEAD, RELATION and MARGIN, and verbs' `frames`, for the sentences that `x` holds."""
    rows = aligned((LANES, TILE), np.uint8)
    keys = np.zeros((o.LONGEST // TILE, o.KEY // GROUP, TILE, GROUP), np.int8)
    room = _Room(
        out=aligned((o.LONGEST, o.OUTPUTS), np.float32),
        rows=rows,
        keys=keys,
        row_groups=rows.view(np.int32),
        key_groups=keys.view(np.int32),
        key_scales=np.full((2, o.LONGEST), _PRODUCT_GAIN),
        arcs=aligned((o.LONGEST, o.LONGEST), np.float32),
        heads=np.empty(o.LONGEST, np.int32),
        visits=np.empty(o.LONGEST, np.int32),
        below=np.empty(o.LONGEST, np.uint8),
        relations=aligned((o.LONGEST, TILE), np.float32),
    )
    _parse(x, bounds, layers["outputs"], layers["relations"], room, tokens, frames)


@leaf
def _tag_rows(x: Bytes, layer: Layer, scores: Floats, tokens: Ints) -> None:
    for i in range(len(tokens)):
        if i % LANES == 0:
            apply(x[i:], layer.weights, layer.scales, scores)
        _tag(scores[i % LANES], tokens[i])
        tokens[i, p.HEAD], tokens[i, p.RELATION] = p.NO_HEAD, p.DEP


@kernel
def _tag_all(x: Bytes, layer: Layer, scores: Floats, tokens: Ints) -> None:
    _tag_rows(x, layer, scores, tokens)


def write_tags(x: Bytes, layer: Layer, tokens: Ints) -> None:
    """Fill in TAG and MARGIN from the first layer's output, and leave every token without a head."""
    _tag_all(x, layer, aligned((LANES, TILE), np.float32), tokens)
