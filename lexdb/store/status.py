"""How the work stands, judged from the chunks alone."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, func, select

from lexdb.store import editions, leases, state
from lexdb.store.dialects import clock, fetch, tabulate
from lexdb.store.tables import chunks, corpora, source_chunks, sources
from lexdb.table import Table

_RATE_SECONDS = 300

c = chunks.c


@dataclass(frozen=True)
class Backlog:
    chunks: int
    words: int
    leased: int  # chunks that a worker has in hand


def backlog(connection: Connection) -> Backlog:
    figures = func.count(), func.sum(c.words), func.count().filter(c.leased_until > clock(connection))
    row = connection.execute(select(*figures).where(c.status == "waiting")).one()
    return Backlog(*(int(figure or 0) for figure in row))


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def summary(connection: Connection, stalled_after: float) -> Table:
    """One row. The service is unhealthy if chunks have waited, and none has finished, for that long."""
    now, waiting, run = time.time(), backlog(connection), editions.last_run(connection)
    figures = (
        func.count(),
        func.count().filter(c.status == "parked"),
        func.sum(c.words).filter(c.counted_in.is_not(None)),
        func.sum(c.words).filter(c.status == "done", c.counted_in.is_(None), c.part_id.is_not(None)),
        func.max(c.changed_at).filter(c.status != "waiting"),
        func.min(c.changed_at).filter(c.status == "waiting"),
    )
    total, parked_chunks, counted, unfolded, finished, oldest = connection.execute(select(*figures)).one()
    idle = max(now - max(finished or 0, oldest), 0) if waiting.chunks else 0
    rate = _rate(connection, now) if waiting.chunks else 0
    whole = state.current(connection)
    row = {
        "reader": whole.reader,
        "files": connection.scalar(select(func.count()).select_from(sources)),
        "chunks": total,
        "words": int(counted or 0),
        "unfolded_words": int(unfolded or 0),
        "waiting": waiting.chunks,
        "waiting_words": waiting.words,
        "leased": waiting.leased,
        "parked": parked_chunks,
        "words_per_second": round(rate) if rate else None,
        "seconds_left": round(waiting.words / rate) if rate else None,
        "idle_seconds": round(idle),
        "last_run": run.id if run else None,
        "last_run_at": moment(run.created_at) if run else None,
        "last_run_current": run.edition == whole.edition if run else None,
        "healthy": idle <= stalled_after,
    }
    notes = [reason] if (reason := leases.why_declined(connection)) else []
    if whole.wanted_version != whole.counted_version:
        notes.append("A recount is under way. The old counts answer until it is done.")
    return Table(row, [list(row.values())], notes)


def _rate(connection: Connection, now: float) -> float:
    """Words a second, since the first chunk that was finished lately while the present backlog waited."""
    began = connection.scalar(select(func.min(c.changed_at)).where(c.status == "waiting")) or now
    done = c.status == "done"
    lately = c.changed_at > max(now - _RATE_SECONDS, min(began, now - _RATE_SECONDS / 10))
    first = connection.scalar(select(func.min(c.changed_at)).where(done, lately))
    if first is None or first >= now:
        return 0
    words = connection.scalar(select(func.sum(c.words)).where(done, c.changed_at > first))
    return int(words or 0) / float(now - first)


def parked(connection: Connection) -> Table:
    """The parked chunks, each with a file that holds it."""
    place = func.min(sources.c.path).label("path")
    query = select(c.id.label("chunk"), place, c.line, c.words, c.attempts, c.error)
    held = query.select_from(chunks.join(source_chunks).join(sources)).where(c.status == "parked")
    return tabulate(connection, held.group_by(c.id).order_by(place, c.line))


def stamps(connection: Connection, corpus: str) -> set[tuple[str, str]]:
    """The path, and the size and time of change when it was read, of each file in a corpus."""
    query = select(sources.c.path, sources.c.stamp).join(corpora).where(corpora.c.name == corpus)
    return set(fetch(connection, query))
