"""The PCFGs against exhaustive enumeration."""

import math
import random
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from lexdb.grammar import treebank
from lexdb.grammar.parsing import TOO_LONG, UNDERIVABLE
from lexdb.grammar.pcfg import transformed
from lexdb.grammar.transforms import plain_label
from lexdb.grammar.trees import Tree, parse_tree
from tests.grammar import toy


def random_tree(chance, depth=3):
    if depth == 0 or (depth < 3 and chance.random() < 0.4):
        return Tree(chance.choice("xy"), None, "w")
    return Tree(
        chance.choice("AB"), [random_tree(chance, depth - 1) for _ in range(chance.choice([1, 2, 2, 3, 4]))]
    )


def every_derivation(rules, symbol, tags, above=()):
    """The probability of each tree over `tags`, from the counted rules, without unary cycles."""
    if symbol[0].islower():
        return [1.0] * (tags == (plain_label(symbol),))
    total, found = sum(count for rule, count in rules.items() if rule[0] == symbol), []
    for (parent, *children), count in rules.items():
        if parent == symbol and symbol not in above:
            for cuts in combinations(range(1, len(tags)), len(children) - 1):
                pieces = zip(children, pairwise((0, *cuts, len(tags))), strict=True)
                chain = () if cuts else (*above, symbol)
                ways = [every_derivation(rules, child, tags[a:b], chain) for child, (a, b) in pieces]
                found += [count / total * math.prod(way) for way in product(*ways)]
    return found


@pytest.mark.parametrize("model", ["pcfg", "parent"])
@pytest.mark.parametrize("seed", range(6))
def test_cky_agrees_with_enumeration(model, seed):
    chance = random.Random(seed)
    trees = [random_tree(chance) for _ in range(4)]
    phrases = [node for tree in trees for node in transformed(tree, model).nodes() if node.children]
    rules = Counter((node.label, *(child.label for child in node.children)) for node in phrases)
    grammar = treebank.train(trees, model, markov="all")
    for tags in (tags for length in range(1, 5) for tags in product("xy", repeat=length)):
        parse = grammar.parse(["w"] * len(tags), tags)
        best = max(every_derivation(rules, "TOP", tags), default=0)
        assert math.exp(parse.log_probability) == pytest.approx(best, rel=1e-9, abs=0)
        assert tuple(leaf.label for leaf in parse.tree.leaves()) == tags
        if best:
            assert grammar.tree_log_probability(parse.tree) == pytest.approx(math.log(best))


def test_parent_annotation_tells_subjects_from_objects():
    tree = parse_tree("(S (NP (PRP I)) (VP (VB eat) (NP (NN rice))))")
    plain, parent = (treebank.train(tree, model) for model in ("pcfg", "parent"))
    assert (plain.tree_log_probability(tree), parent.tree_log_probability(tree)) == (math.log(1 / 4), 0)


def test_markov_rules_derive_longer_phrases_than_were_seen():
    tree, tags = parse_tree("(NP (JJ a) (JJ a) (JJ a) (NN b))"), ["JJ"] * 5 + ["NN"]
    assert treebank.train(tree, "pcfg").parse(tags, tags).failure == UNDERIVABLE
    assert len(treebank.train(tree, "pcfg", markov=1).parse(tags, tags).tree.children[0].children) == 6


def test_words_sum_to_one_under_each_tag_and_unseen_ones_go_by_their_shape():
    trees = [f"(S (NNP {name}) (VBD {verb}))" for name, verb in [("Ann", "jumped"), ("Bo", "walked")]]
    grammar = treebank.train(map(parse_tree, trees), "pcfg")
    assert np.exp(grammar.emissions.log_p).sum(axis=0) == pytest.approx(1)
    assert str(grammar.parse(["Cid", "hopped"]).tree) == "(TOP (S (NNP Cid) (VBD hopped)))"


def test_failures_are_flat_reported_and_scored_as_misses(caplog):
    gold = [parse_tree("(S (VBD saw) (DT the))"), parse_tree(f"(S {'(NN dog) ' * 121})")]
    parses = list(treebank.parse(treebank.train(toy.treebank(), "pcfg"), gold, gold_tags=True))
    assert [parse.failure for parse in parses] == [UNDERIVABLE, TOO_LONG]
    assert "Flat trees: 2 (1 over 120 words, 1 underivable)" in caplog.text
    row = treebank.score(gold, [parse.tree for parse in parses]).summary()[0]
    assert (row["sentences"], row["flat"], row["recall"]) == (2, 2, 0)


def test_a_parse_exactly_at_the_margin_is_whole(monkeypatch):
    """Sums in another order round differently, which must not leave a phrase without children."""
    chance = random.Random(1)
    trees = [random_tree(chance) for _ in range(60)]
    grammar = treebank.train(trees, "pcfg")
    monkeypatch.setattr("lexdb.grammar.pcfg.TIES", 0.0)
    for tree in trees:
        tags = [token.label for token in tree.tokens()]
        assert [token.label for token in grammar.parse(tree.words(), tags).tree.tokens()] == tags
