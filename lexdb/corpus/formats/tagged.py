"""Text with a tag on each word, as word_TAG or word/TAG."""

import re

from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.decoding import whole_lines
from lexdb.corpus.formats.passages import as_written
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

# Besides tags: sentence marks, and the chunk brackets and rules of the Penn Treebank's tagged files.
_TAG = r"%s(?<=\S.)[^\s%s]++(?!\S)"
_NOT_A_WORD = re.compile(r"(?<!\S)(?:[\[\]]|={10,}|</?\w+>)(?!\S)")


def read(source: Source) -> Stream:
    mark = "_" if source.head.count(b"_") > source.head.count(b"/") else "/"
    tag = re.compile(_TAG % (mark, mark))
    blocks = (tag.sub("", _NOT_A_WORD.sub("", block.decode())) for _, block in whole_lines(source.stream))
    return cleaned(as_written(block).encode() for block in blocks)
