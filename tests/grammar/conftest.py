import pytest

from lexdb.grammar import treebank
from tests.grammar import toy


@pytest.fixture(scope="session")
def lexicalised():
    return treebank.train(toy.treebank(), "lexicalised", held_out=toy.treebank(100, seed=1))
