"""Frames from dependency trees."""

from dataclasses import replace

import pytest

from lexdb.frames import FRAMES
from lexdb.readers import cues
from lexdb.readers import reading as r
from lexdb.readers.trees.conllu import load_conllu
from lexdb.readers.trees.parsed import MARGIN
from lexdb.readers.trees.reader import read_trees
from lexdb.readers.trees.rules import read_frames
from tests.frames.sentences import conllu, frames, slots

SHE = "She/PRP/2/nsubj "
PLAIN = {
    SHE + "arrived/VBD/0/root": "arrive intrans",
    SHE + "greeted/VBD/0/root them/PRP/2/obj": "greet np",
    SHE + "told/VBD/0/root him/PRP/2/iobj stories/NNS/2/obj": "tell np_np",
    SHE + "relies/VBZ/0/root on/IN/4/case us/PRP/2/obl": "rely pp on",
    SHE + "gave/VBD/0/root it/PRP/2/obj to/IN/5/case him/PRP/2/obl": "give np_pp to",
    SHE + "gave/VBD/0/root up/RP/2/compound:prt": "give prt up",
    SHE + "looked/VBD/0/root it/PRP/2/obj up/RP/2/compound:prt": "look np_prt up",
    SHE + "hopes/VBZ/0/root it/PRP/5/nsubj is/VBZ/5/cop true/JJ/2/ccomp": "hope that",
    SHE + "told/VBD/0/root him/PRP/2/iobj it/PRP/5/nsubj hurt/VBD/2/ccomp": "tell np_that; hurt intrans",
    SHE + "knows/VBZ/0/root what/WP/5/obj to/TO/5/mark buy/VB/2/ccomp": "know wh; buy np",
    SHE + "asked/VBD/0/root me/PRP/2/iobj if/IN/6/mark it/PRP/6/nsubj hurt/VBD/2/ccomp": (
        "ask np_wh; hurt intrans"
    ),
    SHE + "hopes/VBZ/0/root to/TO/4/mark win/VB/2/xcomp": "hope inf; win intrans",
    SHE + "wants/VBZ/0/root him/PRP/2/obj to/TO/5/mark win/VB/2/xcomp": "want np_inf; win intrans",
    SHE + "let/VBD/0/root him/PRP/2/obj go/VB/2/xcomp": "let np_bare; go intrans",
    SHE + "enjoys/VBZ/0/root singing/VBG/2/xcomp": "enjoy ing; sing intrans",
    SHE + "caught/VBD/0/root him/PRP/2/obj cheating/VBG/2/xcomp": "catch np_ing; cheat intrans",
    SHE + "seems/VBZ/0/root tired/JJ/2/xcomp": "seem pred",
    SHE + "found/VBD/0/root it/PRP/2/obj hard/JJ/2/xcomp": "find np_pred",
    "``/``/2/punct No/UH/6/ccomp ,/,/2/punct ''/''/2/punct she/PRP/6/nsubj said/VBD/0/root": "say quote",
}
WAS = "It/PRP/3/nsubj:pass was/VBD/3/aux:pass "
BOOK = "books/NNS/0/root I/PRP/3/nsubj "
MOVED = {
    WAS + "sold/VBN/0/root by/IN/5/case Kim/NNP/3/obl:agent": "sell np passive",
    WAS + "sold/VBN/0/root to/IN/5/case Kim/NNP/3/obl": "sell np_pp to passive",
    WAS + "given/VBN/0/root water/NN/3/obj": "give np_np passive",
    WAS + "laughed/VBN/0/root at/IN/3/obl": "laugh pp at passive",
    WAS + "said/VBN/0/root that/IN/6/mark he/PRP/6/nsubj won/VBD/3/ccomp": "say that passive; win intrans",
    WAS + "bought/VBN/0/root and/CC/5/cc sold/VBN/3/conj": "buy np passive; sell np passive",
    "It/PRP/3/nsubj has/VBZ/3/aux melted/VBN/0/root": "melt intrans",
    "cars/NNS/0/root made/VBN/1/acl in/IN/4/case Cork/NNP/2/obl": "make np_pp in passive",
    BOOK + "read/VBD/1/acl:relcl": "read np",
    BOOK + "asked/VBD/1/acl:relcl for/IN/3/obl": "ask pp for",
    BOOK + "gave/VBD/1/acl:relcl him/PRP/3/iobj": "give np_np",
    BOOK + "want/VBP/1/acl:relcl to/TO/5/mark read/VB/3/xcomp": "want inf; read np",
    "days/NNS/0/root I/PRP/3/nsubj worked/VBD/1/acl:relcl": "work intrans",
    "dogs/NNS/0/root that/WDT/3/nsubj bark/VBP/1/acl:relcl": "bark intrans",
    "What/WP/4/obj did/VBD/4/aux you/PRP/4/nsubj buy/VB/0/root": "buy np",
    SHE + "buys/VBZ/0/root and/CC/4/cc sells/VBZ/2/conj shares/NNS/2/obj": "buy np; sell np",
    SHE + "came/VBD/0/root and/CC/4/cc saw/VBD/2/conj us/PRP/4/obj": "come intrans; see np",
    "easy/JJ/0/root to/TO/3/mark read/VB/1/xcomp": "read np",
}
OTHER = {
    "the/DT/3/det broken/VBN/3/amod cup/NN/0/root": "",
    SHE + "did/VBD/0/root": "",
    SHE + "has/VBZ/0/root cats/NNS/2/obj": "have np",
    SHE + "insists/VBZ/0/root on/IN/4/mark paying/VBG/2/advcl": "insist pp on; pay intrans",
    SHE + "came/VBD/0/root to/TO/4/mark eat/VB/2/advcl": "come intrans; eat intrans",
    SHE + "left/VBD/0/root today/NN/2/obl:tmod": "leave intrans",
    SHE + "relies/VBZ/0/ROOT on/IN/2/prep us/PRP/3/pobj": "rely pp on",
    SHE + "gave/VBD/0/ROOT it/PRP/2/dobj to/IN/2/dative us/PRP/4/pobj": "give np_pp to",
    SHE + "knows/VBZ/0/root why/WRB/2/obj I/PRP/5/nsubj won/VBD/3/acl:relcl": "know wh; win intrans",
    "He/PRP/3/nsubj 's/VBZ/3/aux won/VBN/0/root it/PRP/3/obj": "win np",
    SHE + "x86/VBD/0/root": "",
}


