"""What a worker does with a message: lease its chunks, read them and commit."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from lexdb.errors import StoreError
from lexdb.ingest.counting import Failure, read_jobs, waiting_jobs
from lexdb.readers.registry import load_reader
from lexdb.service import settings
from lexdb.service.outages import briefly, patiently
from lexdb.service.queueing import Queue, dispatch
from lexdb.service.upkeep import is_drained
from lexdb.store import backlog, leases, state
from lexdb.store.backlog import Result
from lexdb.store.database import Database

P = ParamSpec("P")
T = TypeVar("T")

_FEW_MESSAGES = 50

log = logging.getLogger(__name__)


@cache
def warm_up(reader: str) -> str:
    """Load a reader and compile its kernels, and return its version."""
    loaded = load_reader(reader)
    loaded.read(b"She told him to wait for us.\n")
    return loaded.version


def reader_of(database: Database) -> str | None:
    with database.read() as connection:
        reader: str | None = state.current(connection).reader
    return reader


def work(database: Database, queue: Queue, chunk_ids: Sequence[int]) -> bool:
    """Count a message's chunks, and top a short queue up. Say whether they were the last that waited."""
    if not count_chunks(database, chunk_ids):
        return False
    return not dispatch(database, queue, _FEW_MESSAGES) and is_drained(database)


def count_chunks(database: Database, chunk_ids: Sequence[int]) -> int:
    """Count those of the chunks that wait and that no other worker holds. Return how many were tried."""
    reader = patiently(lambda: reader_of(database))
    if reader is None:
        return 0
    version, began = warm_up(reader), time.monotonic()
    ours = _write(database, _lease, reader, version, chunk_ids)
    if not ours:
        return 0
    with _renewing(database, ours):
        outcomes = read_jobs(reader, patiently(lambda: waiting_jobs(database, ours)))
        try:
            done = _write(database, backlog.commit, version, [o for o in outcomes if isinstance(o, Result)])
        except StoreError:  # such as a full disk
            _write(database, leases.give_back, ours)
            raise
    for failure in (outcome for outcome in outcomes if isinstance(outcome, Failure)):
        log.warning("Chunk %d failed: %s", failure.chunk_id, failure.error)
        _write(database, leases.fail, failure.chunk_id, failure.error)
    log.info("Counted %d of %d chunks from %d in %.2f s", done, len(ours), ours[0], time.monotonic() - began)
    return len(ours)


def _write(
    database: Database, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """One transaction. An outage is waited out with the work in hand, so it costs a chunk no attempt."""

    def attempt() -> T:
        with briefly(database) as connection:
            return change(connection, *args, **kwargs)

    return patiently(attempt)


def _lease(connection: Connection, reader: str, version: str, chunk_ids: Sequence[int]) -> list[int]:
    now = state.current(connection)
    if now.reader != reader or not (now.wanted_version == version or leases.any_waiting(connection)):
        return []
    if now.wanted_version == version or backlog.claim_version(connection, version):
        return leases.take(connection, chunk_ids, settings.interval("lease"))
    reason = (
        f"a worker has version {version} of the {reader} reader, and the database wants "
        f"{state.current(connection).wanted_version}, so the text is stored and waits: "
        "give all workers one version, and run `lexdb recount` with it"
    )
    log.warning("Declined: %s", reason)
    leases.decline(connection, chunk_ids, reason)
    return []


@contextmanager
def _renewing(database: Database, chunk_ids: Sequence[int]) -> Iterator[None]:
    """Keep the leases for as long as this process lives, so that they can be short."""
    finished, seconds = threading.Event(), settings.interval("lease")

    def renew() -> None:
        while not finished.wait(seconds / 3):
            with suppress(StoreError), briefly(database) as connection:
                leases.renew(connection, chunk_ids, seconds)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
