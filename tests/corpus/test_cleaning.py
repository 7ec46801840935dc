import textwrap

import pytest

from lexdb.corpus.files import clean
from lexdb.corpus.unwrapping import MAX_UNIT, MAX_WORD
from lexdb.errors import InputError
from tests.corpus.saving import sentences

STORY = """The ferry was late, so the keeper told Mrs. Alder to wait in the shed. "Is it safe?" I asked. She
persuaded Tom Reed to fetch a lamp and promised that he would be paid. Nobody in Harwick believed
The Courier, which had said the well-known crossing would close in May."""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She promised\nto call us.", "She promised\rto call us.\n"),
        ("They persuaded\nMary to stay.", "They persuaded\rMary to stay.\n"),
        ("I saw it.\r\n\r\nYou hid it.\r\n", "I saw it.\n\nYou hid it.\n"),
        ("I saw\r\r\nit.\r\rGo.", "I saw\rit.\n\nGo.\n"),
        ("History\nThe town grew.", "History\nThe town grew.\n"),
        (
            "Farmers Refuse To Sell Land\nTalks broke down.",
            "Farmers Refuse To Sell Land\nTalks broke down.\n",
        ),
        ("We per-\nsuaded a well-\nknown actor to stay.", "We persuaded\ra well-known\ractor to stay.\n"),
        ("It was post-\nponed, gold-\ncoloured.", "It was postponed,\rgold-coloured.\r\n"),
        ("We per\u00ad\nsuaded and in\u00adsisted.", "We persuaded\rand insisted.\n"),
        ("pre-\nand post-war, anti-\nFrench", "pre-\rand post-war, anti-French\r\n"),
        ("She _wanted_ to *go*, **now**; _Go!_", "She wanted to go, now; Go!\n"),
        ("“_Go_”—_now_", "“Go”—now\n"),
        ("snake_case, 2 * 3, ______", "snake_case, 2 * 3, ______\n"),
        ("\ufeffWe\u00a0con\u200bﬁrm\tit,\0  cafe\u0301. ", "We confirm it, café.\n"),
        ("One.\u2029two\u2028more", "One.\f\ftwo more\n"),
        ("", ""),
    ],
)
def test_clean(text, expected):
    assert clean(text).decode() == expected


@pytest.mark.parametrize("width", [25, 40, 60, 72, 80, 100, 160])
def test_wrapping_changes_no_sentence(width):
    paragraph = " ".join(STORY.split())
    wrapped = textwrap.fill(paragraph, width, subsequent_indent="  ")
    assert sentences(clean(f"{wrapped}\n\n{wrapped}")) == 2 * sentences(clean(paragraph))


def test_a_long_line_is_cut_between_sentences():
    text = clean("We asked Mr. Hall to continue. " * 20_000)
    assert max(map(len, text.split(b"\f"))) < MAX_UNIT
    assert set(sentences(text)) == {"we asked mr. hall to continue ."}


def test_a_long_line_without_sentences_is_cut_between_words():
    text = clean("and so on " * 100_000)
    assert max(map(len, text.split(b"\f"))) <= MAX_UNIT + 3
    assert text.split() == [b"and", b"so", b"on"] * 100_000


def test_the_limit_on_a_word():
    assert len(clean("x" * MAX_WORD)) == MAX_WORD + 1
    with pytest.raises(InputError, match="word longer than the limit"):
        clean("x" * 2 * MAX_WORD)
