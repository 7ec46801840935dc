import pytest

from lexdb import Lexicon
from tests.explore.trees import clause, written

HOME = (
    clause("give", "him", "tea") * 30,
    clause("give", "tea", pp="to him") * 10,
    clause("give", "tea", pp="to science") * 5,
    clause("give", subject="tea", passive=True) * 5,
    clause("give", particle="up") * 10,
    clause("donate", "money", pp="to them") * 20,
    clause("drink", "tea") * 20,
    clause("drink", "wine") * 20,
    clause("sip", "wine") * 20,
    clause("eat", "bread", pp="with fork") * 20,
    clause("eat", "bread") * 20,
    clause("show", "her", "bread") * 30,
    clause("show", that=True) * 10,
    clause("sleep") * 40,
    clause("rely", pp="on him") * 40,
    clause("discuss", "money") * 400,
)
LAB = (
    clause("show", "her", "bread") * 10,
    clause("show", that=True) * 30,
    clause("sleep") * 30,
    clause("eat", "bread", pp="with fork") * 14,
    clause("eat", "bread") * 16,
)


@pytest.fixture(scope="session")
def texts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    return {"home": written(folder / "home.conllu", *HOME), "lab": written(folder / "lab.conllu", *LAB)}


def fill(lexicon, texts):
    for corpus, path in texts.items():
        lexicon.ingest(path, corpus=corpus, jobs=1)
    lexicon.decide("frequency")
    return lexicon


@pytest.fixture
def own(lexicon, texts):
    """The corpora `home` and `lab`, in a database that the test may change."""
    return fill(lexicon, texts)


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def filled(request, tmp_path_factory, texts):
    """The same, only to read."""
    is_server = request.param == "postgresql"
    url = (
        request.getfixturevalue("postgres").new_database()
        if is_server
        else tmp_path_factory.mktemp("db") / "a.db"
    )
    with Lexicon(url) as lexicon:
        yield fill(lexicon, texts)


@pytest.fixture(scope="session")
def db(tmp_path_factory, texts):
    """The option that gives a command the same."""
    with Lexicon(tmp_path_factory.mktemp("db") / "a.db") as lexicon:
        return "--db", fill(lexicon, texts).database.name
