"""Lines into units: which line breaks end a paragraph, and where a very long paragraph is cut.

The rules read scrubbed text. They see the lines on both sides of a break and nothing before the unit, so the
units do not depend on where a block ends.
"""

import numpy as np

from lexdb.corpus.characters import Bytes, empty_hash, extend_hash
from lexdb.corpus.document import UNIT_CUT, UNIT_END, WRAP
from lexdb.corpus.english import CONJUNCTION, ENDING, OPENER, PREFIX, TITLE, UNFINISHED
from lexdb.corpus.scrubbing import HYPHEN, LINE_FEED, SOFT_BREAK, SPACE
from lexdb.corpus.spelling import is_spelling
from lexdb.corpus.words import Hashes, look_up
from lexdb.kernels import kernel, leaf

#: A unit of LONG_UNIT bytes is cut at the next clear end of a sentence; one of MAX_UNIT, at any space.
LONG_UNIT, MAX_UNIT = 1 << 15, 1 << 17
#: The longest run of bytes without a space that is sure to be read.
MAX_WORD = 1 << 20
#: How many bytes after a line break `unwrap` may look at.
LOOKAHEAD = 512

_UNIT_END, _UNIT_CUT, _WRAP = UNIT_END + UNIT_CUT + WRAP
_PERIOD, _COMMA, _SEMICOLON, _COLON = b".,;:"
_NARROW, _WIDE, _WIDEST = 55, 110, 480  # text is mostly wrapped between the first two, never past the last
_LONGEST_WORD, _LONGEST_MINOR_WORD = 30, 3
_APART, _HYPHENATED, _SOLID = range(3)
_LOWER, _UPPER, _STOP, _CLOSER = 1, 2, 4, 8
_LETTER = _LOWER | _UPPER
_KINDS = np.zeros(256, np.uint8)
_KINDS[ord("a") : ord("z") + 1], _KINDS[ord("A") : ord("Z") + 1] = _LOWER, _UPPER
_KINDS[list(b".?!")], _KINDS[list(b"\"')]")] = _STOP, _CLOSER


@leaf
def _letters(text: Bytes, at: int, step: int) -> int:
    """How many ASCII letters there are from `at` on, going by `step`."""
    count = 0
    while count < _LONGEST_WORD and _KINDS[text[at + count * step]] & _LETTER:
        count += 1
    return count


@leaf
def _hash(text: Bytes, start: int, end: int) -> np.uint64:
    """Of the letters in `text[start:end]`, in lower case."""
    key = empty_hash()
    for i in range(start, end):
        if _KINDS[text[i]] & _LETTER:
            key = extend_hash(key, text[i] | 32)
    return key


@leaf
def _width(text: Bytes, at: int, least: int) -> int:
    """The characters from `at` up to a byte below `least`, counted no further than the rules look."""
    width = 0
    for i in range(at, at + LOOKAHEAD - 2):
        if text[i] < least:
            break
        width += text[i] & 0xC0 != 0x80
    return width


@leaf
def _is_curly_quote(text: Bytes, at: int) -> bool:
    return bool(text[at] == 0xE2 and text[at + 1] == 0x80 and text[at + 2] & 0xF8 == 0x98)


@leaf
def _ends_sentence(text: Bytes, start: int, end: int) -> bool:
    while end - start > 1:
        if _KINDS[text[end - 1]] & _CLOSER:
            end -= 1
        elif end - start > 3 and _is_curly_quote(text, end - 3):
            end -= 3
        else:
            break
    return bool(_KINDS[text[end - 1]] & _STOP)


@leaf
def _is_heading(text: Bytes, start: int, end: int) -> bool:
    """In a heading, the last word and all the longer ones begin with something other than a small letter."""
    small = False
    for i in range(start, end):
        if text[i - 1] <= SPACE:
            small = _KINDS[text[i]] == _LOWER
            if small and _letters(text, i, 1) > _LONGEST_MINOR_WORD:
                break
    return not small and _KINDS[text[start]] != _CLOSER and not _is_curly_quote(text, start)


@leaf
def _runs_on(text: Bytes, at: int) -> bool:
    """Does the line after the one at `at` begin with a small letter?"""
    for i in range(at, at + _WIDEST):
        if text[i] < SPACE:
            return bool(_KINDS[text[i + 1]] == _LOWER)
    return False


