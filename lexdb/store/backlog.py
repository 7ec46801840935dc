"""Chunks that wait to be read or folded, and the one transaction that marks each as read."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, exists, func, null, or_, select, update

from lexdb.corpus.document import Kind
from lexdb.store import state
from lexdb.store.dialects import Lock, among, fetch, insert_at_once, lock
from lexdb.store.tables import chunk_texts, chunks, increments, source_chunks, sources

#: The kind of a chunk that has counts and no text.
SNAPSHOT = "snapshot"

Move = tuple[int, int | None, int | None]  # a chunk, the part that it leaves and the part that it joins


@dataclass(frozen=True)
class Job:
    chunk_id: int
    kind: Kind
    data: bytes  # the text, compressed


@dataclass(frozen=True)
class Result:
    chunk_id: int
    data: bytes  # the increments, packed
    words: int | None = None  # of parsed input, whose words are known only once it is read


def claim_version(connection: Connection, version: str) -> bool:
    """Whether this reader version may read the waiting chunks. The first to ask sets the version."""
    if state.current(connection).wanted_version is None:
        lock(connection, Lock.CHUNKS)
        if state.current(connection).wanted_version is None:
            state.change(connection, counted_version=version, wanted_version=version)
    return bool(state.current(connection).wanted_version == version)


def waiting(connection: Connection) -> list[tuple[int, int, int]]:
    """Each waiting chunk's id, size in bytes and words, oldest first."""
    query = select(chunks.c.id, chunks.c.size, chunks.c.words).where(chunks.c.status == "waiting")
    return fetch(connection, query.order_by(chunks.c.id))


def jobs(connection: Connection, chunk_ids: Sequence[int]) -> list[Job]:
    """The texts of those of the chunks that still wait."""
    query = select(chunks.c.status, chunks.c.id, chunks.c.kind, chunk_texts.c.data).join(chunk_texts)
    rows = fetch(connection, query.where(among(connection, chunks.c.id, chunk_ids)))
    return [Job(*job) for status, *job in rows if status == "waiting"]


def commit(connection: Connection, version: str, results: Sequence[Result]) -> int:
    """Mark chunks done, and add the increments of those that this transaction marked. Return how many."""
    lock(connection, Lock.CHUNKS, shared=True)
    if state.current(connection).wanted_version != version:
        return 0
    by_id = {result.chunk_id: result for result in results}
    unread = select(chunks.c.id).where(among(connection, chunks.c.id, by_id), chunks.c.status != "done")
    ours = connection.scalars(unread.order_by(chunks.c.id).with_for_update()).all()
    done = {"status": "done", "error": None, "leased_until": None, "changed_at": time.time()}
    connection.execute(update(chunks).where(among(connection, chunks.c.id, ours)).values(done))
    insert_at_once(connection, increments, [(number, version, by_id[number].data) for number in ours])
    if sizes := [{"chunk": n, "read": by_id[n].words} for n in ours if by_id[n].words is not None]:
        resize = update(chunks).where(chunks.c.id == bindparam("chunk")).values(words=bindparam("read"))
        connection.execute(resize, sizes)
    return len(ours)


def park(connection: Connection, chunk_id: int, error: str) -> str | None:
    """Set a chunk aside until it is retried. Return its file and line, if a file still holds it."""
    lock(connection, Lock.CHUNKS, shared=True)
    parked = {"status": "parked", "error": error, "leased_until": None, "changed_at": time.time()}
    chunk = chunks.c.id == chunk_id
    connection.execute(update(chunks).where(chunk, chunks.c.status == "waiting").values(parked))
    places = select(sources.c.path, chunks.c.line).select_from(chunks.join(source_chunks).join(sources))
    place = connection.execute(places.where(chunk).order_by(sources.c.path)).first()
    return f"{place.path}, from line {place.line}" if place else None


def start_recount(connection: Connection, version: str) -> None:
    """Make every text wait for this reader version. Hold Lock.COUNTS and Lock.CHUNKS.

    The old counts stay until a fold finds nothing waiting. Asking again goes on from where it stopped.
    """
    counted = state.current(connection).counted_version or version
    state.change(connection, counted_version=counted, wanted_version=version)
    texts = select(chunks.c.id).where(chunks.c.kind != SNAPSHOT)
    abandoned = increments.c.version.not_in([counted, version])
    connection.execute(delete(increments).where(abandoned, increments.c.chunk_id.in_(texts)))
    read = exists().where(increments.c.chunk_id == chunks.c.id, increments.c.version == version)
    held = update(chunks).where(chunks.c.kind != SNAPSHOT, chunks.c.part_id.is_not(None))
    connection.execute(held.where(read, chunks.c.status != "done").values(status="done", error=None))
    fresh = {"attempts": 0, "error": None, "queued_at": None, "leased_until": None, "changed_at": time.time()}
    connection.execute(held.where(~read).values(status="waiting", **fresh))


def count_with_status(connection: Connection, status: str) -> int:
    return connection.execute(select(func.count()).where(chunks.c.status == status)).scalar_one()


def stale_snapshots(connection: Connection, version: str) -> list[str]:
    """The paths of the snapshots that another reader version counted."""
    read = exists().where(increments.c.chunk_id == chunks.c.id, increments.c.version == version)
    paths = select(sources.c.path).select_from(sources.join(source_chunks).join(chunks)).distinct()
    return sorted(connection.scalars(paths.where(chunks.c.kind == SNAPSHOT, ~read)))


def moves(connection: Connection, version: str, afresh: bool) -> list[Move]:
    """The chunks whose counts are not where they belong. A swap waits until all its new chunks are read."""
    read = exists().where(increments.c.chunk_id == chunks.c.id, increments.c.version == version)
    unread = chunks.c.part_id.is_not(None), chunks.c.status != "parked", chunks.c.swap.is_not(None), ~read
    unfinished = select(chunks.c.swap).where(*unread).correlate(None)
    old = null() if afresh else chunks.c.counted_in
    query = select(chunks.c.id, old, chunks.c.part_id).where(chunks.c.part_id.is_distinct_from(old), read)
    return fetch(
        connection,
        query.where(or_(chunks.c.swap.is_(None), chunks.c.swap.not_in(unfinished))).order_by(chunks.c.id),
    )


def fold_is_due(connection: Connection) -> bool:
    """Whether a fold may have something to do."""
    now = state.current(connection)
    orphans = exists().where(chunks.c.part_id.is_(None), chunks.c.counted_in.is_(None))
    if now.wanted_version != now.counted_version and not count_with_status(connection, "waiting"):
        return True
    return bool(connection.scalar(select(orphans)) or moves(connection, now.counted_version, afresh=False))
