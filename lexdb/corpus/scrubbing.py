"""Taking out of text what only its saving or typesetting put there."""

import numpy as np

from lexdb.corpus.characters import Bytes, code_point
from lexdb.kernels import kernel, leaf

#: In scrubbed text, these may or may not end a paragraph. Only the first counts as a line of the file.
LINE_FEED, SOFT_BREAK = b"\n\v"
SPACE, HYPHEN = b" -"
#: How many bytes after a character `scrub` may look at.
LOOKAHEAD = 8

_UNDERSCORE, _ASTERISK = b"_*"
_SOFT_HYPHEN, _NEXT_LINE, _LINE_SEPARATOR, _PARAGRAPH_SEPARATOR = 0xAD, 0x85, 0x2028, 0x2029
_FIRST_LIGATURE = 0xFB00
_LIGATURES = np.array(
    [list(letters.ljust(3).encode()) for letters in ("ff", "fi", "fl", "ffi", "ffl", "st", "st")]
)
_LONGEST_EMPHASIS = 3
_PUNCTUATION = 0xE2  # the first of the three bytes of curly quotes and dashes

#: By byte: is it copied as it is? Of the longer characters, only those with these first bytes may not be.
_PLAIN = np.ones(256, np.bool_)
_PLAIN[[*range(SPACE), _UNDERSCORE, _ASTERISK, 0x7F, 0xC2, 0xE2, 0xE3, 0xEF]] = False
_IN_WORD = np.array([chr(byte).isalnum() or byte >= 0x80 for byte in range(256)]) & _PLAIN


@leaf
def _is_space(code: int) -> bool:
    return (
        code < SPACE or 0x7F <= code <= 0xA0 or 0x2000 <= code <= 0x200A or code in (0x202F, 0x205F, 0x3000)
    )


@leaf
def _is_invisible(code: int) -> bool:
    return 0x200B <= code <= 0x200F or 0x202A <= code <= 0x202E or 0x2060 <= code <= 0x2069 or code == 0xFEFF


@leaf
def _emphasis(text: Bytes, at: int, out: Bytes, size: int) -> int:
    """The length of the run of _ or * at `at`, if it opens or closes emphasis, and otherwise 0."""
    mark, length = text[at], 1
    while text[at + length] == mark and length <= _LONGEST_EMPHASIS:
        length += 1
    before, after = out[size - 1], text[at + length]
    inside = _IN_WORD[before] and _IN_WORD[after] and not (before >= 0x80 and out[size - 3] == _PUNCTUATION)
    alone = before <= SPACE and after <= SPACE
    return 0 if inside or alone or before == mark or length > _LONGEST_EMPHASIS else length


@kernel
def scrub(text: Bytes, stop: int, out: Bytes, size: int) -> tuple[int, int]:
    """Append the characters that start before `stop` to the `size` bytes in `out`, of which there are some.

    Words are left with one space between them, and lines with none around them. Invisible characters and
    marks of emphasis go, and ligatures are spelt out. Returns the bytes read, and the new size.
    """
    at = 0
    while at < stop:
        read, written, blank = np.uint64(at), np.uint64(size), out[size - 1] <= SPACE
        while _PLAIN[text[read]] and read < np.uint64(stop):
            out[written] = text[read]
            space = text[read] == SPACE
            written += np.uint64(not (space & blank))
            read, blank = read + np.uint64(1), space
        at, size = int(np.int64(read)), int(np.int64(written))
        if at >= stop:
            break
        code, length = int(text[at]), 1
        if code >= 0x80:
            code, length = code_point(text, at)
        marks = _emphasis(text, at, out, size) if code in (_UNDERSCORE, _ASTERISK) else 0
        if marks:
            length = marks
        elif code in (LINE_FEED, SOFT_BREAK, _NEXT_LINE, _LINE_SEPARATOR, _PARAGRAPH_SEPARATOR):
            size -= out[size - 1] == SPACE
            out[size], out[size + 1] = LINE_FEED if code == LINE_FEED else SOFT_BREAK, SOFT_BREAK
            size += 1 + (code == _PARAGRAPH_SEPARATOR)
        elif _is_space(code):
            out[size] = SPACE
            size += out[size - 1] > SPACE
        elif code == _SOFT_HYPHEN:
            out[size] = HYPHEN
            size += text[at + length] in (LINE_FEED, SOFT_BREAK)
        elif 0 <= code - _FIRST_LIGATURE < len(_LIGATURES):
            for i in range(3):
                out[size] = _LIGATURES[code - _FIRST_LIGATURE, i]
                size += out[size] != SPACE
        elif not _is_invisible(code):
            for i in range(length):
                out[size + i] = text[at + i]
            size += length
        at += length
    return at, size
