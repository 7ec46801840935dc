"""The fine pass: the best tree of a forest under the full model, and the sum over its trees.

An item is a node of the forest with all that later steps depend on, so items that agree are merged.
"""

from typing import NamedTuple

import numpy as np

from lexdb.grammar.cky import Votes, cell_of
from lexdb.grammar.forest import ABOVE, END, FIRST, LAST, START, SYMBOL, Forest
from lexdb.grammar.lexicalised import steps as s
from lexdb.grammar.lexicalised.estimates import Estimates, step_probability
from lexdb.grammar.rules import NONE, Floats, Ints
from lexdb.kernels import helper, kernel, leaf

#: The columns of an item: the place and tag of its head word, its head child, the side that it last grew on,
#: the last two children there, and its verb's frame so far. Then its node, and the items of its children.
PLACE, TAG, HEAD, SIDE, PREVIOUS, EARLIER, FRAME, NODE, LEFT, RIGHT = range(_COLUMNS := 10)
#: An item's scores: its best tree's, with votes and steering; and the log probability of all its trees.
BEST, TOTAL = range(2)
#: The most items that a node keeps.
KEPT = 12


class Labels(NamedTuple):
    """By symbol: the phrase that it is or is part of, and that phrase's category."""

    phrases: Ints
    categories: Ints


class Words(NamedTuple):
    """By place: the word's number; and by place and tag, the guide's vote and the coarse score."""

    numbers: Ints
    votes: Floats
    priors: Floats


class Steering(NamedTuple):
    """What a lexicon adds to a phrase that the word at some place heads."""

    starts: Ints  # by label: the frame before any complement
    moves: Ints  # by frame and the label of a child on the right: the next frame
    frames: Floats  # by place and frame
    markers: Floats  # by place, and the place of a child's head word
    marked: Floats  # by the child's label: 1 if `markers` counts


class Items(NamedTuple):
    """Those of node `n` are rows `bounds[n, 0]` to `bounds[n, 1]`. The last row is the one being made."""

    rows: Ints
    scores: Floats
    bounds: Ints
    step: Ints


def blank_items(nodes: int) -> Items:
    rows = nodes * KEPT + 1
    bounds, step = np.empty((nodes, 2), np.int32), np.empty(s.FIELDS, np.int32)
    return Items(np.empty((rows, _COLUMNS), np.int32), np.empty((rows, 2)), bounds, step)


@kernel
def search(
    model: Estimates,
    labels: Labels,
    forest: Forest,
    votes: Votes,
    words: Words,
    steering: Steering,
    items: Items,
) -> tuple[int, float]:
    """Fill `items`, children first. Returns the root's best item, and the log probability of the forest."""
    used, new, step = 0, items.rows[-1], items.step
    for number in range(len(forest.nodes) - 1, -1, -1):
        node = forest.nodes[number]
        symbol, label = node[SYMBOL], labels.phrases[node[SYMBOL]]
        items.bounds[number, 0] = items.bounds[number, 1] = used
        new[NODE] = number
        step[s.LABEL], step[s.CATEGORY], step[s.PARENT] = label, labels.categories[label], node[ABOVE]
        if node[FIRST] == node[LAST]:
            _word(new, node[START], symbol)
            _offer(items, words, words.votes[node[START], symbol], 0.0)
        for edge in range(node[FIRST], node[LAST]):
            left, right = forest.edges[edge, 0], forest.edges[edge, 1]
            for first in range(items.bounds[left, 0], items.bounds[left, 1]):
                new[LEFT], new[RIGHT] = first, NONE
                if symbol == label:
                    vote = votes.scores[cell_of(node[START], node[END]), votes.columns[symbol]]
                    vote += steering.frames[items.rows[first, PLACE], items.rows[first, FRAME]]
                    _derive(items, words, _finish(model, words, items), vote)
                elif right == NONE:
                    new[FRAME] = steering.starts[label]
                    _derive(items, words, _begin(model, words, items, forest.nodes[left, SYMBOL]), 0.0)
                else:
                    _join(model, labels, forest, words, steering, items, edge)
        used = items.bounds[number, 1]
    return _root(model, words, items, forest.nodes[0, SYMBOL])


@leaf
def _join(
    model: Estimates,
    labels: Labels,
    forest: Forest,
    words: Words,
    steering: Steering,
    items: Items,
    edge: int,
) -> None:
    """Join the new item's left child to each item of the edge's right node. One of the two is a part."""
    new, right = items.rows[-1], forest.edges[edge, 1]
    label = forest.nodes[right, SYMBOL]
    side = s.ON_RIGHT if labels.phrases[label] == label else s.ON_LEFT
    if side == s.ON_LEFT:
        label = forest.nodes[forest.edges[edge, 0], SYMBOL]
    for second in range(items.bounds[right, 0], items.bounds[right, 1]):
        new[RIGHT] = second
        part, child = (new[LEFT], new[RIGHT]) if side == s.ON_RIGHT else (new[RIGHT], new[LEFT])
        _inherit(items, words, part)
        chance, vote = _turn(model, items, side), 0.0
        _describe(items, words, label, child)
        chance *= _take(model, items)
        new[PREVIOUS], new[EARLIER] = label, new[PREVIOUS]
        if side == s.ON_RIGHT:
            new[FRAME] = steering.moves[new[FRAME], label]
            vote = steering.marked[label] * steering.markers[new[PLACE], items.rows[child, PLACE]]
        _derive(items, words, chance, vote)


