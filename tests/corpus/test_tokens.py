import pytest

from lexdb.corpus import shapes
from lexdb.corpus.files import clean
from lexdb.corpus.sentences import MAX_SENTENCE
from lexdb.corpus.tokens import MAX_FORM, tokenize
from lexdb.corpus.words import hash_words
from tests.corpus.saving import sentences


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("We’ve told her we don’t mind.", "we 've told her we do n't mind ."),
        ("They won't ask and I shan't tell.", "they wo n't ask and i sha n't tell ."),
        ("I cannot, but you're gonna.", "i can not , but you 're gon na ."),
        ("She shouldn't've gone", "she should n't 've gone"),
        ("the boys' ball, at six o'clock", "the boys ' ball , at six o'clock"),
        ("“Go”—``now''…", '" go " -- " now " ...'),
        ("a well-known actor, 1914-18", "a well-known actor , 1914 - 18"),
        ("$3.50, 1,000 and 5:30", "$ 3.50 , 1,000 and 5:30"),
        (
            "see https://example.org/a?b=c, or a@example.org.",
            "see https://example.org/a?b=c , or a@example.org .",
        ),
        ("Mr. J. Hall of the U.S. left", "mr. j. hall of the u.s. left"),
        ("CAFÉ Ångström", "café ångström"),
        ("we do n't , she 's here", "we do n't , she 's here"),
    ],
)
def test_tokens(text, tokens):
    assert sentences(clean(text)) == [tokens]


@pytest.mark.parametrize(
    "parts",
    [
        ["I saw it.", "You hid it!", "Why?"],
        ['"Stop!" I cried.', '"No."', "She ran."],
        ["Dr. Hall came at 5 p.m.", "The rest came later."],
        ["It is in Fig. 2 (see p. 4).", "Look there."],
        ["we waited .", "they came ."],
        ["Well... perhaps so."],
    ],
)
def test_sentences(parts):
    assert sentences(clean(" ".join(parts))) == [sentences(clean(part))[0] for part in parts]


def test_types_are_shared_across_case_and_hashes_are_stable():
    tokens = tokenize(b"Go go, GO a\n")
    assert (tokens.words(), tokens.types.tolist()) == (["go", ",", "a"], [0, 0, 1, 0, 2])
    assert (tokens.shapes & shapes.CAPITAL > 0).tolist() == [True, False, False, True, False]
    assert tokens.hashes.tolist() == hash_words(tokens.words()).tolist()
    assert tokens.hashes[2] == 0xAF63DC4C8601EC8C  # FNV-1a's published value for "a"


def test_endless_words_and_sentences_are_bounded():
    assert tokenize(("é" * 500).encode()).words() == ["é" * (MAX_FORM // 2)]
    assert tokenize(b"on " * 600).sentences.tolist() == [0, MAX_SENTENCE, 2 * MAX_SENTENCE, 600]


def test_text_with_no_repeated_word():
    words = [f"w{number}" for number in range(30_000)]
    assert tokenize(" ".join(words).encode()).words() == words
