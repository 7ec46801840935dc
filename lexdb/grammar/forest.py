"""Read a chart top-down into the forest of all parses that score within a margin of the best."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexdb.grammar.cky import IMPOSSIBLE, Chart, Votes, cell_of, score_of, with_room, zero
from lexdb.grammar.rules import NONE, Floats, Ints, Tables
from lexdb.grammar.trees import Tree
from lexdb.kernels import helper, kernel, leaf

#: The columns of a node. Its edges are rows `FIRST` to `LAST`, exclusive; a tagged word has none.
SYMBOL, START, END, ABOVE, FIRST, LAST = range(6)
#: The margin that keeps only the best parses, allowing for rounding.
TIES = 1e-9

_PLACE_BITS, _SYMBOL_BITS = 10, 21
_PLACE_MASK, _SYMBOL_MASK = (1 << _PLACE_BITS) - 1, (1 << _SYMBOL_BITS) - 1


class Forest(NamedTuple):
    """Node 0 is the root. An edge is a left and a right node, or one node and `NONE`."""

    nodes: Ints
    edges: Ints


class Layout(NamedTuple):
    """`rank[s]` puts a unary rule's parent before its child, and `ranked` is its inverse.

    A node's `ABOVE` is the `context` of the phrase above it, so each context has its own copy of a node.
    """

    rank: Ints
    ranked: Ints
    context: Ints


class _Found(NamedTuple):
    """One node's edges: the rule and split of each, and its children's inside scores."""

    ways: Ints
    insides: Floats


@kernel
def read_forest(
    rules: Tables, layout: Layout, chart: Chart, votes: Votes, length: int, margin: float, most: int
) -> Forest:
    """The forest is empty if the sentence has no parse. It has edges but no nodes if they pass `most`."""
    nodes, edges = np.empty((64 * length, 6), np.int32), np.empty((64 * length, 2), np.int32)
    found = _Found(np.empty((64, 2), np.int32), np.empty((64, 2)))
    floor = score_of(chart, 0, length, rules.top) - margin
    # Each entry is a node's key, minus its outside score, and the place in `edges` that points at it.
    waiting = [(_key(0, length, layout.rank[rules.top], 0), 0.0, NONE + zero())]
    node_count, edge_count, last_key = zero(), zero(), -1
    while waiting and floor > IMPOSSIBLE:
        key, cost, place = heapq.heappop(waiting)
        node_count += key != last_key
        if place != NONE:
            edges[place >> 1, place & 1] = node_count - 1
        if key == last_key:
            continue
        last_key = key
        start, end, rank, above = _unkey(key)
        symbol: int = layout.ranked[rank] + zero()
        # A node that is just within the margin must not lose its best edge to rounding.
        least = min(floor + cost, score_of(chart, start, end, symbol) - TIES)
        found, count = _edges(rules, chart, votes, symbol, start, end, least, found)
        nodes, edges = (
            with_room(nodes, node_count, node_count - 1),
            with_room(edges, edge_count + count, edge_count),
        )
        for column, value in enumerate((symbol, start, end, above, edge_count, edge_count + count)):
            nodes[node_count - 1, column] = value
        for way in range(count):
            rule, split = found.ways[way, 0], found.ways[way, 1]
            outside = _weight(rules, votes, rule, cell_of(start, end)) - cost
            edges[edge_count, 1] = NONE
            for side in range(1 if split == end else 2):
                child = rules.by_parent.right[rule] if side else rules.by_parent.left[rule]
                context = layout.context[symbol] if child < rules.whole else above
                key = _key(split if side else start, end if side else split, layout.rank[child], context)
                heapq.heappush(waiting, (key, -outside - found.insides[way, 1 - side], 2 * edge_count + side))
            edge_count += 1
        if edge_count > most:
            node_count = 0
            break
    return Forest(nodes[:node_count], edges[:edge_count])


def read_tree(labels: Sequence[str], nodes: Ints, links: Ints, root: int, words: Sequence[str]) -> Tree:
    """The tree under row `root`, where `links` gives each row's children. Parts have no `labels`."""
    holder = Tree("")
    waiting = [(root, holder)]
    while waiting:
        row, parent = waiting.pop()
        symbol, left, right = nodes.item(row, SYMBOL), links.item(row, 0), links.item(row, 1)
        if left == NONE:
            parent.children.append(Tree(labels[symbol], None, words[nodes.item(row, START)]))
            continue
        if symbol < len(labels):
            parent.children.append(parent := Tree(labels[symbol]))
        if right != NONE:
            waiting.append((right, parent))
        waiting.append((left, parent))
    return holder.children[0]


@helper
def _edges(
    rules: Tables, chart: Chart, votes: Votes, symbol: int, start: int, end: int, floor: float, found: _Found
) -> tuple[_Found, int]:
    """Every way to build a symbol that scores `floor` or more. A unary rule's split is `end`."""
    index, count = rules.by_parent, zero()
    most = (index.first[symbol + 1] - index.first[symbol]) * (end - start)
    ways, insides = with_room(found.ways, most, count), with_room(found.insides, most, count)
    for rule in range(index.first[symbol], index.first[symbol + 1]):
        needed = floor - _weight(rules, votes, rule, cell_of(start, end))
        unary = index.right[rule] == NONE
        for split in range(end if unary else start + 1, end + unary):
            left, right = _insides(chart, index.left[rule], index.right[rule], start, split, end)
            if left + right >= needed:
                ways[count, 0], ways[count, 1] = rule, split
                insides[count, 0], insides[count, 1] = left, right
                count += 1
    return _Found(ways, insides), count


@leaf
def _insides(chart: Chart, left: int, right: int, start: int, split: int, end: int) -> tuple[float, float]:
    """The children's scores. A part takes a search, so it is looked up only if its sibling is there."""
    if left < chart.whole.shape[1] and chart.whole[start, left, split] == IMPOSSIBLE:
        return IMPOSSIBLE, IMPOSSIBLE
    score = 0.0 if right == NONE else score_of(chart, split, end, right)
    return (score_of(chart, start, split, left) if score > IMPOSSIBLE else IMPOSSIBLE), score


@leaf
def _weight(rules: Tables, votes: Votes, rule: int, cell: int) -> float:
    index = rules.by_parent
    vote = votes.scores[cell, votes.columns[index.parent[rule]]]
    return index.log_p[rule] + vote  # type: ignore[no-any-return]


@leaf
def _key(start: int, end: int, rank: int, above: int) -> int:
    """Sorts a node before all that can be under it: by start, then widest first, then by rank."""
    return ((start << _PLACE_BITS | _PLACE_MASK - end) << _SYMBOL_BITS | rank) << _SYMBOL_BITS | above


@leaf
def _unkey(key: int) -> tuple[int, int, int, int]:
    span = key >> 2 * _SYMBOL_BITS
    end = _PLACE_MASK - (span & _PLACE_MASK)
    return span >> _PLACE_BITS, end, key >> _SYMBOL_BITS & _SYMBOL_MASK, key & _SYMBOL_MASK
