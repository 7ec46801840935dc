"""Frames from Penn trees, with function tags and traces and without."""

import gzip

import pytest

from lexdb.errors import InputError
from lexdb.grammar.trees import EMPTY, Tree, parse_tree
from lexdb.readers import reading as r
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees.penn import load_penn, load_trees
from lexdb.readers.trees.reader import check_trees, read_trees
from lexdb.readers.trees.rules import read_frames
from tests.frames.sentences import check_sound, frames, slots


def we(predicate):
    return f"(S (NP-SBJ-1 (PRP We)) (VP {predicate}))"


def relative(opener, subject, predicate):
    return f"(NP (NP (NNS books)) (SBAR (WHNP-2 {opener}) (S (NP-SBJ {subject}) (VP {predicate}))))"


GAP, TRACE, UNSAID = "(NP (-NONE- *T*-2))", "(NP (-NONE- *-1))", "(-NONE- 0)"
TO_GO = "(VP (TO to) (VP (VB go)))"

#: These give the same frames when their function tags and traces are taken out.
ROBUST = {
    "( (S (NP (PRP We)) (VP (VBD won))) (. .) )": "win intrans",
    f"(VP (VBN sold) {TRACE})": "sell np passive",
    we("(VBD gave) (NP (PRP him)) (NP (DT a) (NN pen))"): "give np_np",
    we("(VBD gave) (NP (PRP it)) (PP-DTV (TO to) (NP (PRP him)))"): "give np_pp to",
    we("(VBD looked) (PRT (RP up)) (NP (DT the) (NN word))"): "look np_prt up",
    we(f"(VBD were) (VP (VBN seen) {TRACE} (PP (IN by) (NP-LGS (NNP Kim))))"): "see np passive",
    we(f"(VBD were) (VP (VBN laughed) (PP-CLR (IN at) {TRACE}))"): "laugh pp at passive",
    we(f"(VBP hope) (S (NP-SBJ (-NONE- *-1)) {TO_GO})"): "hope inf; go intrans",
    we(f"(VBP want) (S (NP-SBJ (PRP him)) {TO_GO})"): "want np_inf; go intrans",
    we(f"(VBP are) (VP (VBN told) (S (NP-SBJ (-NONE- *-1)) {TO_GO}))"): "tell np_inf passive; go intrans",
    we("(VBD let) (S (NP-SBJ (PRP him)) (VP (VB go)))"): "let np_bare; go intrans",
    we("(VBD found) (S (NP-SBJ (PRP it)) (ADJP-PRD (JJ hard)))"): "find np_pred",
    we("(VBD became) (NP-PRD (NNS kings))"): "become pred",
    we("(VBP are) (NP-PRD (NNS kings))"): "",
    we(f"(VBP think) (SBAR {UNSAID} (S (NP-SBJ (PRP it)) (VP (VBZ works))))"): "think that; work intrans",
    we("(VBP wonder) (SBAR (IN if) (S (NP-SBJ (PRP it)) (VP (VBZ works))))"): "wonder wh; work intrans",
    we("(VBD ran) (SBAR-TMP (IN as) (S (NP-SBJ (PRP it)) (VP (VBD fell))))"): "run intrans; fall intrans",
    we("(VBP buy) (CC and) (VBP sell) (NP (NNS shares))"): "buy np; sell np",
    we("(VP (VBD came)) (CC and) (VP (VBD saw) (NP (PRP it)))"): "come intrans; see np",
    relative("(WDT which)", "(PRP I)", f"(VBD read) {GAP}"): "read np",
    relative(UNSAID, "(PRP I)", f"(VBD read) {GAP}"): "read np",
    relative("(WDT which)", "(-NONE- *T*-2)", "(VBD fell)"): "fall intrans",
    relative("(WDT that)", "(PRP I)", f"(VBD asked) (PP-CLR (IN for) {GAP})"): "ask pp for",
    f"(SBARQ (WHNP-2 (WP What)) (SQ (VBD did) (NP-SBJ (PRP you)) (VP (VB buy) {GAP})))": "buy np",
    "(S (`` ``) (S-TPC-2 (NP-SBJ (PRP It)) (VP (VBZ hurts))) (, ,) ('' '') (NP-SBJ (PRP he))"
    " (VP (VBD said) (S (-NONE- *T*-2))))": "hurt intrans; say quote",
}
ANNOTATED = {
    we("(VBD left) (NP-TMP (JJ last) (NN week))"): "leave intrans",
    we(f"(VBD stopped) (S-PRP (NP-SBJ (-NONE- *-1)) {TO_GO})"): "stop intrans; go intrans",
    relative(UNSAID, "(PRP I)", "(VBD said) (SBAR (S (NP-SBJ (-NONE- *T*-2)) (VP (VBD fell))))"): (
        "say that; fall intrans"
    ),
    "(NP (NP (NNS genes)) (SBAR (WHNP-1 (WDT which)) (S (NP-SBJ-1 (-NONE- *T*))"
    " (VP (VBP encode) (NP (PRP it))))))": "encode np",
    "(S (EDITED (S-UNF (NP-SBJ (PRP I)) (VP (VBD took)))) (NP-SBJ (PRP I)) (VP (VBD left)))": "leave intrans",
    "(S (NP-SBJ (PRP I)) (PRN (S (NP-SBJ (PRP you)) (VP (VBP know)))) (VP (VBD left)))": "leave intrans",
    "(S (NP-SBJ (PRP I)) (VP-UNF (VBD bought)))": "",
}


