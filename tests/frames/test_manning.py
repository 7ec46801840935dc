"""The finite-state scanner, on given tags and behind the tagger."""

import pytest

from lexdb.readers import cues
from lexdb.readers import reading as r
from lexdb.readers.manning import ManningReader
from lexdb.readers.scanner import scan
from lexdb.readers.trees.conllu import load_conllu
from lexdb.readers.trees.uses import read_with
from tests.frames.sentences import check_sound, conllu, frames, slots

CASES = {
    "She/PRP has/VBZ not/RB arrived/VBN ./.": "arrive intrans",
    "Greet/VB the/DT king/NN 's/POS old/JJ friends/NNS": "greet np",
    "Tell/VB him/PRP the/DT story/NN": "tell np_np",
    "Rely/VB wholly/RB on/IN her/PRP for/IN help/NN": "rely pp on",
    "Give/VB it/PRP to/IN him/PRP": "give np_pp to",
    "Buy/VB a/DT cup/NN of/IN tea/NN": "buy np",
    "Give/VB up/RP": "give prt up",
    "Look/VB up/RP the/DT word/NN": "look np_prt up",
    "I/PRP hope/VBP the/DT tea/NN is/VBZ hot/JJ": "hope that",
    "Tell/VB him/PRP that/IN it/PRP is/VBZ hot/JJ": "tell np_that",
    "I/PRP wonder/VBP where/WRB it/PRP is/VBZ": "wonder wh",
    "Tell/VB me/PRP where/WRB it/PRP is/VBZ": "tell np_wh",
    "Leave/VB when/WRB it/PRP is/VBZ dark/JJ": "leave intrans",
    "We/PRP hope/VBP to/TO win/VB": "hope inf; win intrans",
    "We/PRP want/VBP Kim/NNP to/TO be/VB here/RB": "want np_inf",
    "Let/VB him/PRP go/VB": "let np_bare; go intrans",
    "We/PRP enjoy/VBP singing/VBG": "enjoy ing; sing intrans",
    "Catch/VB him/PRP cheating/VBG": "catch np_ing; cheat intrans",
    "You/PRP seem/VBP very/RB tired/JJ": "seem pred",
    "We/PRP find/VBP it/PRP hard/JJ": "find np_pred",
    "``/`` No/UH ,/, ''/'' said/VBD Kim/NNP": "say quote",
    "It/PRP was/VBD sold/VBN by/IN Kim/NNP": "sell np passive",
    "He/PRP was/VBD given/VBN a/DT pen/NN": "give np_np passive",
    "the/DT book/NN I/PRP read/VBD": "read np",
    "the/DT broken/VBN cup/NN": "",
    "Have/VBP you/PRP eaten/VBN it/PRP": "eat np",
}


def scanned(sentence):
    return read_with(scan, load_conllu(conllu(" ".join(f"{word}/0/dep" for word in sentence.split()))))


@pytest.mark.parametrize(("sentence", "expected"), CASES.items())
def test_frames(sentence, expected):
    assert frames(scanned(sentence)) == expected


def test_slots_and_cues():
    reading = scanned("Girls/NNS will/MD send/VB it/PRP on/IN Tuesday/NNP")
    assert slots(reading) == ("girl", "<it>", "", "<name>")
    assert reading.uses[0, r.CUE] == cues.PRONOUN | cues.LOOSE
    assert scanned("Give/VB it/PRP to/IN Kim/NNP").uses[0, r.CUE] & cues.RECIPIENT


def test_the_reader_takes_plain_text():
    text = b"She promised\rto call us. They gave him a book.\n"
    reading = ManningReader().read(text)
    check_sound(reading, text)
    assert frames(reading) == "promise inf; call np; give np_np"
    assert len(ManningReader().read(b"").uses) == 0
