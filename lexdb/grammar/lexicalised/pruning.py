"""The coarse pass: the guide's votes close most spans, and a PCFG finds the parses that are near its best."""

from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from lexdb.grammar.cky import IMPOSSIBLE, Votes, cell_of, fill_chart
from lexdb.grammar.forest import Forest, Layout, read_forest
from lexdb.grammar.lexicalised.guide import Array
from lexdb.grammar.lexicalised.labels import LEFTWARD, split_part
from lexdb.grammar.lexicalised.search import Labels
from lexdb.grammar.rules import COUNT, NONE, Floats, Rules
from lexdb.kernels import kernel

#: A category has three columns of votes: for its phrases, for parts that may still grow on both sides,
#: and for parts that grow only to the left. Column 0 is never closed and never votes.
_PHRASE, _INNER, _LEFTWARD = range(_KINDS := 3)
#: A forest with more edges a word is read again with a narrower margin.
_MOST_EDGES = 2000


class Beam(NamedTuple):
    """In nats: the least log odds of a span, and how far under the best a tag and a parse may be."""

    spans: float
    tags: float
    margin: float


class Pruner:
    def __init__(self, rules: Rules, categories: list[str]) -> None:
        self.rules = rules
        tags, whole = len(rules.tags), rules.tables.whole
        parts = [split_part(symbol) for symbol in rules.symbols[whole:]]
        phrases = np.array([*range(whole), *(rules.numbers[part[0]] for part in parts)], np.int32)
        numbers = np.array(
            [0] * tags + [categories.index(label) for label in rules.labels[tags:whole]], np.int32
        )
        self.labels = Labels(phrases, numbers[phrases])
        kinds = [_PHRASE] * whole + [_LEFTWARD if part[1] == LEFTWARD else _INNER for part in parts]
        self._columns = (self.labels.categories * _KINDS + kinds).astype(np.int32)
        sorter: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(range(len(phrases)), ()))
        for parent, child, _ in rules.counts[rules.counts[:, COUNT - 1] == NONE, :COUNT].tolist():
            sorter.add(child, parent)
        ranked = np.array([*sorter.static_order()], np.int32)
        self._layout = Layout(np.argsort(ranked).astype(np.int32), ranked, self.labels.categories)

    def prune(self, tags: Floats, odds: Array, span_votes: Array, beam: Beam) -> tuple[Forest, Votes]:
        """`odds` and `span_votes` are by (span, category). The forest has no nodes if nothing parses."""
        scores = np.empty((*odds.shape, _KINDS), np.float32)
        _close_spans(odds, span_votes, beam.spans, len(tags), scores)
        votes, tables = Votes(self._columns, scores.reshape(len(odds), -1)), self.rules.tables
        chart, margin = fill_chart(tables, tags, votes), beam.margin
        while True:
            forest = read_forest(
                tables, self._layout, chart, votes, len(tags), margin, _MOST_EDGES * len(tags)
            )
            if len(forest.nodes) or not len(forest.edges) or margin < 1e-6:
                return forest, votes
            margin /= 2


@kernel
def _close_spans(odds: Array, votes: Array, least: float, length: int, scores: Array) -> None:
    """A phrase needs odds of `least`, and a part needs such a phrase around it."""
    for start in range(length):
        for end in range(length, start, -1):
            cell = cell_of(start, end)
            here, wider, longer = (
                scores[cell],
                scores[cell - (start > 0)],
                scores[cell + end * (end < length)],
            )
            for category in range(odds.shape[1]):
                phrase = odds[cell, category] >= least
                leftward = phrase or (start > 0 and wider[category, _LEFTWARD] == 0)
                inner = leftward or (end < length and longer[category, _INNER] == 0)
                here[category, _PHRASE] = votes[cell, category] if phrase else IMPOSSIBLE
                here[category, _LEFTWARD] = 0 if leftward else IMPOSSIBLE
                here[category, _INNER] = 0 if inner else IMPOSSIBLE
            for kind in range(_KINDS):
                here[0, kind] = 0
