"""Which waiting chunks to send to the workers, and which a worker has in hand.

None of this is needed for counts to be exact, which `backlog.commit` sees to. It saves work from being done
twice, finds work that was lost, and notices a chunk that kills whoever reads it.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, exists, or_, select, update

from lexdb.store import backlog
from lexdb.store.dialects import Lock, among, clock, fetch, lock
from lexdb.store.tables import chunks

#: The most chunks in a batch at each attempt. The last is made alone, so none is parked for another's fault.
BATCH_CHUNKS = (500, 20, 1)
MAX_ATTEMPTS = len(BATCH_CHUNKS)
#: A batch's text: the least, and the most once so much waits that every worker has plenty.
BATCH_BYTES, LONG_BATCH_BYTES = 1 << 19, 4 << 20
_SHARES = 64  # a batch grows to this part of the text that waits behind it
_CHUNKS_AT_ONCE = 20_000
_DIED = f"its worker died or hung while reading it, {MAX_ATTEMPTS} times"

c = chunks.c
_waiting = c.status == "waiting"


def _change(connection: Connection, chunk_ids: Sequence[int], *conditions: Any, **values: Any) -> list[int]:
    """Update those of the chunks that wait and meet the conditions, and return their ids."""
    lock(connection, Lock.CHUNKS, shared=True)
    rows = select(c.id, c.status).where(among(connection, c.id, chunk_ids), *conditions).order_by(c.id)
    chosen = [number for number, status in connection.execute(rows.with_for_update()) if status == "waiting"]
    if chosen:
        connection.execute(update(chunks).where(among(connection, c.id, chosen)).values(values))
    return chosen


def _free(now: float) -> Any:
    return or_(c.leased_until.is_(None), c.leased_until < now)


def to_send(connection: Connection, messages: int, lost_after: float) -> list[list[int]]:
    """Mark up to so many batches as queued, and return them. Chunks that have failed go first.

    A chunk is due if it was never sent, its lease ran out, or no worker took it in `lost_after` seconds.
    """
    now = clock(connection)
    unsent = or_(c.queued_at.is_(None), c.queued_at < now - lost_after)
    due = _free(now), unsent, c.attempts < MAX_ATTEMPTS
    query = select(c.id, c.size, c.attempts).where(_waiting, *due).order_by(c.id).limit(_CHUNKS_AT_ONCE)
    rows = fetch(connection, query)
    batches: list[list[int]] = []
    for attempt in reversed(range(MAX_ATTEMPTS)):
        batches += _batches([(n, size) for n, size, tried in rows if tried == attempt], BATCH_CHUNKS[attempt])
    del batches[messages:]
    if not batches:
        return []
    ours = set(_change(connection, [n for batch in batches for n in batch], *due, queued_at=now))
    return [kept for batch in batches if (kept := [number for number in batch if number in ours])]


def _batches(sized: list[tuple[int, int]], most: int) -> Iterator[list[int]]:
    """Long batches cost the database less, and short ones at the end let the workers finish together."""
    behind, batch, weight = sum(size for _, size in sized), [], 0
    for number, size in sized:
        batch.append(number)
        behind, weight = behind - size, weight + size
        if len(batch) == most or weight >= min(max(behind // _SHARES, BATCH_BYTES), LONG_BATCH_BYTES):
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def take(connection: Connection, chunk_ids: Sequence[int], seconds: float) -> list[int]:
    """Lease those of the chunks that nobody holds. The attempt is on record before the reading starts."""
    now = clock(connection)
    allowed = c.attempts < sum(len(chunk_ids) <= most for most in BATCH_CHUNKS)
    lease = {"attempts": c.attempts + 1, "leased_until": now + seconds, "queued_at": None, "error": None}
    return _change(connection, chunk_ids, _free(now), allowed, **lease)


def renew(connection: Connection, chunk_ids: Sequence[int], seconds: float) -> None:
    _change(connection, chunk_ids, c.leased_until.is_not(None), leased_until=clock(connection) + seconds)


def fail(connection: Connection, chunk_id: int, error: str) -> None:
    """End a lease with the attempt spent."""
    _change(connection, [chunk_id], leased_until=None, error=error)


def give_back(connection: Connection, chunk_ids: Sequence[int]) -> None:
    """End leases after a failure that was no fault of the chunks."""
    _change(connection, chunk_ids, c.attempts > 0, leased_until=None, attempts=c.attempts - 1)


def decline(connection: Connection, chunk_ids: Sequence[int], reason: str) -> None:
    """Leave word of why a worker would not try these chunks."""
    _change(connection, chunk_ids, c.attempts == 0, error=reason)


def why_declined(connection: Connection) -> str | None:
    reasons = select(c.error).where(_waiting, c.attempts == 0, c.error.is_not(None))
    reason: str | None = connection.scalar(reasons.limit(1))
    return reason


def park_exhausted(connection: Connection) -> list[str]:
    """Park the chunks whose last attempt is over, and describe each."""
    spent = c.attempts >= MAX_ATTEMPTS, _free(clock(connection))
    rows = fetch(connection, select(c.id, c.error).where(_waiting, *spent).order_by(c.id))
    return [f"{backlog.park(connection, number, error or _DIED)}: {error or _DIED}" for number, error in rows]


def any_waiting(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(_waiting))))


def unpark(connection: Connection) -> int:
    """Make the parked chunks wait again, and return how many. Hold Lock.CHUNKS."""
    fresh = {"attempts": 0, "error": None, "queued_at": None, "leased_until": None}
    parked = update(chunks).where(c.status == "parked")
    return connection.execute(parked.values(status="waiting", changed_at=clock(connection), **fresh)).rowcount
