"""WikiExtractor's output: a paragraph on each line, between <doc> lines."""

import re

from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.decoding import whole_lines
from lexdb.corpus.formats.remnants import without_html
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

_TAG = re.compile(rb"<(?:doc [^\n<]*|/?[A-Za-z]++(?: [^<>\n]*+)?/?)>")  # its own, and the wiki's


def read(source: Source) -> Stream:
    blocks = (_TAG.sub(b" ", without_html(block)) for _, block in whole_lines(source.stream))
    return cleaned(blocks, wrapped=False)
