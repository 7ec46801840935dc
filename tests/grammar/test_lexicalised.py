"""The lexicalised model's distributions, its search, its guide, and steering by a lexicon."""

import math

import numpy as np
import pytest

import lexdb
from lexdb.cli.treebank import valencies
from lexdb.grammar import treebank
from lexdb.grammar.lexicalised import steps as s
from lexdb.grammar.lexicalised.estimates import applies, probability
from lexdb.grammar.lexicalised.guide import Guide
from lexdb.grammar.lexicalised.guide_training import example_of, gradients
from lexdb.grammar.lexicalised.labels import refine
from lexdb.grammar.lexicalised.model import Lexicalised
from lexdb.grammar.trees import parse_tree
from tests.grammar import toy

WHERE = "(SBAR (WHADVP (WRB where)) (S (NP (PRP it)) (VP (VBD slept))))"
DOG = "(NP (DT the) (NN dog))"


def sentence(verb, complements):
    return parse_tree(f"(TOP (S (NP (PRP you)) (VP (VBD {verb}) {complements}) (. .)))")


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("fitted", [True, False])
def test_every_distribution_sums_to_one(lexicalised, fitted):
    grammar = lexicalised if fitted else Lexicalised.train(toy.treebank(), guide=lexicalised.guide)
    for step in grammar.steps(map(refine, toy.treebank(2, seed=2))):
        for kind in [k for k in range(len(s.DISTRIBUTIONS)) if applies(k, step)]:
            other, total, first = step.copy(), 0, s.NOTHING if kind == s.NEXT_CHILD else 0
            for outcome in range(first, first + grammar.sizes[kind]):
                other[s.PREDICTED[kind]] = outcome
                total += probability(grammar.estimates, kind, other)
            assert total == pytest.approx(1, abs=1e-5)


def test_em_never_lowers_the_held_out_likelihood(lexicalised):
    likelihoods = lexicalised.smoothed.likelihoods
    assert min(np.diff(likelihoods)) > 0
    held_out = toy.treebank(100, seed=1)
    assert sum(map(lexicalised.tree_log_probability, held_out)) == pytest.approx(likelihoods[-1], rel=1e-4)
    collins = Lexicalised.train(toy.treebank(), guide=lexicalised.guide)
    assert sum(map(collins.tree_log_probability, held_out)) < likelihoods[-1]


def test_a_sentences_probability_is_the_sum_over_its_trees(lexicalised):
    trees = sentence("saw", f"{DOG} {WHERE}"), sentence("saw", f"(NP {DOG} {WHERE})")
    parse = lexicalised.parse(trees[0].words())
    assert parse.tree in trees
    total = sum(math.exp(lexicalised.tree_log_probability(tree)) for tree in trees)
    assert parse.log_probability == pytest.approx(math.log(total), abs=1e-3)


def test_new_sentences_and_words_are_parsed(lexicalised):
    gold = toy.treebank(50, seed=3)
    assert (
        treebank.score(gold, [parse.tree for parse in treebank.parse(lexicalised, gold)]).summary()[0]["f"]
        > 90
    )
    tree = sentence("liked", "(NP (DT the) (NN walrus))")
    assert lexicalised.parse(tree.words()).tree == tree


def test_gold_tags_are_kept(lexicalised):
    tree = sentence("liked", "(NP (DT the) (NN red))")
    assert next(treebank.parse(lexicalised, tree, gold_tags=True)).tree == tree


def test_function_tags_make_parses_ingest_with_their_frames(lexicalised, tmp_path):
    trees = [sentence("saw", f"{DOG} {WHERE}"), sentence("saw", f"{DOG} {DOG.replace('NP', 'NP-TMP')}")]
    grammar = Lexicalised.train(trees, guide=lexicalised.guide)
    parses = [str(parse.tree) for parse in treebank.parse(grammar, trees, function_tags=True)]
    (tmp_path / "a.mrg").write_text("\n".join(parses))
    lexicon = lexdb.Lexicon(tmp_path / "a.db")
    lexicon.ingest([tmp_path / "a.mrg"])
    frames = lexicon.sql("SELECT frame FROM counts WHERE verb = 'see' ORDER BY frame")
    assert [row["frame"] for row in frames] == ["np", "np_wh"]


def test_the_guides_slopes_match_its_loss(lexicalised):
    names, chance = lexicalised.guide.names, np.random.default_rng(0)
    guide = Guide(names, {name: layer / 3 for name, layer in lexicalised.guide.layers.items()})
    numbers = ({name: number for number, name in enumerate(names[kind])} for kind in ("tags", "categories"))
    example = example_of(refine(sentence("saw", DOG)), *numbers)
    rows = guide.encode(example.words)[:, None]
    slopes, touched = gradients(guide, rows, [example], chance, dropout=0)

    def loss():
        tags, odds = (array.astype(float) for array in guide.rate(example.words))
        right = sum(odds[span] for span in example.spans) + tags[range(len(tags)), example.tags].sum()
        return np.logaddexp(0, odds).sum() - right

    for name, slope in slopes.items():
        before, size = loss(), np.linalg.norm(slope)
        guide.layers[name][touched if name == "vectors" else ...] += 0.001 * slope / size
        assert (loss() - before) / 0.001 == pytest.approx(size, rel=0.1), name
        guide.layers[name][touched if name == "vectors" else ...] -= 0.001 * slope / size


def test_learned_frames_steer_attachment(lexicalised, tmp_path):
    """The treebank has neither verb, so only the lexicon can tell them apart."""
    told, found = sentence("told", f"{DOG} {WHERE}"), sentence("found", f"(NP {DOG} {WHERE})")
    (tmp_path / "a.mrg").write_text(f"{told}\n{found}\n".replace("(S (NP", "(S (NP-SBJ") * 60)
    lexdb.Lexicon(tmp_path / "a.db").learn([tmp_path / "a.mrg"])
    pair, lexicon = [told, found], valencies(str(tmp_path / "a.db"))
    assert [parse.tree for parse in treebank.parse(lexicalised, pair, gold_tags=True)] != pair
    steered = treebank.parse(lexicalised, pair, gold_tags=True, lexicon=lexicon)
    assert [parse.tree for parse in steered] == pair
