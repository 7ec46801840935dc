"""Telling which of a folder's files are new or changed, and finished."""

import os
import signal
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from lexdb.corpus.files import locations
from lexdb.errors import InputError
from lexdb.ingest.storing import stamp

#: Names that downloaders and editors give to files that they have not finished.
_UNFINISHED = (".part", ".partial", ".tmp", ".temp", ".crdownload", ".download", ".filepart", ".swp", "~")


@dataclass
class _Sighting:
    stamp: str
    changed: int  # the inode's time, which a mended permission moves too
    since: float
    taken: bool = False


class Folder:
    """Polled, since change notices do not cross network mounts, and do not cover the time we were away."""

    def __init__(self, path: str, settle: float, stored: Collection[tuple[str, str]], own: str) -> None:
        """`stored` has the paths and stamps that need no reading. `own` is the database's path."""
        self._path, self._settle, self._stored = path, settle, stored
        self._own = own, f"{own}-journal"
        self._seen: dict[str, _Sighting] = {}
        #: What is holding files back, as of the last look.
        self.obstacles: set[str] = set()

    def finished(self) -> dict[str, str]:
        """The stamps of files not yet taken that have stayed as they are, and that no program is writing."""
        seen, ready, self.obstacles = {}, {}, set()
        for path, changed in self._files():
            if (current := stamp(path)) is None:
                continue
            last = self._seen.get(path)
            if last is None or (last.stamp, last.changed) != (current, changed):
                last = _Sighting(current, changed, monotonic(), (path, current) in self._stored)
            seen[path] = last
            if not last.taken and monotonic() - last.since >= self._settle:
                if is_open_for_writing(path):
                    self.obstacles.add(f"{path} is open for writing, and will be read once it is closed")
                else:
                    ready[path] = current
        self._seen, self._stored = seen, ()
        return ready

    def mark_taken(self, paths: Collection[str]) -> None:
        """Offer these no more until they change."""
        for path in paths:
            self._seen[path].taken = True

    def _files(self) -> Iterator[tuple[str, int]]:
        if not os.path.isdir(self._path):
            self.obstacles.add(f"the folder {self._path} is gone, and will be watched again if it returns")
            return
        with suppress(InputError):  # the folder is empty
            for path in locations([self._path]):
                if path not in self._own and not path.lower().endswith(_UNFINISHED):
                    with suppress(OSError):  # it has just been moved or deleted
                        yield path, os.stat(path).st_ctime_ns


def is_open_for_writing(path: str) -> bool:
    """Linux refuses a read lease on such a file. It tells only the file's owner, and root."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        with open(path, "rb") as file:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # a writer's arrival would send a fatal SIGIO
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
