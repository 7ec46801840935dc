"""Text as it was saved to clean text, in flat memory."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, pairwise

import numpy as np

from lexdb.corpus import scrubbing, unwrapping
from lexdb.corpus.decoding import with_line_feeds
from lexdb.corpus.english import english_table
from lexdb.corpus.spelling import spellings
from lexdb.corpus.streams import BLOCK, Stream, gathered
from lexdb.corpus.unwrapping import MAX_WORD
from lexdb.errors import InputError

_MARGIN = b"\n" * scrubbing.LOOKAHEAD
_COLOUR_CODE = re.compile(rb"\x1b\[[0-9;]*m")
_ACCENT = 0xCC  # the first byte of the usual combining accents
_ACCENTED = re.compile(rb"[A-Za-z](?:\xcc.){1,3}")


def cleaned(pieces: Iterable[bytes], wrapped: bool = True) -> Stream:
    """Clean text from pieces of UTF-8 with line feeds, which may be cut anywhere.

    In `wrapped` text a paragraph may go on after a line feed. It always may after a vertical tab.
    """
    pieces = (_COLOUR_CODE.sub(b"", piece) if b"\x1b" in piece else piece for piece in gathered(pieces))
    blocks = (piece[at : at + BLOCK] for piece in pieces for at in range(0, len(piece), BLOCK))
    raw, held = b"", b"\n"  # what is not yet scrubbed; and what is, after the end of the last unit
    for block, following in pairwise(chain(blocks, [b""])):
        last = not following
        ending = b"\n" if last and not block.endswith(b"\n") else b""
        raw = b"".join([raw, block, ending, _MARGIN if last else b""])
        text = np.empty(len(held) + len(raw) + unwrapping.LOOKAHEAD, np.uint8)
        text[: len(held)] = np.frombuffer(held, np.uint8)
        stop = len(raw) - scrubbing.LOOKAHEAD
        read, size = scrubbing.scrub(np.frombuffer(raw, np.uint8), stop, text, len(held))
        text[size : size + unwrapping.LOOKAHEAD] = scrubbing.LINE_FEED
        units = np.empty(size, np.uint8)
        stop = size if last else size - unwrapping.LOOKAHEAD
        taken, kept = unwrapping.unwrap(text, stop, wrapped, english_table(), spellings(), units)
        raw, held = raw[read:], b"\n" + text[taken:size].tobytes()
        if taken < 0:
            raise InputError(f"has a word longer than the limit of {MAX_WORD:,} bytes, so it is not text")
        if kept:
            yield _composed(units[:kept].tobytes())


def _composed(text: bytes) -> bytes:
    """With combining accents joined to their letters."""

    def compose(letter: re.Match[bytes]) -> bytes:
        return unicodedata.normalize("NFC", letter[0].decode()).encode()

    if _ACCENT not in text:
        return text
    return b"\n".join(_ACCENTED.sub(compose, line) if _ACCENT in line else line for line in text.split(b"\n"))


def utf8(text: str) -> bytes:
    """A Python or JSON string may hold half of a surrogate pair, which is no character."""
    return text.encode(errors="ignore")


def as_line(text: str) -> bytes:
    """A record as one line of text that is not `wrapped`, so that line numbers count records."""
    return with_line_feeds(utf8(text)).replace(b"\n", b"\v") + b"\n"


def clean(text: str) -> bytes:
    """Clean text from a string."""
    return b"".join(cleaned([with_line_feeds(utf8(text))]))
