import os
from itertools import count
from pathlib import Path

import pytest

from lexdb import Lexicon
from tests.servers import Postgres, Redis


def pytest_addoption(parser):
    default = os.environ.get("LEXDB_DATA")
    parser.addoption("--data", default=default, help="the folder of real corpora and treebanks")


def pytest_configure():
    """No test may reach the database or the broker of whoever runs it."""
    for name in ("LEXDB_URL", "LEXDB_BROKER_URL", "LEXDB_MODEL"):
        os.environ.pop(name, None)


@pytest.fixture(scope="session")
def data(request):
    """The real data folder. Tests that ask for it are skipped where it is not given."""
    folder = request.config.getoption("--data")
    if not folder:
        pytest.skip("needs --data or LEXDB_DATA")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def postgres():
    with Postgres("fsync=off") as server:
        yield server


@pytest.fixture
def redis_server():
    with Redis() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def new_url(request, tmp_path):
    """Makes empty databases. A test that uses it runs on each kind."""
    if request.param == "postgresql":
        with request.getfixturevalue("postgres").throwaway_databases() as new_database:
            yield new_database
    else:
        numbers = count(1)
        yield lambda: str(tmp_path / f"lexicon{next(numbers)}.db")


@pytest.fixture
def url(new_url):
    return new_url()


@pytest.fixture
def lexicon(url):
    with Lexicon(url) as opened:
        yield opened
