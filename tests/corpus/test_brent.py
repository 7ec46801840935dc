from collections import Counter

import pytest

from lexdb.corpus.chunks import cut
from lexdb.corpus.files import clean
from lexdb.frames import FRAMES
from lexdb.readers import reading
from lexdb.readers.brent import BrentReader
from lexdb.readers.stems import stems, verbs_of
from tests import brent_oracle
from tests.corpus.saving import read

WITNESSES = "\n\nThe telling, the going, the helping, the refusing, the selling, the wanting, the tell."


def settled(readings):
    """What the store does with the counts by form."""
    totals, rows, found = Counter(), Counter(), Counter()
    for one in readings:
        for form, frame, marker, _, witness, count in one.uses[:, : reading.COUNT + 1].tolist():
            totals[one.words[form]] += count
            rows[one.words[form], (*FRAMES, "")[frame], one.words[marker]] += 0 if witness else count
    verbs = verbs_of(totals)
    for (form, frame, marker), count in rows.items():
        if form in verbs:
            found[verbs[form], frame if not marker or verbs.get(marker) == marker else ""] += count
    return +found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We tell them.", "tell np"),
        ("We tell it when we can.", "tell np"),
        ("Tell John Smith.", "tell np"),
        ("We tell that the end is near.", "tell that"),
        ("We can tell she knows.", "tell that"),
        ("We can tell it's late.", "tell that"),
        ("We were telling him he was late.", "tell np_that"),
        ("We tell Mr. Hall that Ann left.", "tell np_that"),
        ("We tell him it.", "tell np_np"),
        ("We tell them to go.", "tell np_inf, go "),
        ("We _want_\nto go.", "want inf, go "),
        ("We go to town.", "go "),
        ("We go to the thing.", "go "),
        ("We tell the story.", "tell "),
        ("We tell. They know.", "tell "),
        ("A tell it is, for telling them.", ""),
        ("We told them.", ""),
        ("Farmers Refuse To Sell Land.", "refuse inf, sell "),
        ("THEY HELP THE US ARMY.", "help "),
        ("HELP FARMERS.", "help "),
    ],
)
def test_cues(text, expected):
    cleaned = clean(text + WITNESSES)
    counts = Counter(tuple(entry.split(" ")) for entry in expected.split(", ") if entry)
    assert settled([BrentReader().read(cleaned)]) == counts == brent_oracle.counts(cleaned)


PAIRS = """hoping:hope hopping:hop staring:stare starring:star seeding:seed dying:die dyeing:dye seeing:see
    being:be using:use adding:add filling:fill travelling:travel panicking:panic quoting:quote arguing:argue
    breathing:breathe uniting:unite underlying:underlie flying:fly singing:sing"""


@pytest.mark.parametrize("pair", PAIRS.split())
def test_the_verb_of_an_ing_form(pair):
    form, verb = pair.split(":")
    rivals = dict.fromkeys(["hop", "hope", "star", "stare", "dye", "ad", "fil", "us", "breath", "unit"], 9)
    assert verbs_of(rivals | {form: 1, verb: 2}) == {form: verb, verb: verb}


def test_the_commoner_stem_wins_and_some_forms_have_none():
    assert verbs_of({"singing": 1, "sing": 1, "singe": 2})["singing"] == "singe"
    assert [stems(form) for form in ("thing", "bring", "king", "ing", "walk")] == [[]] * 5


def test_locate_says_where():
    text = clean("It rained. We tell them to go.")
    found = BrentReader().locate(text)
    (use,) = found.uses[found.uses[:, reading.FRAME] == FRAMES.index("np_inf")]
    assert text[use[reading.START] : use[reading.END]] == b"tell"
    assert text[use[reading.SENTENCE_START] : use[reading.SENTENCE_END]] == b"We tell them to go."
    assert found.words[use[reading.MARKER]] == "go"


@pytest.mark.parametrize("text", [b"", b"\n", b"1 2.\n"])
def test_text_without_words(text):
    for found in (BrentReader().read(text), BrentReader().locate(text)):
        assert (found.words, len(found.uses)) == ([""], 0)


@pytest.mark.parametrize("name", ["fiction/Kipling_Kim_1901.txt.gz", "encyclopedia/wiki_02.txt.gz"])
def test_real_text_counts_as_in_two_passes(data, name):
    text, reader = read(str(data / "corpus/core" / name))[1], BrentReader()
    expected = brent_oracle.counts(text)
    assert expected.total() > 5_000
    assert settled(reader.read(chunk.text) for chunk in cut([text], 20_000)) == expected
    assert settled([reader.locate(text)]) == expected
