"""Plain text: wrapped, or with a sentence or a paragraph on each line."""

from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream


def read(source: Source) -> Stream:
    return cleaned(source.stream)
