import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def pytest_addoption(parser):
    default = os.environ.get("LEXDB_DATA")
    parser.addoption("--data", default=default, help="the folder of real corpora and treebanks")


@pytest.fixture(scope="session")
def data(request):
    """The real data folder. Tests that ask for it are skipped where it is not given."""
    folder = request.config.getoption("--data")
    if not folder:
        pytest.skip("needs --data or LEXDB_DATA")
    return Path(folder).resolve()
