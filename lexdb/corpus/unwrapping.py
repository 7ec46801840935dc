"""Lines into units: which line breaks end a paragraph, and where a very long paragraph is cut.

The rules read scrubbed text. They see the lines on both sides of a break and nothing before the unit, so the
units do not depend on where a block ends.
"""

import numpy as np

from lexdb.corpus.characters import Bytes, empty_hash, extend_hash
from lexdb.corpus.document import UNIT_CUT, UNIT_END, WRAP
from lexdb.corpus.english import COMPOUND_HEAD, COMPOUND_TAIL, CONJUNCTION, ENDING, OPENER, TITLE, UNFINISHED
from lexdb.corpus.scrubbing import HYPHEN, LINE_FEED, SOFT_BREAK, SPACE
from lexdb.corpus.words import Hashes, look_up
from lexdb.kernels import kernel, leaf

#: A unit of LONG_UNIT bytes is cut at the next clear end of a sentence, and one of MAX_UNIT at the next space.
LONG_UNIT, MAX_UNIT = 1 << 15, 1 << 17
#: The longest run of bytes without a space that is sure to be read.
MAX_WORD = 1 << 20
#: How many bytes after a line break `unwrap` may look at.
LOOKAHEAD = 512

_UNIT_END, _UNIT_CUT, _WRAP = UNIT_END + UNIT_CUT + WRAP
_PERIOD, _COMMA, _SEMICOLON = b".,;"
_WIDE = 110  # text is seldom wrapped wider
_LONGEST_WORD = 30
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
def _classes(text: Bytes, start: int, length: int, english: Hashes) -> int:
    key = empty_hash()
    for i in range(start, start + length):
        key = extend_hash(key, text[i] | 32)
    return look_up(english, key)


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
def _is_wrapped(text: Bytes, above: int, start: int, end: int, english: Hashes) -> bool:
    """Does the line `text[start:end]` go on in the next? The unit's line before it began at `above`, or -1."""
    following = end + 1
    if end == start or text[following] < SPACE:
        return False
    if _KINDS[text[following]] & _LOWER or text[end - 1] in (_COMMA, _SEMICOLON, HYPHEN):
        return True
    stopped = text[end - 1] == _PERIOD
    length = _letters(text, end - 1 - stopped, -1)
    last = _classes(text, end - stopped - length, length, english)
    if last & (UNFINISHED if not stopped else TITLE):
        return True
    width, below = _width(text, start, SPACE), _width(text, following, SPACE)
    before = _width(text, above, SPACE) if above >= 0 else 0
    reach = width + 1 + _width(text, following, SPACE + 1)
    if reach + reach // 8 < max(before, below) or width >= LOOKAHEAD - _LONGEST_WORD:
        return False  # the next word would have fitted
    if above >= 0 and abs(width - before) <= _LONGEST_WORD:
        return True
    if _ends_sentence(text, start, end):
        return width <= _WIDE
    if width > _WIDE:
        return abs(width - below) <= _LONGEST_WORD or below < _WIDE
    return not _classes(text, following, _letters(text, following, 1), english) & OPENER or length == 0


@leaf
def _hyphen_classes(text: Bytes, end: int, english: Hashes) -> tuple[bool, bool]:
    """For a line that ends in a hyphen: is a word split there, and is the hyphen its own?"""
    head, tail = _letters(text, end - 2, -1), _letters(text, end + 1, 1)
    if text[end - 2] <= SPACE or text[end - 2] == HYPHEN:
        return False, False
    first, second = _classes(text, end - 1 - head, head, english), _classes(text, end + 1, tail, english)
    if second & CONJUNCTION and text[end + 1 + tail] <= SPACE and first & COMPOUND_HEAD:
        return False, False
    if second & ENDING:
        return True, head == 0
    other_case = _KINDS[text[end - 2]] != _KINDS[text[end + 1]]
    chained = text[end - 2 - head] == HYPHEN or text[end + 1 + tail] == HYPHEN
    return True, other_case or head < 2 or tail < 2 or chained or bool(
        first & COMPOUND_HEAD | second & COMPOUND_TAIL
    )


@leaf
def _is_cut(text: Bytes, at: int, length: int) -> bool:
    """Is a unit that has reached this length cut at the blank `text[at]`?"""
    if length < LONG_UNIT:
        return False
    clear = text[at - 1] == _PERIOD and _KINDS[text[at + 1]] & _UPPER and _letters(text, at - 2, -1) > 6
    return length >= MAX_UNIT or bool(clear)


@kernel
def unwrap(text: Bytes, stop: int, wrapped: bool, english: Hashes, out: Bytes) -> tuple[int, int]:
    """Write the units that end before `stop` to `out`, and return how far they reach in `text` and in `out`.

    `text` begins with a line feed that is not copied. Unless it is `wrapped`, each line feed ends a unit.
    A split word is made whole on its first line.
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
        if at >= stop:
            return taken, kept
        blank, mark = text[at], SPACE
        if blank != SPACE:
            counted = blank == LINE_FEED
            joined = (wrapped or blank == SOFT_BREAK) and _is_wrapped(text, above, start, at, english)
            split, own = (
                _hyphen_classes(text, at, english) if joined and text[at - 1] == HYPHEN else (False, False)
            )
            above, start = start, at + 1
            if split:
                size, owed, at = size - (not own), owed + counted, at + 1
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
