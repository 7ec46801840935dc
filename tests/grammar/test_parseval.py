"""PARSEVAL against figures worked by hand, and against evalb's own sample."""

import random

import pytest

from lexdb.errors import InputError
from lexdb.grammar import treebank
from lexdb.grammar.trees import Tree, parse_tree
from tests.commands import run
from tests.grammar import toy

TREE = "(S (NP (PRP We)) (VP (VBD gave) (PRT (RP up))) (. .))"


def scores(gold, test, **options):
    return treebank.score(map(parse_tree, gold), map(parse_tree, test), **options)


@pytest.mark.parametrize(
    "test",
    [
        f"(ROOT {TREE})",
        f"( {TREE} (CODE <end>))",
        "(S (NP-SBJ=1 (PRP We)) (VP (VBD gave) (NP (-NONE- *)) (ADVP (RP up) (NN .))))",
    ],
)
def test_what_does_not_count(test):
    row = scores([f"(TOP {TREE})"], [test]).summary()[0]
    assert (row["f"], row["exact"], row["tag_accuracy"]) == (100, 100, 100)


def test_counts_are_pooled_before_dividing():
    gold, test = "(S (A (X a) (X b)) (B (X c)))", "(S (X a) (C (X b) (Y c)) )"
    assert scores(["(S (X a))", gold], ["(S (X a))", "(S (C (X a) (X b)) (D (X c)))"]).summary()[0]["f"] == 50
    result = scores([gold], [test])
    row = result.summary()[0]
    assert (row["precision"], row["f"], row["crossing"], row["no_crossing"]) == (50, 40, 1, 0)
    assert row["tag_accuracy"] == pytest.approx(200 / 3)
    assert {row["label"]: row["f"] for row in result.per_label()} == {"S": 100, "A": 0, "B": 0, "C": 0}


def test_brackets_are_a_multiset_and_labels_can_be_ignored():
    row = scores(["(A (A (B (X a))))"], ["(A (C (X a)))"]).summary()[0]
    assert (row["f"], row["unlabelled_f"]) == (40, 80)


def test_the_cut_off_counts_punctuation_but_no_empty_nodes():
    trees = [f"(S {'(X a) ' * size} (. .) (-NONE- *))" for size in (39, 40)]
    assert [row["sentences"] for row in scores(trees, trees).summary()] == [2, 1]


def test_a_deep_tree_matches_itself():
    assert scores([toy.deep(1500)], [toy.deep(1500)]).summary()[0]["f"] == 100


def test_crossing_agrees_with_its_definition():
    chance = random.Random(0)

    def split(size):
        cut = chance.randrange(size)
        return Tree("A", [split(cut), split(size - cut)] if cut else [Tree("X", None, "a")] * size)

    for _ in range(100):
        gold, test = split(12), split(12)
        wanted, found = ([span for node, *span in tree.spans() if node.children] for tree in (gold, test))
        crossing = sum(any(a < c < b < d or c < a < d < b for c, d in wanted) for a, b in found)
        assert treebank.score(gold, test).summary()[0]["crossing"] == crossing


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ([TREE, TREE.replace("We", "I")], "sentence 2: word 1 is 'We' in the gold tree and 'I'"),
        ([TREE, "(S (PRP We))"], "sentence 2: the gold tree has 4 words and the test tree 1"),
        ([TREE, "(TOP)"], "sentence 2: the gold tree has 4 words and the test tree 0"),
        ([TREE], "sentence 2 has no test tree"),
        ([TREE] * 3, "sentence 3 has no gold tree"),
    ],
)
def test_differing_treebanks_are_an_error(test, message):
    with pytest.raises(InputError, match=message):
        scores([TREE, TREE], test)


def test_parameter_files(tmp_path):
    gold, test, prm = (tmp_path / name for name in ("gold", "test", "a.prm"))
    gold.write_text("(S (X a) (. .))\n" * 3)
    test.write_text("(T (X A) (. .))\n\n(S (X a) (X .))\n")
    prm.write_text("# unlabelled\nLABELED 0\nDELETE_LABEL .\nEQ_WORD a A\nMAX_ERROR 1\n")
    row = treebank.score(gold, test, prm=prm).summary()[0]
    assert (row["f"], row["sentences"], row["skipped"], row["errors"]) == (100, 1, 1, 1)
    prm.write_text("MAX_ERROR 0\n")
    with pytest.raises(InputError, match=r"sentence 1: .*MAX_ERROR"):
        treebank.score(gold, test, prm=prm)
    prm.write_text("\nCUTOFF_LEN forty\n")
    with pytest.raises(InputError, match=r"a\.prm, line 2"):
        treebank.score(gold, test, prm=prm)


def test_evalbs_sample_is_reproduced(data):
    gold, test, prm, report = (data / f"evalb/sample.{kind}" for kind in ("gld", "tst", "prm", "rsl"))
    assert run("treebank", "score", gold, test, "--prm", prm).stdout == report.read_text()
