"""For formats that rewrite their lines: putting each passage back on the line where it began."""

import re
from collections.abc import Iterable

from lexdb.corpus.cleaning import cleaned, utf8
from lexdb.corpus.document import ESCAPES
from lexdb.corpus.streams import Stream

#: In place of a line number: the text goes on from that before it.
CONTINUED = 0

_BRACKET = re.compile("|".join(ESCAPES))
_LOOSE_SPACE = re.compile(r" (?:(?=(?:[,.;:?!)\]”]++|n['’]t|['’](?:s|d|m|ll|re|ve))(?!\S))|(?<=[(\[“] ))")


def cleaned_passages(passages: Iterable[tuple[int, str]]) -> Stream:
    """Clean text from rising line numbers, each with the text that starts there, which has no line feed."""

    def pieces() -> Stream:
        current, same_line = 1, ""
        for line, text in passages:
            gap = " " if line == CONTINUED else "\n" * (line - current) or same_line
            yield utf8(gap + text)
            current, same_line = max(line, current), "\v\v"

    return cleaned(pieces(), wrapped=False)


def as_written(tokens: str) -> str:
    """Text from tokens with spaces between them: `do n't go .` gives `don't go.`"""
    return _LOOSE_SPACE.sub("", _BRACKET.sub(lambda bracket: ESCAPES[bracket[0]], tokens))
