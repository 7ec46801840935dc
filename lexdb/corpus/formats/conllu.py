"""CoNLL-U, with each sentence as a unit. The rows are left for the tree reader."""

import re

from lexdb.corpus.decoding import too_long, whole_lines
from lexdb.corpus.document import UNIT_END, WRAP
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

MAX_SENTENCE_BYTES = 2_000_000

_BLANK_LINE = re.compile(rb"\n[ \t]++(?=\n)")
_CONTROLS = bytes.maketrans(bytes(set(range(32)) - set(b"\t\n")), b" " * 30)


def read(source: Source) -> Stream:
    held = b""
    for line, block in whole_lines(source.stream):
        first_line = line - held.count(b"\n")
        text = _BLANK_LINE.sub(b"\n", held + block.translate(_CONTROLS))
        sentences, gap, held = text.rpartition(b"\n\n")
        if gap:
            yield _units(sentences + gap)
        elif len(held) > MAX_SENTENCE_BYTES:
            raise too_long(first_line, "a sentence with no blank line to end it", MAX_SENTENCE_BYTES)
    if held:
        yield _units(held)


def _units(sentences: bytes) -> bytes:
    return sentences.replace(b"\n", WRAP).replace(2 * WRAP, 2 * UNIT_END)[:-1] + UNIT_END
