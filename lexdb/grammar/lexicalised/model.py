"""The lexicalised grammar: training it, and parsing a sentence from coarse to fine."""

import copy
import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Self

import numpy as np

from lexdb.grammar.cky import IMPOSSIBLE
from lexdb.grammar.forest import read_tree
from lexdb.grammar.lexicalised.estimates import make_estimates, step_probabilities
from lexdb.grammar.lexicalised.guide import Guide
from lexdb.grammar.lexicalised.guide_training import train_guide
from lexdb.grammar.lexicalised.labels import Headed, coarse_rules, function_labels, mark_subjects, refine
from lexdb.grammar.lexicalised.pruning import Beam, Pruner
from lexdb.grammar.lexicalised.search import LEFT, NODE, Words, blank_items, search
from lexdb.grammar.lexicalised.smoothing import Smoothed, smooth
from lexdb.grammar.lexicalised.steering import Steerer
from lexdb.grammar.lexicalised.steps import FIELDS, steps_of, vocabulary_of, word_numbers
from lexdb.grammar.parsing import Grammar, Parse, Valencies
from lexdb.grammar.rules import Ints, Rules, symbol_of
from lexdb.grammar.trees import Tree
from lexdb.grammar.words import Emissions

#: Each is tried until one gives a parse.
_BEAMS = (Beam(-6.0, 5.0, 8.0), Beam(-10.0, 9.0, 8.0), Beam(-np.inf, np.inf, 6.0))
#: The weights of the guide's tags and spans beside the model's log probability, and a bonus for each bracket.
_TAG_WEIGHT, _SPAN_WEIGHT, _BRACKET_BONUS = 0.7, 0.8, 1.2
#: In the coarse pass, no tag scores further than this under a word's best.
_UNSEEN_TAG = 8.0
#: A sentence gets the last beam only if it has at most this many words.
_UNPRUNED_WORDS = 50

_log = logging.getLogger("lexdb")


class Lexicalised(Grammar):
    model = "lexicalised"

    def __init__(self, rules: Rules, emissions: Emissions, guide: Guide, vocabulary: list[str]) -> None:
        self.rules, self.emissions, self.guide = rules, emissions, guide
        self.vocabulary = {word: number for number, word in enumerate(vocabulary)}
        self.pruner = Pruner(rules, guide.categories)
        self.steerer, self._labels = Steerer(rules), rules.labels
        tags, labels = len(rules.tags), rules.tables.whole
        self.sizes = np.array([labels + 1, tags, len(vocabulary), labels], np.int32)
        self._guide_tags = np.array([guide.tags.index(tag) for tag in rules.labels[:tags]])

    @classmethod
    def train(cls, trees: Iterable[Tree], held_out: Iterable[Tree] = (), guide: Guide | None = None) -> Self:
        """All the trees have words. A `guide` from the same trees spares training one."""
        refined, tuning = list(map(refine, trees)), list(map(refine, held_out))
        rules = Rules.counted(Counter(chain.from_iterable(map(coarse_rules, refined))))
        emissions = Emissions.counted(refined, rules.tags)
        grammar = cls(rules, emissions, guide or train_guide(refined), vocabulary_of(refined))
        steps = grammar.steps(tree for tree in tuning if grammar.knows_labels(tree))
        grammar._adopt(smooth(grammar.steps(refined), steps, grammar.sizes))
        if likelihoods := grammar.smoothed.likelihoods:
            _log.info(
                "EM took the held-out log likelihood from %.0f to %.0f.", likelihoods[0], likelihoods[-1]
            )
        return grammar

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        rules = Rules.from_data(data)
        grammar = cls(rules, Emissions.from_data(data, rules.tags), Guide.from_data(data), data["vocabulary"])
        keys, values = data["keys"].astype(np.int64, casting="equiv"), data["values"].astype(np.float32)
        grammar._adopt(Smoothed(keys.reshape(-1), values.reshape(-1), data["likelihoods"]))
        return grammar

    def data(self) -> dict[str, Any]:
        parts = self.rules.data() | self.emissions.data() | self.guide.data() | self.smoothed._asdict()
        return {"model": self.model, "vocabulary": list(self.vocabulary), **parts}

    def describe(self) -> str:
        return f"{len(self.vocabulary):,} words, {len(self.smoothed.keys):,} estimates"

    def adapted(self, lexicon: Valencies | None = None, function_tags: bool = False) -> Self:
        grammar = copy.copy(self)
        grammar.steerer = Steerer(self.rules, lexicon)
        grammar._labels = function_labels(self.rules) if function_tags else self.rules.labels
        return grammar

    def derive(self, words: list[str], tags: Sequence[str] | None) -> Parse | None:
        """The log probability is the sentence's: the sum over the trees that survive pruning."""
        guessed, odds = self.guide.rate(words)
        rated = (
            guessed.take(self._guide_tags, axis=1).astype(float) if tags is None else self.rules.given(tags)
        )
        priors = self.emissions.scores(words)
        priors = np.maximum(priors, priors.max(axis=1, keepdims=True) - _UNSEEN_TAG)
        read = Words(np.array(word_numbers(words, self.vocabulary), np.int32), _TAG_WEIGHT * rated, priors)
        span_votes, best = _SPAN_WEIGHT * odds + _BRACKET_BONUS, rated.max(axis=1, keepdims=True)
        for beam in _BEAMS if len(words) <= _UNPRUNED_WORDS else _BEAMS[:-1]:
            scores = np.where(rated >= best - beam.tags, read.votes + priors, IMPOSSIBLE)
            forest, votes = self.pruner.prune(scores, odds, span_votes, beam)
            if len(forest.nodes):
                break
        else:
            return None
        items, steering = blank_items(len(forest.nodes)), self.steerer.steering(words, rated)
        root, log_p = search(self.estimates, self.pruner.labels, forest, votes, read, steering, items)
        rows = items.rows[: items.bounds[0, 1]]
        tree = read_tree(self._labels, forest.nodes[rows[:, NODE]], rows[:, LEFT:], root, words)
        if self._labels is not self.rules.labels:
            mark_subjects(tree)
        return Parse(tree, log_p)

    def tree_log_probability(self, tree: Tree) -> float:
        """Of the tree with its words; minus infinity if it has a label that was never seen."""
        refined = refine(tree)
        if not self.knows_labels(refined):
            return IMPOSSIBLE
        steps = self.steps([refined])
        step_probabilities(self.estimates, steps, chances := np.empty(len(steps)))
        return float(np.log(chances).sum())

    def knows_labels(self, tree: Headed) -> bool:
        return all(symbol_of(node) in self.rules.numbers for node in tree.nodes())

    def steps(self, trees: Iterable[Headed]) -> Ints:
        known = self.rules.numbers, self.pruner.labels.categories.tolist(), self.vocabulary
        fields = chain.from_iterable(step for tree in trees for step in steps_of(tree, *known))
        return np.fromiter(fields, np.int32).reshape(-1, FIELDS)

    def _adopt(self, smoothed: Smoothed) -> None:
        self.smoothed, self.estimates = smoothed, make_estimates(smoothed.keys, smoothed.values, self.sizes)
