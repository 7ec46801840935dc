"""The CoNLL-U loader."""

import gzip

import pytest

from lexdb.errors import InputError
from lexdb.frames import FRAMES
from lexdb.readers import reading as r
from lexdb.readers.trees.reader import check_trees, read_trees
from tests.frames.sentences import check_sound, conllu, frames

WON = conllu("We/PRP/2/nsubj won/VBD/0/root")


def rows(*lines):
    return "".join("\t".join([*line.split(), *"_" * 10][:10]) + "\n" for line in lines).encode()


def test_ranges_and_empty_nodes_are_not_words():
    chunk = rows(
        "1 I I PRON PRP _ 4 nsubj",
        "2-3 don't",
        "2 do do AUX VBP _ 4 aux",
        "3 n't not PART RB _ 4 advmod",
        "4 mind mind VERB VB _ 0 root _ SpaceAfter=No",
        "4.1 mind mind VERB VB",
        "5 . . PUNCT . _ 4 punct",
    )
    reading = read_trees(chunk, "conllu")
    assert frames(reading) == "mind intrans"
    assert reading.text.strip() == b"I don't mind."
    assert reading.text[reading.uses[0, r.START] : reading.uses[0, r.END]] == b"mind"


@pytest.mark.parametrize("ending", [b"", b"\n", b"\n\n", b"\n \n"])
def test_the_last_sentence_counts_however_the_file_ends(ending):
    assert frames(read_trees(WON + WON.rstrip() + ending, "conllu")) == "win intrans; win intrans"


def test_a_sentence_is_on_the_line_where_its_block_began():
    text = read_trees(WON + b"# a comment\r" + WON, "conllu").text
    assert [line.strip() for line in text.split(b"\n")] == [b"We won", b"", b"", b"We won"]


@pytest.mark.parametrize("chunk", [b"", b"\n\n", b"# only a comment\n"])
def test_no_sentences(chunk):
    assert len(read_trees(chunk, "conllu").uses) == 0


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (b"1\tWe\twe\tPRON\n", "line 13: a row of CoNLL-U has"),
        (b"1 We we PRON PRP _ 0 root _ _\n", "line 13: a row of CoNLL-U has"),
        (rows("1 We we PRON PRP _ 2 nsubj"), "line 13: words need"),
        (rows("1 Go go VERB VB _ _ _"), "line 13: words need"),
        (rows("1 Go go VERB VB _ 0 root", "3 on on ADP RP _ 1 compound:prt"), "line 14: words need"),
    ],
)
@pytest.mark.parametrize("read", [read_trees, check_trees])
def test_a_bad_row_is_named(read, bad, message):
    with pytest.raises(InputError, match=message):
        read(WON + bad, "conllu", 10)


def test_another_language_is_read_by_its_universal_tags_and_relations():
    chunk = rows(
        "1 Sie sie PRON PPER _ 2 nsubj",
        "2 glaubt glauben VERB VVFIN VerbForm=Fin 0 root",
        "3 , , PUNCT $, _ 8 punct",
        "4 dass dass SCONJ KOUS _ 8 mark",
        "5 er er PRON PPER _ 8 nsubj",
        "6 auf auf ADP APPR _ 7 case",
        "7 uns wir PRON PPER _ 8 obl",
        "8 wartet warten VERB VVFIN VerbForm=Fin 2 ccomp",
        "1 Es es PRON PPER _ 3 nsubj:pass",
        "2 wurde werden AUX VAFIN _ 3 aux:pass",
        "3 verkauft verkaufen VERB VVPP VerbForm=Part 0 root",
    )
    assert frames(read_trees(chunk, "conllu")) == "glauben that; warten pp auf; verkaufen np passive"


@pytest.mark.parametrize("name", ["ewt-dev", "gum-dev", "german-gsd-test", "spanish-gsd-test"])
def test_real_treebanks(data, name):
    chunk = gzip.decompress((data / f"treebanks/ud/{name}.conllu.gz").read_bytes())
    reading = read_trees(chunk, "conllu")
    check_sound(reading, reading.text)
    assert 0.8 < len(reading.uses) / chunk.count(b"\tVERB\t") <= 1
    found = {FRAMES[frame] for frame in reading.uses[:, r.FRAME]}
    assert found >= {"intrans", "np", "np_np", "pp", "np_pp", "that", "inf", "pred"}
