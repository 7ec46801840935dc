from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexdb.corpus.files import clean
from lexdb.corpus.sentences import MAX_SENTENCE
from lexdb.frames import NP, NP_NP, PP, THAT
from lexdb.readers import reading as r
from lexdb.readers.annotation import annotate
from lexdb.readers.cues import CONTESTED, DOUBTFUL
from lexdb.readers.parser.outputs import FRAME_COUNT, LONGEST
from lexdb.readers.parser.review import review
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees.rules import read_frames

SENTENCES = {
    "The train arrived.": ["arrive intrans"],
    "She gave him a book.": ["give np_np"],
    "We rely on our neighbours.": ["rely pp on"],
    "He looked it up.": ["look np_prt up"],
    "I told her that the shop was closed.": ["tell np_that"],
    "They wondered where we lived.": ["wonder wh", "live intrans"],
    "She let him go.": ["let np_bare", "go intrans"],
    "The soup seemed cold.": ["seem pred"],
    '"No," she said.': ["say quote"],
    "The house was sold.": ["sell np"],
    "We googled the address.": ["google np"],
    "This kinase phosphorylates the receptor.": ["phosphorylate np"],
    "She blorfed the carpet.": ["blorf np"],
    "They won't ask and I shan't tell.": ["ask intrans", "tell intrans"],
    "THEY WARNED THE US ARMY.": ["warn np"],
    "Farmers Refuse To Sell Land": ["refuse inf", "sell np"],
    "She _wanted_ to go.": ["want inf", "go intrans"],
    "He stared; she starred; we taped it; they tapped it.": [
        "stare intrans",
        "star intrans",
        "tape np",
        "tap np",
    ],
    "We seed lawns and heed advice.": ["seed np", "heed np"],
}


@pytest.mark.parametrize("sentence", SENTENCES)
def test_frames(frames, sentence):
    assert frames(sentence)[: len(SENTENCES[sentence])] == SENTENCES[sentence]


def test_curly_quotes_read_like_straight_ones(frames):
    straight = frames("We've told her we don't mind. \"Stop,\" he cried.")
    assert frames("We’ve told her we don’t mind. “Stop,” he cried.") == straight
    assert straight[0] == "tell np_that"


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "Der alte Hund schläft unter dem Tisch, und wir gehen nach Hause.",
        "Los niños comen pan con queso antes de salir.",
        "Nous avons perdu les clés dans le jardin.",
        "Kissa nukkuu lämpimällä ikkunalaudalla koko päivän.",
        "Собака спит под старым столом.",
        "猫は窓のそばで寝ています。",
        "\n".join(" ".join(f"{row * column / 7:.2f}" for column in range(12)) for row in range(200)),
        "-" * 5000,
    ],
    ids=range(10),
)
def test_what_is_not_english_gives_no_verbs(frames, text):
    assert frames(text) == []


def test_an_endless_sentence_is_read_in_pieces(frames):
    found = frames("the dog chased a cat and " * 1700)
    assert MAX_SENTENCE <= LONGEST
    assert sum(use.startswith("chase np") for use in found) > 1600


@settings(deadline=None, max_examples=60)
@given(
    st.lists(
        st.sampled_from(["gave", "the", "to", "that", ",", ".", '"', "dogs", "é", "7", "\n\n"]), max_size=300
    )
)
def test_every_token_leads_to_a_root_in_its_sentence(reader, words):
    parsed = reader.parse(clean(" ".join(words)))
    heads, places = parsed.tokens[:, p.HEAD], np.arange(len(parsed.tokens))
    above = np.where(heads == p.NO_HEAD, places, heads)
    sentence = np.searchsorted(parsed.bounds, places, "right")
    assert (sentence[above] == sentence).all()
    for _ in range(9):
        above = above[above]
    assert (heads[above] == p.NO_HEAD).all()
    assert ((parsed.tokens[:, p.MARGIN] >= 0) & (parsed.tokens[:, p.MARGIN] <= p.SURE)).all()


def test_a_sentence_reads_the_same_in_any_company_and_thread(reader):
    def rows(text):
        reading = reader.read(text)
        return list(zip(annotate(reading, text), reading.uses[:, [r.CUE, r.CLARITY]].tolist(), strict=True))

    lines = [clean(sentence) for sentence in SENTENCES]
    alone = [row for line in lines for row in rows(line)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rows, [b"".join(lines) * 80] * 4)) == [alone * 80] * 4


def test_the_tagger_alone_gives_tags_and_lemmas(reader):
    tagged = reader.tag(b"The children ate apples.\n")
    assert [p.TAGS[tag] for tag in tagged.tokens[:, p.TAG]] == ["DT", "NNS", "VBD", "NNS", "."]
    assert [tagged.words[word] for word in tagged.tokens[:, p.LEMMA]] == ["the", "child", "eat", "apple", "."]
    assert (tagged.tokens[:, p.HEAD] == p.NO_HEAD).all()


def test_annotation_counts_characters_within_the_sentence(reader):
    text = "It rained. Zoë’s café\rwas sold to them.\n".encode()
    assert list(annotate(reader.read(text), text)) == [
        ("It rained.", 3, 9, "rain", "intrans", None, "active"),
        ("Zoë’s café was sold to them.", 15, 19, "sell", "np_pp", "to", "passive"),
    ]


@pytest.mark.parametrize(
    ("favourite", "points", "expected"),
    [
        (NP, 30, [[NP, 0]]),
        (NP_NP, 5, [[NP, DOUBTFUL]]),
        (THAT, 30, [[THAT, DOUBTFUL | CONTESTED]]),
        (PP, 30, [[NP, DOUBTFUL | CONTESTED]]),  # no preposition is at hand
        (FRAME_COUNT - 1, 30, []),
    ],
)
def test_review_doubts_or_overrules_the_rules(reader, favourite, points, expected):
    parsed = reader.parse(b"We ate the cake.\n")
    scores = np.full((len(parsed.tokens), FRAME_COUNT), 100, np.uint8)
    scores[:, favourite] += points
    uses = review(read_frames(parsed), parsed, scores).uses
    assert (uses[:, [r.FRAME, r.CUE]] & [-1, DOUBTFUL | CONTESTED]).tolist() == expected
