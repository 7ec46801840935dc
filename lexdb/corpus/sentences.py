"""Where a sentence ends. `tokens.tokenize` calls this; nothing else needs to."""

import numpy as np
from numpy.typing import NDArray

from lexdb.corpus.boundaries import APOSTROPHE, COLON, COMMA, EXCLAMATION, PERIOD, QUESTION, QUOTE, SEMICOLON
from lexdb.corpus.characters import Bytes, hash_form
from lexdb.corpus.english import OPENER, SPEECH, TITLE
from lexdb.corpus.shapes import CAPITAL, HAS_DIGIT, HAS_LETTER, HAS_SYMBOL, OPENS_UNIT, SPACED
from lexdb.corpus.words import Hashes, look_up
from lexdb.kernels import kernel, leaf

Indexes = NDArray[np.int32]

#: No sentence has more tokens. One that runs on is cut earlier, at a semicolon or colon, or else a comma.
MAX_SENTENCE = 250
_CUT_AT_SEMICOLON, _CUT_AT_COMMA = 120, 200
_LONGEST_NAME = 4
_WORD = HAS_LETTER | HAS_DIGIT
_CLOSERS = tuple(b")]}")
_CONTINUERS = tuple(b",;:-.?!")
_OPENERS = tuple(b"\"'([")


@leaf
def _is_quote_open(shapes: Bytes, token: int, was_open: bool) -> bool:
    """Whether a quotation is open after this quote mark. Spaces tell; failing that, marks alternate."""
    before, after = shapes[token] & SPACED, shapes[token + 1] & SPACED
    return not was_open if before == after else before != 0


@leaf
def _names_speaker(shapes: Bytes, types: Indexes, hashes: Hashes, token: int, english: Hashes) -> bool:
    """Do the words from `token` on read like `I cried` or `Mr. Hall asked`?"""
    for i in range(token, token + _LONGEST_NAME + 1):
        if shapes[i] & OPENS_UNIT:
            break
        classes = look_up(english, hashes[types[i]])
        if classes & OPENER or not shapes[i] & CAPITAL:
            return classes & SPEECH != 0
    return False


@kernel
def split_sentences(
    forms: Bytes,
    starts: Indexes,
    ends: Indexes,
    shapes: Bytes,
    types: Indexes,
    hashes: Hashes,
    english: Hashes,
    firsts: Indexes,
) -> int:
    """Write each sentence's first token, then the number of tokens, to `firsts`, and say how many that is.

    `shapes` has one entry more than there are tokens, which opens a unit.
    """
    count = first = 0
    stop = -1  # the token that may end the sentence, while only closing marks have followed it
    quoted = quote_closed = False
    for token in range(len(starts)):
        shape, begins = shapes[token], False
        if shape & OPENS_UNIT or token - first >= MAX_SENTENCE:
            begins, stop = True, -1
            quoted = quoted and not shape & OPENS_UNIT
        elif stop < 0 and not shape & HAS_SYMBOL:
            continue
        mark = forms[starts[token]]
        if mark == QUOTE:
            quoted = _is_quote_open(shapes, token, quoted)
        if stop >= 0:
            if (mark == QUOTE and not quoted) or (mark == APOSTROPHE and not shape & (SPACED | _WORD)):
                quote_closed = True
                continue
            if mark in _CLOSERS:
                continue
            word = token + (mark in _OPENERS and not shapes[token + 1] & OPENS_UNIT)
            capital, last = shapes[word] & CAPITAL != 0, forms[ends[stop] - 1]
            if last in (COMMA, COLON, SEMICOLON):
                begins = True
            elif mark in _CONTINUERS:
                begins = quote_closed and capital
            elif shapes[stop] & _WORD:
                title = look_up(english, hash_form(forms, starts[stop], ends[stop] - 1)) & TITLE
                begins = capital and not title and look_up(english, hashes[types[word]]) & OPENER != 0
            elif last == PERIOD and ends[stop] - starts[stop] > 1:
                begins = capital
            elif last != PERIOD and quote_closed:
                speaker = _names_speaker(shapes, types, hashes, token, english)
                begins = word > token or (capital and not speaker)
            else:
                begins = capital or word > token or (token == stop + 1 and shape & SPACED != 0)
            stop = -1
        if begins:
            firsts[count] = first = token
            count += 1
        last, length = forms[ends[token] - 1], token - first
        if (
            last in (PERIOD, EXCLAMATION, QUESTION)
            or (length >= _CUT_AT_SEMICOLON and last in (SEMICOLON, COLON))
            or (length >= _CUT_AT_COMMA and last == COMMA)
        ):
            stop, quote_closed = token, False
    firsts[count] = len(starts)
    return count + 1
