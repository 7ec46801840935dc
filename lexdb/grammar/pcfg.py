"""The treebank PCFG, plain or with parent annotation, and its exact best parses."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from lexdb.grammar.cky import IMPOSSIBLE, Votes, cell_of, fill_chart
from lexdb.grammar.forest import FIRST, LAST, TIES, Layout, read_forest, read_tree
from lexdb.grammar.parsing import Grammar, Parse
from lexdb.grammar.rules import NONE, Floats, Rule, Rules, rules_of
from lexdb.grammar.transforms import annotate_parents, binarise, normalise
from lexdb.grammar.trees import Tree
from lexdb.grammar.words import Emissions

#: In nats: the most that an annotation of a given tag loses for not suiting its word.
_UNSEEN_ANNOTATION = 6.0


def transformed(tree: Tree, model: str) -> Tree:
    """A tree as the model sees it, before binarisation."""
    return annotate_parents(normalise(tree), tags=True) if model == "parent" else normalise(tree)


class Pcfg(Grammar):
    def __init__(self, model: str, markov: int | None, rules: Rules, emissions: Emissions) -> None:
        self.model, self.markov, self.rules, self.emissions = model, markov, rules, emissions
        order = np.arange(len(rules.symbols), dtype=np.int32)
        self._zeros = np.zeros_like(order)
        self._layout = Layout(order, order, self._zeros)

    @classmethod
    def train(cls, trees: Iterable[Tree], model: str, markov: int | None = None) -> Self:
        """`trees` have words."""
        counts: Counter[Rule] = Counter()

        def counted(tree: Tree) -> Tree:
            tree = transformed(tree, model)
            counts.update(rules_of(binarise(tree, markov)))
            return Tree("", tree.leaves())

        tagged = list(map(counted, trees))
        rules = Rules.counted(counts)
        return cls(model, markov, rules, Emissions.counted(tagged, rules.tags))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        rules = Rules.from_data(data)
        return cls(data["model"], data["markov"], rules, Emissions.from_data(data, rules.tags))

    def data(self) -> dict[str, Any]:
        return {"model": self.model, "markov": self.markov, **self.rules.data(), **self.emissions.data()}

    def describe(self) -> str:
        return f"{len(self.rules.counts):,} binarised rules"

    def derive(self, words: list[str], tags: Sequence[str] | None) -> Parse | None:
        """The log probability is the best tree's. With `tags`, they are its terminals."""
        scores = self.emissions.scores(words) if tags is None else self._given(words, tags)
        votes = Votes(self._zeros, np.zeros((cell_of(0, len(words) + 1), 1), np.float32))
        tables = self.rules.tables
        chart = fill_chart(tables, scores, votes)
        nodes, edges = read_forest(tables, self._layout, chart, votes, len(words), TIES, sys.maxsize)
        if not len(nodes):
            return None
        links = np.full((len(nodes), 2), NONE, np.int32)
        phrases = nodes[:, FIRST] < nodes[:, LAST]
        links[phrases] = edges[nodes[phrases, FIRST]]
        tree = read_tree(self.rules.labels, nodes, links, 0, words)
        log_p = float(chart.whole[0, tables.top, len(words)])
        return Parse(tree, log_p if tags is None or self.markov is None else self.tree_log_probability(tree))

    def _given(self, words: list[str], tags: Sequence[str]) -> Floats:
        """Whole rules see only the tags. Otherwise a word also chooses among its tag's annotations."""
        given = self.rules.given(tags)
        if self.markov is None:
            return given
        scores = self.emissions.scores(words)
        best = (scores + given).max(axis=1, keepdims=True)
        return given + np.maximum(scores - np.where(best > IMPOSSIBLE, best, 0), -_UNSEEN_ANNOTATION)

    def tree_log_probability(self, tree: Tree) -> float:
        """With tags as terminals; minus infinity if the tree needs a rule that was never seen."""
        rules = rules_of(binarise(transformed(tree, self.model), self.markov))
        return sum(self._log_probabilities.get(rule, IMPOSSIBLE) for rule in rules)

    @cached_property
    def _log_probabilities(self) -> dict[Rule, float]:
        return self.rules.log_probabilities()
