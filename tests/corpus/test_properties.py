"""Seeded, so that a failure comes back on every run."""

import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from lexdb.corpus import cleaning
from lexdb.corpus.chunks import cut
from lexdb.corpus.decoding import decoded, with_line_feeds
from lexdb.corpus.files import clean
from lexdb.corpus.tokens import tokenize
from tests.corpus.saving import sentences

WORDS = "the She told Mr. U.S. I n't 's ’ cannot per- suaded well- 3.5 http://a a@b é e\u0301 ﬁ — -- _ *"
PIECES = [
    *WORDS.split(),
    *".,!?\"'“”()…`",
    *[" "] * 12,
    *["\n", "\n", "\n\n", "\r\n", "\r", "\t", "\f", "\v", "\u00ad", "\ufeff", "\u2029"],
]
texts = st.lists(st.sampled_from(PIECES) | st.integers(0, 0xD7FF).map(chr) | st.just("😀"), max_size=120).map(
    "".join
)
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@seeded
@given(texts)
def test_clean_text_keeps_its_lines_and_has_no_other_control_character(text):
    cleaned, source = clean(text), with_line_feeds(text.encode())
    assert not re.search(r"[\0-\t\v\x0e-\x1f\x7f-\xa0\ufeff]|  ", cleaned.decode())
    lines = source.count(b"\n") + (source[-1:] not in b"\n")
    assert cleaned.count(b"\n") + cleaned.count(b"\r") == lines


@seeded
@given(texts)
def test_tokens_cover_the_text_in_order(text):
    cleaned = clean(text)
    tokens = tokenize(cleaned)
    spellings = [cleaned[start:end].decode() for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert "".join(spellings) == "".join(cleaned.decode().split())
    assert all(spellings)
    assert len(set(tokens.words())) == len(tokens.hashes)
    assert tokens.sentences.tolist() == sorted({0, *tokens.sentences.tolist(), len(spellings)})


@seeded
@given(texts, st.integers(1, 80))
def test_chunks_of_any_size_hold_the_same_sentences(text, size):
    cleaned = clean(text)
    chunks = list(cut([cleaned], size))
    assert b"".join(chunk.text for chunk in chunks) == cleaned
    assert [sentence for chunk in chunks for sentence in sentences(chunk.text)] == sentences(cleaned)
    assert all(chunk.line == 1 + len(re.findall(b"[\n\r]", cleaned[: chunk.start])) for chunk in chunks)


@seeded
@given(texts, st.integers(1, 700))
def test_cleaning_does_not_depend_on_where_blocks_end(text, size):
    whole = clean(text * 12)
    with patch.object(cleaning, "BLOCK", size):
        assert clean(text * 12) == whole


@seeded
@given(texts, st.integers(1, 9), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_decoding_does_not_depend_on_where_blocks_end(text, size, encoding):
    text = "A" + text.replace("\0", "").replace("\ufeff", "").replace("\r\r\r", "")
    data = text.encode(encoding)
    blocks = (data[at : at + size] for at in range(0, len(data), size))
    assert b"".join(decoded(data, blocks, None)) == with_line_feeds(text.encode())


@seeded
@given(
    st.lists(st.sampled_from([*"“”‘’ .,?\n", "_Go_", "She", "said", "n’t", "’s", "I"]), max_size=40).map(
        "".join
    )
)
def test_curly_quotes_read_as_straight_ones(text):
    straight = text.translate(str.maketrans("“”‘’", "\"\"''"))
    if "''" not in straight:  # that is a double quote
        assert sentences(clean(text)) == sentences(clean(straight))