@leaf
def _is_wrapped(text: Bytes, above: int, start: int, end: int, english: Hashes) -> bool:
    """Does the line `text[start:end]` go on in the next? The unit's line above it began at `above`, or -1."""
    following, mark = end + 1, text[end - 1]
    if end == start or text[following] < SPACE:
        return False
    if _KINDS[text[following]] & _LOWER or mark in (_COMMA, _SEMICOLON, HYPHEN):
        return True
    last = end - (mark == _PERIOD)
    last -= _letters(text, last - 1, -1)
    open_end = TITLE if mark == _PERIOD else UNFINISHED * (_KINDS[text[last]] == _LOWER)
    if look_up(english, _hash(text, last, end)) & open_end:
        return True
    width, below = _width(text, start, SPACE), _width(text, following, SPACE)
    before = _width(text, above, SPACE) if above >= 0 else 0
    reach = width + 1 + _width(text, following, SPACE + 1)
    if reach + reach // 8 < max(before, below) or width > _WIDEST:
        return False  # the next word would have fitted, or nothing is wrapped
    if above >= 0 and abs(width - before) <= _LONGEST_WORD:
        return True
    if mark == _COLON or _ends_sentence(text, start, end):
        return width <= _WIDE
    if _runs_on(text, following):
        return True
    opener = look_up(english, _hash(text, following, following + _letters(text, following, 1))) & OPENER
    return not _is_heading(text, start, end) and (not opener or last == end or width > _NARROW)


@leaf
def _split_word(text: Bytes, end: int, english: Hashes, known: Hashes) -> int:
    """What to do with the word before the hyphen that ends a line at `end`."""
    head, tail = end - 1 - _letters(text, end - 2, -1), end + 1 + _letters(text, end + 1, 1)
    if text[end - 2] <= SPACE or text[end - 2] == HYPHEN:
        return _APART
    if head == end - 1 or tail == end + 1 or _KINDS[text[end - 2]] < _KINDS[text[end + 1]]:
        return _HYPHENATED if text[end - 2] < 0x80 and text[end + 1] < 0x80 else _SOLID
    if is_spelling(known, _hash(text, head, tail)):
        return _SOLID
    first, second = _hash(text, head, end), _hash(text, end, tail)
    classes = look_up(english, second)
    if classes & CONJUNCTION and text[tail] <= SPACE:
        return _APART
    if classes & ENDING:
        return _SOLID
    compound = look_up(english, first) & PREFIX or (is_spelling(known, first) and is_spelling(known, second))
    return _HYPHENATED if compound or _KINDS[text[end - 2]] != _KINDS[text[end + 1]] else _SOLID


@leaf
def _is_cut(text: Bytes, at: int, length: int) -> bool:
    """Is a unit that has reached this length cut at the blank `text[at]`?"""
    if length < LONG_UNIT:
        return False
    clear = text[at - 1] == _PERIOD and _KINDS[text[at + 1]] & _UPPER and _letters(text, at - 2, -1) > 6
    return length >= MAX_UNIT or bool(clear)


@kernel
def unwrap(
    text: Bytes, stop: int, wrapped: bool, english: Hashes, known: Hashes, out: Bytes
) -> tuple[int, int]:
    """Write the units that end before `stop` to `out`, and return how far they reach in `text` and in `out`.

    `text` begins with a line feed that is not copied. Unless it is `wrapped`, each line feed ends a unit.
    A split word is made whole on its first line. One that is too long gives -1 twice.
    """
    at = start = taken = 1
    size = kept = owed = 0  # `owed` counts the line breaks inside a word, which follow it
    above = -1
    while True:
        quick = min(stop, taken + LONG_UNIT) if owed == 0 else at
        read, written = np.uint64(at), np.uint64(size)
        while text[read] >= SPACE and read < np.uint64(quick):
            out[written] = text[read]
            read, written = read + np.uint64(1), written + np.uint64(1)
        at, size = int(np.int64(read)), int(np.int64(written))
        while at < stop and text[at] > SPACE:
            out[size] = text[at]
            at, size = at + 1, size + 1
        if at - taken > MAX_UNIT + MAX_WORD:
            return -1, -1
        if at >= stop:
            return taken, kept
        blank, mark = text[at], SPACE
        if blank != SPACE:
            counted = blank == LINE_FEED
            joined = (wrapped or blank == SOFT_BREAK) and _is_wrapped(text, above, start, at, english)
            split = _split_word(text, at, english, known) if joined and text[at - 1] == HYPHEN else _APART
            above, start = start, at + 1
            if split != _APART:
                size, owed, at = size - (split == _SOLID), owed + counted, at + 1
                continue
            if joined and not _is_cut(text, at, at - taken):
                mark = _WRAP if counted else SPACE
            else:
                mark = _UNIT_END if counted else _UNIT_CUT
        elif _is_cut(text, at, at - taken):
            mark = _UNIT_CUT
        for _ in range(owed):
            out[size] = _WRAP
            size += 1
        out[size] = mark
        at, size, owed = at + 1, size + (owed == 0 or mark != SPACE), 0
        if mark in (_UNIT_END, _UNIT_CUT):
            taken, kept, start, above = at, size, at, -1
