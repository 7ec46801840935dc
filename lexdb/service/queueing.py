"""Handing waiting chunks to the workers. The database says what is to be done; messages only prompt it."""

import logging
import time
from contextlib import closing
from typing import Protocol

from lexdb.errors import UnreachableError, UsageError
from lexdb.ingest.counting import FOLD_SECONDS, Counted, fold
from lexdb.ingest.threads import Progress, no_progress
from lexdb.service import settings
from lexdb.service.outages import briefly, patiently
from lexdb.store import leases, status
from lexdb.store.database import Database
from lexdb.table import Table

#: The broker never holds many more messages than this. Each worker tops the queue up as it goes.
MAX_MESSAGES = 400
_LOST_AFTER = 900  # seconds, while other messages are queued
_LOOK_SECONDS = 0.25

log = logging.getLogger(__name__)


class Queue(Protocol):
    """Each method raises UnreachableError while the broker is away."""

    def length(self) -> int: ...

    def send(self, batches: list[list[int]]) -> None: ...

    def close(self) -> None: ...


def _connect(broker: str | None) -> Queue:
    url = settings.broker_url(broker)
    from lexdb.workers.broker import Broker

    queue: Queue = Broker.at(url)
    return queue


def check_broker(database: Database, broker: str | None) -> None:
    """Refuse a missing, bad or unreachable broker, and a database that workers could not open."""
    if database.name in ("None", ":memory:"):
        raise UsageError("workers cannot reach a database in memory: give a path or a PostgreSQL URL")
    with closing(_connect(broker)) as queue:
        queue.length()


def dispatch(database: Database, queue: Queue, short: int = MAX_MESSAGES // 2) -> int:
    """If the queue is `short`, park what has failed too often and send what is due. Return how many went."""
    queued = queue.length()
    if queued > short:
        return 0
    with briefly(database) as connection:
        parked = leases.park_exhausted(connection)
    for chunk in parked:
        log.warning("Parked until `lexdb retry`: %s", chunk)
    # Once the queue is empty, a chunk that was sent and is not taken soon has lost its message.
    lost_after = _LOST_AFTER if queued else settings.interval("lease") / 4
    with briefly(database) as connection:
        batches = leases.to_send(connection, MAX_MESSAGES - queued, lost_after)
    queue.send(batches)
    return len(batches)


def hand_over(
    database: Database, broker: str | None, wait: bool, progress: Progress = no_progress
) -> Counted:
    """Queue the waiting chunks. With `wait`, return once all are counted and folded, or parked."""
    with closing(_connect(broker)) as queue:
        if wait:
            return _Vigil(database, queue, progress).keep()
        with database.read() as connection:
            waiting = status.backlog(connection).chunks
        if not waiting:
            fold(database)  # a text that another corpus holds has no chunk to read
            return Counted()
        try:
            dispatch(database, queue)
        except UnreachableError as error:
            return Counted(notices=[f"The text is stored, and the next sweep will queue it: {error}"])
        return Counted(notices=[f"Chunks waiting for the workers: {waiting:,}; see `lexdb status`"])


class _Vigil:
    """Watches the backlog drain. It sweeps as it waits, so that it needs no beat."""

    def __init__(self, database: Database, queue: Queue, progress: Progress) -> None:
        self.database, self.queue, self.progress = database, queue, progress
        self.lease = settings.interval("lease")
        self.moved_at = self.folded_at = time.monotonic()
        self.swept_at = self.moved_at - self.lease
        self.left, self.warned = status.Backlog(0, 0, 0), False
        self.chunks = self.words = 0

    def keep(self) -> Counted:
        known = {row["chunk"] for row in patiently(self._parked)}
        errors = []
        while patiently(self._look):
            if reason := patiently(self._trouble):
                errors.append(reason)
                break
            time.sleep(_LOOK_SECONDS)
        patiently(lambda: fold(self.database))
        parked = [row for row in patiently(self._parked) if row["chunk"] not in known]
        errors += [
            f"{row['path']}, from line {row['line']}: {row['error']}; the chunk is parked until `lexdb retry`"
            for row in parked
        ]
        return Counted(max(self.chunks - self.left.chunks - len(parked), 0), errors=errors)

    def _parked(self) -> Table:
        with self.database.read() as connection:
            return status.parked(connection)

    def _look(self) -> bool:
        """Report progress, do what is due, and say whether any chunk still waits."""
        with self.database.read() as connection:
            left, now = status.backlog(connection), time.monotonic()
        if left.leased or left.chunks != self.left.chunks:
            self.moved_at, self.warned = now, False
        self.chunks += max(left.chunks - self.left.chunks, 0)
        self.words += max(left.words - self.left.words, 0)
        self.left = left
        self.progress("counting", self.words - left.words, self.words)
        if left.chunks and now - self.swept_at >= self.lease / 10:
            dispatch(self.database, self.queue)
            self.swept_at = now
        if now - self.folded_at > FOLD_SECONDS:
            fold(self.database)
            self.folded_at = time.monotonic()
        return left.chunks > 0

    def _trouble(self) -> str | None:
        """Why it is no use waiting, if the workers decline. If there are none, say so and wait on."""
        if time.monotonic() - self.moved_at < self.lease / 2:
            return None
        with self.database.read() as connection:
            reason = leases.why_declined(connection)
        if not reason and not self.warned:
            self.warned = True
            log.warning("No worker is taking chunks: start `lexdb worker` on this database and broker.")
        return reason
