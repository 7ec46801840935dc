"""Vertical text, as for Corpus Workbench and Sketch Engine: a token on each line, with tags between."""

import html
import re
from collections.abc import Iterator

from lexdb.corpus.decoding import lines_of
from lexdb.corpus.formats.passages import CONTINUED, as_written, cleaned_passages
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

_BOUNDARY = re.compile(r"</?(?:s|p|u|sentence|paragraph|head|item|cell|caption|sp|div|text|doc)[\s/>]")
_NUMBERED = re.compile(rb"^1\t.*\n2\t", re.MULTILINE)
_GLUE = "\0"
_MOST_TOKENS = 10_000  # that are held at once


def read(source: Source) -> Stream:
    return cleaned_passages(_sentences(source))


def _sentences(source: Source) -> Iterator[tuple[int, str]]:
    column = 1 if _NUMBERED.search(source.head, 0, 2000) else 0
    separator = "\t" if b"\t" in source.head else None
    first, fresh = CONTINUED, True
    tokens: list[str] = []
    for number, line in enumerate(map(str.strip, lines_of(source.stream)), 1):
        is_tag = line.startswith("<") and line.endswith(">") and line[1] != "\t"
        ends = not line or (is_tag and _BOUNDARY.match(line) is not None)
        if tokens and (ends or len(tokens) >= _MOST_TOKENS):
            yield first, _text(tokens)
            first, tokens = CONTINUED, []
        if ends:
            fresh = True
        elif not is_tag and not line.startswith("# "):
            first, fresh = number if fresh else first, False
            tokens += line.split(separator, 2)[column : column + 1]
        elif line in ("<g/>", "<g />"):
            tokens.append(_GLUE)
    if tokens:
        yield first, _text(tokens)


def _text(tokens: list[str]) -> str:
    return as_written(html.unescape(" ".join(tokens).replace(f" {_GLUE} ", ""))).replace("\n", " ")