@leaf
def _word(new: Ints, place: int, tag: int) -> None:
    new[PLACE], new[TAG], new[HEAD] = place, tag, s.NOTHING
    new[SIDE], new[PREVIOUS], new[EARLIER], new[FRAME] = s.ON_LEFT, s.NOTHING, s.NOTHING, 0
    new[LEFT] = new[RIGHT] = NONE


@leaf
def _begin(model: Estimates, words: Words, items: Items, label: int) -> float:
    """Start a phrase with its head child."""
    new, step = items.rows[-1], items.step
    _describe(items, words, label, new[LEFT])
    new[PLACE], new[TAG], new[HEAD] = items.rows[new[LEFT], PLACE], step[s.CHILD_TAG], label
    new[SIDE], new[PREVIOUS], new[EARLIER] = s.AT_HEAD, s.NOTHING, s.NOTHING
    step[s.TAG], step[s.WORD], step[s.HEAD] = new[TAG], step[s.CHILD_WORD], label
    return _take(model, items)


@leaf
def _finish(model: Estimates, words: Words, items: Items) -> float:
    """Stop both sides of a part."""
    new = items.rows[-1]
    _inherit(items, words, new[LEFT])
    chance = _turn(model, items, s.ON_LEFT)
    chance *= _stop(model, items)
    new[PREVIOUS], new[EARLIER], new[FRAME] = s.NOTHING, s.NOTHING, 0
    return chance


@leaf
def _root(model: Estimates, words: Words, items: Items, top: int) -> tuple[int, float]:
    best, best_score, total = NONE, -np.inf, -np.inf
    for field in range(s.FIELDS):
        items.step[field] = s.NOTHING
    items.step[s.SIDE] = s.ON_RIGHT
    for item in range(items.bounds[0, 0], items.bounds[0, 1]):
        _describe(items, words, top, item)
        log_p = np.log(step_probability(model, items.step))
        total = np.logaddexp(total, items.scores[item, TOTAL] + log_p)
        if items.scores[item, BEST] + log_p > best_score:
            best, best_score = item, items.scores[item, BEST] + log_p
    return best, total


@leaf
def _inherit(items: Items, words: Words, part: int) -> None:
    new, step = items.rows[-1], items.step
    for column in range(NODE):
        new[column] = items.rows[part, column]
    step[s.TAG], step[s.WORD], step[s.HEAD] = new[TAG], words.numbers[new[PLACE]], new[HEAD]


@leaf
def _turn(model: Estimates, items: Items, side: int) -> float:
    """Get the new item ready to grow on a side. Turning to the left stops the right."""
    new, chance = items.rows[-1], 1.0
    if side == s.ON_LEFT and new[SIDE] != s.ON_LEFT:
        new[SIDE] = s.ON_RIGHT
        chance = _stop(model, items)
        new[PREVIOUS] = new[EARLIER] = s.NOTHING
    new[SIDE] = side
    return chance


@leaf
def _stop(model: Estimates, items: Items) -> float:
    for field in range(s.CHILD, s.FIELDS):
        items.step[field] = s.NOTHING
    return _take(model, items)


@leaf
def _describe(items: Items, words: Words, label: int, child: int) -> None:
    step, row = items.step, items.rows[child]
    step[s.CHILD], step[s.CHILD_TAG], step[s.CHILD_HEAD] = label, row[TAG], row[HEAD]
    step[s.CHILD_WORD] = words.numbers[row[PLACE]]


@leaf
def _take(model: Estimates, items: Items) -> float:
    new, step = items.rows[-1], items.step
    step[s.SIDE], step[s.PREVIOUS], step[s.EARLIER] = new[SIDE], new[PREVIOUS], new[EARLIER]
    return step_probability(model, step)


@leaf
def _derive(items: Items, words: Words, chance: float, vote: float) -> None:
    """Score the new item from its children and its step."""
    left, right = items.rows[-1, LEFT], items.rows[-1, RIGHT]
    log_p = np.log(chance)
    best, total = items.scores[left, BEST] + log_p + vote, items.scores[left, TOTAL] + log_p
    if right != NONE:
        best, total = best + items.scores[right, BEST], total + items.scores[right, TOTAL]
    _offer(items, words, best, total)


@helper
def _offer(items: Items, words: Words, best: float, total: float) -> None:
    """Merge the new item into its node. A full node gives up its worst, judged with its head's prior."""
    rows, scores, new = items.rows, items.scores, items.rows[-1]
    bounds = items.bounds[new[NODE]]
    place, worst = NONE, best + words.priors[new[PLACE], new[TAG]]
    for item in range(bounds[0], bounds[1]):
        if _same(rows[item], new):
            scores[item, TOTAL] = np.logaddexp(scores[item, TOTAL], total)
            if best > scores[item, BEST]:
                scores[item, BEST], rows[item, LEFT], rows[item, RIGHT] = best, new[LEFT], new[RIGHT]
            return
        merit = scores[item, BEST] + words.priors[rows[item, PLACE], rows[item, TAG]]
        if merit < worst:
            place, worst = item, merit
    if bounds[1] - bounds[0] < KEPT:
        place = bounds[1]
        bounds[1] += 1
    if place != NONE:
        scores[place, BEST], scores[place, TOTAL] = best, total
        for column in range(_COLUMNS):
            rows[place, column] = new[column]


@leaf
def _same(first: Ints, second: Ints) -> bool:
    difference = 0
    for column in range(NODE):
        difference |= first[column] ^ second[column]
    return difference == 0
