import pytest

from lexdb.corpus.files import clean
from lexdb.readers.annotation import annotate
from lexdb.readers.parser.reader import ParserReader


@pytest.fixture(scope="session")
def reader():
    return ParserReader()


@pytest.fixture(scope="session")
def frames(reader):
    """Each verb of a text with its frame, and its marker if it has one."""

    def read(text):
        text = clean(text)
        return [" ".join(filter(None, row[3:6])) for row in annotate(reader.read(text), text)]

    return read
