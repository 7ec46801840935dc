"""`lexdb`, with a reader that obeys the files in a folder: `python -m tests.service.rigged FOLDER ARGUMENTS`.

hold     stop in the middle of a batch while this file exists, leaving a file named held-PID
slow     take this many seconds over each million bytes
deadly   die on a chunk that holds this text
faulty   raise on a chunk that holds this text
version  (at the start) be this version of the reader
"""

import os
import signal
import sys
import time
from pathlib import Path

from lexdb.cli import main
from lexdb.readers.brent import BrentReader

FOLDER = Path(sys.argv.pop(1))
honest_read = BrentReader.read


def order(name):
    try:
        return (FOLDER / name).read_bytes()
    except FileNotFoundError:
        return None


def read(self, text):
    if b"wait for us" not in text:  # a worker's warming up
        while order("hold") is not None:
            (FOLDER / f"held-{os.getpid()}").touch()
            time.sleep(0.02)
    if pace := order("slow"):
        time.sleep(float(pace) * len(text) / 1e6)
    if (word := order("deadly")) and word in text:
        os.kill(os.getpid(), signal.SIGKILL)
    if (word := order("faulty")) and word in text:
        raise ValueError("cannot read this")
    return honest_read(self, text)


BrentReader.read = read
if version := order("version"):
    BrentReader.version = version.decode()
main()
