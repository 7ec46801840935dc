"""Ingesting a folder's files as they arrive."""

import logging
import os
from dataclasses import dataclass, replace
from threading import Event
from time import monotonic
from typing import TYPE_CHECKING

from lexdb.errors import InputError, ReadOnlyError, StoreError
from lexdb.ingest import counting, storing
from lexdb.readers.registry import DEFAULT_READER
from lexdb.service import queueing, upkeep
from lexdb.service.folder import Folder
from lexdb.store import state, status
from lexdb.store.dialects import Lock

if TYPE_CHECKING:
    from lexdb.lexicon import Lexicon

_LOOK_SECONDS = 1.0
_REST = 5  # times as long as a look took, so that a huge folder does not take a whole core
_RETRY_SECONDS = 5.0

log = logging.getLogger(__name__)


@dataclass
class Watch:
    """With `queue`, workers count and beat decides. Without, this process does both."""

    lexicon: "Lexicon"
    path: str
    request: storing.Request
    settle: float
    decide_every: float
    jobs: int | None
    queue: bool
    broker: str | None

    def run(self, stop: Event) -> None:
        folder = self._start()
        said: set[str] = set()
        uncounted, decide_at = True, monotonic()
        while not stop.is_set():
            began = monotonic()
            ready = folder.finished()
            pause = max(min(_LOOK_SECONDS, self.settle or _LOOK_SECONDS), _REST * (monotonic() - began))
            troubles = set(folder.obstacles)
            try:
                if ready:
                    uncounted = True
                    self._store(ready)
                    folder.mark_taken(ready)
                if uncounted:
                    self._count()
                    uncounted = False
                if not self.queue and monotonic() >= decide_at:
                    upkeep.decide(self.lexicon)
                    decide_at = monotonic() + self.decide_every
            except ReadOnlyError:
                raise
            except StoreError as error:  # a server is away, or a disk is full
                troubles.add(f"Trying again until this passes: {error}")
                pause = _RETRY_SECONDS
            for trouble in sorted(troubles - said):
                log.warning("%s", trouble)
            said = troubles
            stop.wait(pause)

    def _start(self) -> Folder:
        database = self.lexicon.database
        if not os.path.isdir(self.path):
            raise InputError(f"{self.path} is not a folder")
        if self.queue:
            queueing.check_broker(database, self.broker)
        with database.write(Lock.CHUNKS) as connection:
            state.choose_reader(connection, self.request.reader, DEFAULT_READER)
            stored = status.stamps(connection, self.request.corpus)
        where = "the workers count" if self.queue else "counting here"
        log.info(
            "Watching %s for the corpus %r of %s; %s", self.path, self.request.corpus, database.name, where
        )
        return Folder(self.path, self.settle, stored, database.name)

    def _store(self, stamps: dict[str, str]) -> None:
        stored = storing.store(self.lexicon.database, stamps, replace(self.request, stamps=stamps), self.jobs)
        for message in stored.errors + stored.notices:
            log.warning("%s", message)
        if stored.outcomes:
            log.info(
                "Files: %s", ", ".join(f"{n:,} {outcome}" for outcome, n in sorted(stored.outcomes.items()))
            )

    def _count(self) -> None:
        if self.queue:
            counted = queueing.hand_over(self.lexicon.database, self.broker, wait=False)
        else:
            counted = counting.count_waiting(self.lexicon.database, self.jobs)
        for notice in counted.notices:
            log.info("%s", notice)
        for error in counted.errors:
            log.warning("%s", error)
