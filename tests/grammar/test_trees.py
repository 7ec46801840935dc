"""The tree reader, the transforms, head finding and drawing."""

import contextlib
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexdb.errors import InputError
from lexdb.grammar.drawing import svg, text_art
from lexdb.grammar.heads import head_position
from lexdb.grammar.inputs import trees_in
from lexdb.grammar.transforms import annotate_parents, binarise, mark_heads, normalise, restore
from lexdb.grammar.trees import MAX_DEPTH, MAX_TREE_CHARACTERS, parse_tree, read_trees
from tests.grammar import toy

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)
WON = "( (S (NP (PRP We)) (VP (VBD won))) (. .) )"


def test_an_unlabelled_root_is_one_tree():
    assert parse_tree(WON).words() == ["We", "won", "."]


def test_traces_stay_until_the_tree_is_normalised():
    tree = parse_tree("(S (NP-SBJ-1 (PRP It)) (VP=2 (VBN sold) (NP (-NONE- *-1))))")
    assert (tree.children[0].functions, tree.children[0].index, tree.leaves()[-1].index) == ({"SBJ"}, 1, 1)
    assert str(normalise(tree)) == "(TOP (S (NP (PRP It)) (VP (VBN sold))))"


def test_markup_is_not_text_and_odd_tags_read():
    tree = parse_tree('( (CODE <LU_ANNOTATE>) (S (SYM \\) (" ") (VBP RSQUOm) (EDITED (NP-UNF (DT th-)))))')
    assert tree.words() == ["\\", '"', "RSQUOm", "th-"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{WON}\n(S (VP (VB go)", "line 2: the tree that starts here is cut off"),
        (f"( (S (VP (VB go)\n{WON}", "line 1: .* another starts on line 2"),
        (f"{WON})", "line 1: a closing bracket has no opening one"),
        ("\n\nJust words.", "line 3: 'Just' is not in a"),
        (toy.deep(MAX_DEPTH + 1), "10,000 brackets deep"),
        ("(S " + "(NN a)" * (MAX_TREE_CHARACTERS // 6 + 1) + ")", "2,000,000 characters"),
    ],
    ids=["cut", "cut before another", "extra bracket", "text", "deep", "long"],
)
def test_a_bad_tree_is_refused_with_its_file_and_line(tmp_path, text, message):
    (tmp_path / "bad.mrg").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.mrg, .*{message}"):
        list(trees_in(tmp_path / "bad.mrg"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "a.mrg").write_text(f"{WON}\n\n{WON}".replace(" (VP", "\n (VP"), encoding, newline="\r\n")
    assert list(trees_in(tmp_path)) == [parse_tree(WON)] * 2


@seeded
@given(st.lists(toy.trees(), max_size=3), st.sampled_from([" ", "\n", "\r\n\t"]), st.integers(1, 40))
def test_trees_read_back_however_they_are_laid_out_and_cut(trees, space, size):
    text = space.join(map(str, trees)).replace(" ", space)
    found = list(read_trees(text[start : start + size] for start in range(0, len(text), size)))
    assert [one.tree for one in found] == trees == [parse_tree(text[one.start : one.end]) for one in found]
    assert [one.line for one in found] == [text.count("\n", 0, one.start) + 1 for one in found]


@seeded
@given(
    st.lists(st.sampled_from(["(", "(", ")", ")", " ", "\n", "S", "a b", "-NONE- ", "#", "TOP", "\ufeff"]))
)
def test_any_text_gives_trees_that_read_back_or_a_clear_error(pieces):
    with contextlib.suppress(InputError):
        for found in read_trees(pieces):
            assert [again.tree for again in read_trees(str(found.tree))] == [found.tree]


def assert_round_trips(tree):
    for markov in (None, 0, 2):
        binary = binarise(annotate_parents(mark_heads(tree), tags=True), markov)
        assert all(len(node.children) <= 2 for node in binary.nodes())
        assert restore(binary) == tree
    assert restore(parse_tree(str(annotate_parents(binarise(tree))))) == tree


@seeded
@given(toy.trees())
def test_transforms_round_trip(tree):
    assert_round_trips(tree)


def test_a_tree_at_the_depth_limit_round_trips():
    assert_round_trips(parse_tree(toy.deep(MAX_DEPTH)))


@pytest.mark.parametrize("name", ["masc-dev", "craft-dev"])
def test_published_trees_round_trip(data, name):
    trees = list(trees_in(data / f"treebanks/penn/{name}.mrg.gz"))
    assert len(trees) > 2000
    assert all(restore(binarise(annotate_parents(tree), 1)) == tree for tree in trees)


def test_annotation_and_markovisation_by_hand():
    tree = parse_tree("(S (NP (DT a) (JJ b) (JJ c) (NN d)))")
    expected = "(S (NP↑S (…NP↑S·JJ (…NP↑S·JJ (DT a) (JJ b)) (JJ c)) (NN d)))"
    assert str(binarise(annotate_parents(tree), 1)) == expected


@pytest.mark.parametrize(
    ("phrase", "children", "head"),
    [
        ("S", "NP VP .", 1),
        ("NP", "DT NN NN", 2),
        ("NP", "NP PP", 0),
        ("SBAR", "WHNP S", 0),
        ("X", "-NONE- , NN", 2),
    ],
)
def test_heads(phrase, children, head):
    assert head_position(phrase, tuple(children.split())) == head


def test_text_art():
    art = text_art(parse_tree("(S (NP (PRP We)) (VBD won))"))
    assert art.splitlines() == ["   S", " ┌─┴──┐", "NP    │", " │    │", "PRP  VBD", " │    │", "We   won"]


@seeded
@given(toy.trees())
def test_pictures_show_every_word_as_text(tree):
    assert text_art(tree).splitlines()[-1].split() == tree.words()
    assert [node.text for node in ElementTree.fromstring(svg(tree)) if node.get("font-style")] == tree.words()
