"""A running server and a browser, for the tests and the benchmark."""

import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

import httpx

from tests.commands import LEXDB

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
_QUIET = "gpu", "quic", "background-networking", "component-update", "sync"


@contextmanager
def served(db):
    """A client of `lexdb serve`, which must stop cleanly at Ctrl+C. `said` is what it printed on starting."""
    command = [LEXDB, "serve", "--port", "0", "--db", str(db)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            said = ""
            while not (address := re.search(r"Serving (\S+)", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            with httpx.Client(base_url=address[1], trust_env=False, timeout=60) as client:
                client.said = said
                yield client
        finally:
            process.send_signal(signal.SIGINT)
            complaints = process.stderr.read()
    assert "Traceback" not in complaints, complaints


def browser_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch(playwright):
    flags = ["--no-first-run", *(f"--disable-{name}" for name in _QUIET)]
    return playwright.chromium.launch(executable_path=browser_path(), args=flags)
