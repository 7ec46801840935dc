"""From the network's last layer to tags and trees.

Each token takes its best head, and cycles are broken where that costs least. Scores are compared as ranks:
integers with the score in the high bits and the choice in the low byte, so that one maximum finds both.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.kernels import kernel, leaf
from lexdb.readers.parser import outputs as o
from lexdb.readers.parser.layers import ORIGIN, SCALE, Bytes, Floats, Ints, Layer, apply
from lexdb.readers.parser.tiles import GROUP, LANES, TILE, multiply_tile
from lexdb.readers.trees import parsed as p

#: A margin counts this many points for each unit of log odds.
POINTS = 40

_CHOICE, _CHOICE_BITS = 255, 8
_LOWEST = np.int32(-(2**31))
_KEY_SCALE = 24
_POINTS, _KEY_GAIN, _ROLE_GAIN = np.array([POINTS, _KEY_SCALE, o.ROLE_GAIN * SCALE], np.float32)
_PRODUCT_GAIN, _HALF, _TOP, _REACH = np.array([_KEY_SCALE**-2, 0.5, 255, 2**22], np.float32)
_MIDDLE = np.float32(ORIGIN + 0.5)


class _Room(NamedTuple):
    """Working space for one sentence."""

    out: Floats  # by token: the network's outputs
    sums: Ints
    queries: Bytes
    keys: NDArray[np.int8]  # as the weights of a layer, with an output for each token
    key_sums: Ints
    scores: Floats
    ranks: Ints  # by token and head
    heads: Ints
    marks: Ints
    roles: Bytes
    relations: Floats


@leaf
def _byte(value: np.float32) -> np.int32:
    return np.int32(min(max(value, _HALF), _TOP))


@leaf
def _rank(score: np.float32, choice: int) -> np.int32:
    return np.int32(np.int32(min(max(score * _POINTS, -_REACH), _REACH)) << _CHOICE_BITS | choice)


@leaf
def _choose(scores: Floats, count: int) -> tuple[int, int]:
    """The best of the first `count` in a tile of scores, and its margin over the next."""
    best = second = _LOWEST
    for i in range(TILE):
        rank = _rank(scores[i], i)
        best = max(best, rank if i < count else _LOWEST)
    for i in range(TILE):
        rank = _rank(scores[i], i)
        second = max(second, rank if (i < count) & (rank != best) else _LOWEST)
    return best & _CHOICE, (best >> _CHOICE_BITS) - (second >> _CHOICE_BITS)  # type: ignore[return-value]


@leaf
def _tag(scores: Floats, token: Ints) -> None:
    """A doubt about the tag counts only for a verb."""
    tag, margin = _choose(scores, o.TAG_COUNT)
    token[p.TAG], token[p.MARGIN] = tag, min(margin, p.SURE) if p.VB <= tag <= p.VBG else p.SURE


@leaf
def _score_arcs(room: _Room, length: int) -> None:
    out, keys = room.out, room.keys.view(np.int32)
    for j in range(length):
        key, total = room.queries[0], np.int32(0)
        for k in range(o.KEY):
            byte = np.int32(_byte(out[j, o.GOVERNOR + k] * _KEY_GAIN + _MIDDLE) - ORIGIN)
            key[k], total = byte, np.int32(total + byte)
        room.key_sums[j] = ORIGIN * total
        groups = key.view(np.int32)
        for group in range(o.KEY // GROUP):
            keys[j // TILE, group, j % TILE, 0] = groups[group]
    for first in range(0, length, LANES):
        for lane in range(LANES):
            for k in range(o.KEY):
                room.queries[lane, k] = _byte(out[first + lane, o.DEPENDENT + k] * _KEY_GAIN + _MIDDLE)
        for start in range(0, length, TILE):
            multiply_tile(room.queries, room.keys[start // TILE], room.sums)
            for i in range(first, min(first + LANES, length)):
                _rank_heads(room, i, start, min(length - start, TILE))


@leaf
def _rank_heads(room: _Room, i: int, start: int, count: int) -> None:
    """Add the distances' scores to a tile of token i's products."""
    below, above = room.out[i, o.DEPENDENT :], room.out[start:]
    products, key_sums, ranks = room.sums[i % LANES], room.key_sums[start:], room.ranks[i, start:]
    distances = o.DISTANCES[o.LONGEST + start - i :]
    for j in range(count):
        room.scores[j] = below[distances[j]] + above[j, o.GOVERNOR + distances[j]]
    for j in range(TILE):
        score = np.float32(np.int32(products[j] - key_sums[j])) * _PRODUCT_GAIN + room.scores[j]
        rank = _rank(score, start + j)
        ranks[j] = rank if j < count else _LOWEST


@leaf
def _best_but(ranks: Ints, length: int, other: np.int32) -> np.int32:
    best = _LOWEST
    for start in range(0, length, TILE):
        tile = ranks[start:]
        for j in range(TILE):
            best = max(best, tile[j] if tile[j] != other else _LOWEST)
    return best


@leaf
def _break_cycle(room: _Room, length: int, member: int) -> None:
    """Give one of the cycle's tokens a head that does not lead back to it, or make it a root."""
    heads, marks, ranks = room.heads, room.marks[o.LONGEST :], room.ranks
    for j in range(length):
        marks[j] = j == member
    grown = True
    while grown:
        grown = False
        for j in range(length):
            if marks[heads[j]] > marks[j]:
                marks[j], grown = 1, True
    least, chosen, target, i = np.int64(2**40), member, member, member
    while True:
        for j in range(length):
            loss = np.int64(ranks[i, heads[i]]) - ranks[i, j]
            if (j == i or not marks[j]) and loss < least:
                least, chosen, target = loss, i, j
        i = np.int64(heads[i])  # type: ignore[assignment]
        if i == member:
            break
    heads[chosen] = target


