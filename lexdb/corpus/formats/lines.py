"""Plain text in which no sentence goes on past the end of a line."""

from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream


def read(source: Source) -> Stream:
    return cleaned(source.stream, wrapped=False)
