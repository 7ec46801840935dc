"""Project Gutenberg's e-texts, one or several in a file, without their headers, credits and licences."""

import re

from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.decoding import whole_lines
from lexdb.corpus.formats.sniffing import GUTENBERG_START
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

_CREDITS = rb"(?:\s*\n *(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced))(?:.+\n)+)?"
_START = re.compile(
    rb"(?:%b)[^*\n]*(?:\n[^*\n]+\*)?.*%b" % (GUTENBERG_START.pattern, _CREDITS), re.IGNORECASE
)
_END = re.compile(rb"\n[* ]*End of (?:(?:the|this) )?Project Gutenberg", re.IGNORECASE)


def read(source: Source) -> Stream:
    return cleaned(_books(source))


def _books(source: Source) -> Stream:
    inside = not GUTENBERG_START.search(source.head)
    for _, lines in whole_lines(source.stream):
        block, at = b"\n" + lines, 1
        while at < len(block):
            found = _END.search(block, at - 1) if inside else _START.search(block, at)
            end = len(block) if not found else found.start() + 1 if inside else found.end()
            yield block[at:end] if inside else b"\n" * block.count(b"\n", at, end)
            at, inside = end, inside != bool(found)