@leaf
def _find_heads(room: _Room, length: int) -> None:
    heads, visits = room.heads, room.marks
    for i in range(length):
        heads[i], visits[i] = _best_but(room.ranks[i], length, _LOWEST) & _CHOICE, -1
    for start in range(length):
        i = start
        while visits[i] < 0:
            visits[i], i = start, np.int64(heads[i])  # type: ignore[assignment]
        if visits[i] == start and heads[i] != i:
            _break_cycle(room, length, i)


@leaf
def _label(room: _Room, layer: Layer, tokens: Ints, first: int, row: int) -> None:
    """Write the head, relation and margin of LANES tokens of the sentence that begins at `row`."""
    last = min(first + LANES, len(tokens))
    for i in range(first, last):
        below, above = room.out[i, o.DEPENDENT_ROLE :], room.out[room.heads[i], o.GOVERNOR_ROLE :]
        for k in range(TILE):
            room.roles[i - first, k] = _byte((below[k] + above[k]) * _ROLE_GAIN + _HALF)
    apply(room.roles, layer.weights, layer.scales, room.sums, room.relations)
    for i in range(first, last):
        head, token = room.heads[i], tokens[i]
        relation, margin = _choose(room.relations[i - first], o.RELATION_COUNT)
        rank = room.ranks[i, head]
        lead = (rank >> _CHOICE_BITS) - (_best_but(room.ranks[i], len(tokens), rank) >> _CHOICE_BITS)
        token[p.HEAD] = p.NO_HEAD if head == i else row + head
        token[p.RELATION], token[p.MARGIN] = relation, max(min(token[p.MARGIN], margin, lead), 0)


@leaf
def _parse_sentence(x: Bytes, outputs: Layer, relations: Layer, room: _Room, tokens: Ints, row: int) -> None:
    length = len(tokens)
    for first in range(0, length, LANES):
        apply(x[first:], outputs.weights, outputs.scales, room.sums, room.out[first:])
    for i in range(length):
        _tag(room.out[i], tokens[i])
    _score_arcs(room, length)
    _find_heads(room, length)
    for first in range(0, length, LANES):
        _label(room, relations, tokens, first, row)


@kernel
def _parse(
    x: Bytes, bounds: Ints, outputs: Layer, relations: Layer, room: _Room, tokens: Ints, row: int
) -> None:
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        _parse_sentence(x[first:], outputs, relations, room, tokens[first:stop], row + first)


def write_trees(x: Bytes, bounds: Ints, layers: dict[str, Layer], tokens: Ints, row: int) -> None:
    """Fill in TAG, HEAD, RELATION and MARGIN for the `tokens`, of which the first has this `row`."""
    room = _Room(
        out=np.empty((o.LONGEST, o.OUTPUTS), np.float32),
        sums=np.empty((LANES, TILE), np.int32),
        queries=np.empty((LANES, o.KEY), np.uint8),
        keys=np.zeros((o.LONGEST // TILE, o.KEY // GROUP, TILE, GROUP), np.int8),
        key_sums=np.zeros(o.LONGEST, np.int32),
        scores=np.zeros(TILE, np.float32),
        ranks=np.empty((o.LONGEST, o.LONGEST), np.int32),
        heads=np.empty(o.LONGEST, np.int32),
        marks=np.empty(2 * o.LONGEST, np.int32),
        roles=np.empty((LANES, TILE), np.uint8),
        relations=np.empty((LANES, TILE), np.float32),
    )
    _parse(x, bounds, layers["outputs"], layers["relations"], room, tokens, row)


@leaf
def _tag_rows(x: Bytes, layer: Layer, sums: Ints, scores: Floats, tokens: Ints) -> None:
    for first in range(0, len(tokens), LANES):
        apply(x[first:], layer.weights, layer.scales, sums, scores)
        for i in range(first, min(first + LANES, len(tokens))):
            _tag(scores[i - first], tokens[i])
            tokens[i, p.HEAD], tokens[i, p.RELATION] = p.NO_HEAD, p.DEP


@kernel
def _tag_all(x: Bytes, layer: Layer, sums: Ints, scores: Floats, tokens: Ints) -> None:
    _tag_rows(x, layer, sums, scores, tokens)


def write_tags(x: Bytes, layer: Layer, tokens: Ints) -> None:
    """Fill in TAG and MARGIN from the first layer's output, and leave every token without a head."""
    _tag_all(x, layer, np.empty((LANES, TILE), np.int32), np.empty((LANES, TILE), np.float32), tokens)