def read(sentence):
    return read_trees(conllu(sentence), "conllu")


@pytest.mark.parametrize(("sentence", "expected"), (PLAIN | MOVED | OTHER).items())
def test_frames(sentence, expected):
    assert frames(read(sentence)) == expected


def test_the_plain_sentences_show_every_frame():
    assert [expected.split()[1].rstrip(";") for expected in PLAIN.values()] == list(FRAMES)


@pytest.mark.parametrize(
    ("sentence", "row", "expected"),
    [
        (SHE + "gave/VBD/0/root Kim/NNP/2/iobj books/NNS/2/obj", 0, ("<person>", "book", "<name>", "")),
        (WAS + "sold/VBN/0/root by/IN/5/case men/NNS/3/obl:agent", 0, ("man", "<it>", "", "")),
        (BOOK + "asked/VBD/1/acl:relcl for/IN/3/obl", 0, ("<person>", "", "", "book")),
        ("dogs/NNS/0/root that/WDT/3/nsubj bark/VBP/1/acl:relcl", 0, ("dog", "", "", "")),
        (SHE + "told/VBD/0/root dogs/NNS/2/iobj to/TO/5/mark sit/VB/2/xcomp", 1, ("dog", "", "", "")),
    ],
)
def test_slots_are_those_of_the_active_frame(sentence, row, expected):
    assert slots(read(sentence), row) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (SHE + "told/VBD/0/root him/PRP/2/iobj a/DT/5/det lie/NN/2/obj", "pronoun plain personal recipient"),
        (SHE + "relies/VBZ/0/root on/IN/4/case us/PRP/2/obl", "plain personal governed"),
        ("Cats/NNS/2/nsubj slept/VBD/0/root on/IN/4/case Tuesday/NNP/2/obl", "plain loose"),
        (BOOK + "read/VBD/1/acl:relcl", "moved personal"),
    ],
)
def test_cues(sentence, expected):
    cue = read(sentence).uses[0, r.CUE]
    assert [name for bit, name in enumerate(cues.CUES) if cue >> bit & 1] == expected.split()


@pytest.mark.parametrize(
    ("sentence", "as_given", "repaired"),
    [
        (SHE + "wiped/VBD/0/root her/PRP/2/iobj eyes/NNS/2/obj", "wipe np_np", "wipe np"),
        (SHE + "cut/VBD/0/root drug/NN/2/obj prices/NNS/2/obj", "cut np_np", "cut np"),
        (SHE + "called/VBD/0/root him/PRP/2/iobj Kim/NNP/2/obj", "call np_np", "call np_pred"),
        (SHE + "stopped/VBD/0/root ,/,/4/punct pale/JJ/2/xcomp", "stop pred", "stop intrans"),
        ("Here/RB/2/advmod comes/VBZ/0/root rain/NN/2/obj", "come np", "come intrans"),
        (SHE + "broke/VBD/0/root the/DT/4/det cup/NN/2/dep", "break intrans", "break np"),
        ("the/DT/2/det drinks/VBZ/0/root", "drink intrans", ""),
    ],
)
def test_word_order_overrules_only_an_unsure_parser(sentence, as_given, repaired):
    parsed = load_conllu(conllu(sentence))
    unsure = replace(parsed, tokens=parsed.tokens.copy())
    unsure.tokens[:, MARGIN] = 10
    assert (frames(read_frames(parsed)), frames(read_frames(unsure))) == (as_given, repaired)


def test_a_short_whole_sentence_is_a_clearer_example_than_a_fragment():
    whole = read(SHE + "read/VBD/0/root the/DT/4/det book/NN/2/obj ././2/punct")
    assert whole.uses[0, r.CLARITY] == r.MAX_CLARITY
    assert read(BOOK + "read/VBD/1/acl:relcl").uses[0, r.CLARITY] < r.MAX_CLARITY - 5


def test_attachment_counts_follow_word_order_and_not_the_tree():
    reading = read(
        "Men/NNS/4/nsubj in/IN/3/case hats/NNS/4/obl ate/VBD/0/root rice/NN/4/obj with/IN/7/case "
        "forks/NNS/5/nmod and/CC/9/cc went/VBD/4/conj to/IN/11/case bed/NN/9/obl"
    )
    words, totals = reading.words, (cues.VERB_TOTAL, cues.NOUN_TOTAL)
    rows = {(site, words[head], words[marker]) for site, head, marker, _ in reading.attachments.tolist()}
    assert {row for row in rows if row[0] not in totals} == {
        (cues.NOUN_SITE, "man", "in"),
        (cues.NOUN_OBJECT, "hat", "in"),
        (cues.VERB_RIVAL, "eat", "with"),
        (cues.NOUN_RIVAL, "rice", "with"),
        (cues.VERB_SITE, "go", "to"),
        (cues.VERB_OBJECT, "bed", "to"),
    }
    assert {row[1] for row in rows if row[0] == cues.VERB_TOTAL} == {"eat", "go"}