def bare(node, children):
    is_empty = node.label == EMPTY or not (node.word or children)
    return [] if is_empty else [Tree(node.category, children, node.word)]


@pytest.mark.parametrize(("tree", "expected"), (ROBUST | ANNOTATED).items())
def test_frames(tree, expected):
    assert frames(read_trees(tree.encode(), "penn")) == expected


@pytest.mark.parametrize(("tree", "expected"), ROBUST.items())
def test_frames_of_a_parsers_tree(tree, expected):
    assert frames(read_frames(load_trees(parse_tree(tree).rebuild(bare)))) == expected


def test_a_trace_fills_its_slot_with_the_antecedent():
    tree = relative(UNSAID, "(NNS girls)", f"(VBD gave) {GAP} (PP (TO to) (NP (NNS boys)))")
    assert slots(read_trees(tree.encode(), "penn")) == ("girl", "book", "", "boy")


def test_a_whole_dependency_tree():
    parsed = load_penn(b"(S (NP-SBJ (DT The) (NN tea)) (VP (MD may) (VP (VB be) (ADJP-PRD (JJ hot)))) (. .))")
    assert parsed.tokens[:, p.HEAD].tolist() == [1, 4, 4, 4, p.NO_HEAD, 4]
    relations = [p.RELATIONS[relation] for relation in parsed.tokens[:, p.RELATION]]
    assert relations == ["det", "nsubj", "aux", "cop", "root", "punct"]


def test_the_text_is_spaced_as_in_print_and_keeps_its_lines():
    chunk = (
        b"( (CODE <LU_ANNOTATE>) )\n"
        b"(S (NP (PRP I))\r(VP (VBP RSQUOm) (NP (-LRB- -LRB-) (SYM \\) (-RRB- -RRB-))))"
        b'\n(S (" ") (VP (VB Go)) (. !) (" "))\n'
    )
    assert load_penn(chunk).text == b'\nI\'m (\\)\n\n"Go!"\n'


@pytest.mark.parametrize("read", [read_trees, check_trees])
def test_a_cut_off_tree_is_named_by_its_line(read):
    with pytest.raises(InputError, match=r"^line 8: the tree that starts here is cut off"):
        read(b"(S (VP (VB go)))\n(S (VP (VB go)\n", "penn", 7)


@pytest.mark.parametrize("tree", ["(TOP)", "(TOP (-NONE- *))", "(TOP (NN a) (NN b))"])
def test_trees_without_verbs(tree):
    assert frames(read_trees(tree.encode(), "penn")) == ""


@pytest.mark.parametrize("child", ["(NP (NN a))", "(IN of)", "(NN a) (CC and)", '(" ")'])
@pytest.mark.parametrize("parent", ["S", "PP"])
def test_a_wide_tree(parent, child):
    tree = f"({parent} {child * 10_000} (VP (VBD fell)))"
    assert len(read_trees(tree.encode(), "penn").uses) == 1


def test_a_deep_tree():
    tree = "(S (VP (VB try) " * 1500 + "(NP (PRP it))" + "))" * 1500
    assert len(read_trees(tree.encode(), "penn").uses) == 1500


@pytest.mark.parametrize("name", ["masc-dev", "craft-dev"])
def test_real_treebanks(data, name):
    parsed = load_penn(gzip.decompress((data / f"treebanks/penn/{name}.mrg.gz").read_bytes()))
    assert (parsed.tokens[:, p.HEAD] == p.NO_HEAD).sum() == len(parsed.bounds) - 1
    reading = read_frames(parsed)
    check_sound(reading, parsed.text)
    assert 0.05 < reading.uses[:, r.VOICE].mean() < 0.5
