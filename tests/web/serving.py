"""A running server and a browser, for the tests and the benchmark."""

import re
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx

from tests.commands import LEXDB
from tests.servers import wait_until

#: One address of each kind.
PAGES = (
    "/",
    "/search?q=tel",
    "/verb/tell",
    "/verb/rely",
    "/examples/tell?frame=np_that",
    "/fillers/tell",
    "/similar/tell",
    "/bias/tell",
    "/frame/np?limit=5&offset=5",
    "/frame/pp?marker=on",
    "/verbs?frames=np",
    "/compare?first=ferry&second=harbour&min_count=1&fdr=1",
    "/history",
)
_SERVING = re.compile(r"Serving (\S+) ")
_QUIET = "gpu", "quic", "background-networking", "component-update", "sync"


@contextmanager
def served(db):
    """A client of `lexdb serve`, which must stop cleanly at Ctrl+C. `said` is what it printed on starting."""
    command = [LEXDB, "serve", "--port", "0", "--db", str(db)]
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(command, stderr=log) as process:
        said = partial(Path(log.name).read_text, "utf-8")
        try:
            wait_until(lambda: process.poll() is not None or _SERVING.search(said()), 120)
            assert process.poll() is None, said()
            with httpx.Client(base_url=_SERVING.search(said())[1], trust_env=False, timeout=60) as client:
                client.said = said()
                yield client
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()
            assert "Traceback" not in said(), said()[-3000:]


def browser_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch(playwright):
    flags = ["--no-first-run", *(f"--disable-{name}" for name in _QUIET)]
    return playwright.chromium.launch(executable_path=browser_path(), args=flags)
