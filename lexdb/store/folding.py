"""Folding chunks' increments into the count tables.

Readers only append, so they never queue for a row. A chunk's `part_id` says where its counts belong and
`counted_in` where they are. One transaction moves the counts and makes the two agree, so a count is added,
moved or subtracted exactly once, and a query sees all of a fold or none of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from sqlalchemy import Connection, Exists, delete, exists, func, select, update

from lexdb.grouping import grouped
from lexdb.memory import release_memory
from lexdb.store import backlog, counts, examples, state
from lexdb.store.dialects import Lock, among, fetch, lock
from lexdb.store.overlapping import overlapped
from lexdb.store.packing import Unpacked, unpack
from lexdb.store.tables import best_examples, chunks, corpora, increments, part_corpora, sources
from lexdb.store.tally import Batch, Tally

_FETCH_BYTES = 2 << 20
_BATCH_BYTES = 200_000

Readings = tuple[list[int], list[Unpacked]]  # chunks' ids and their increments


def fold(connection: Connection) -> bool:
    """Bring the counts up to date, and say whether they changed. Hold Lock.COUNTS."""
    now = state.current(connection)
    version, by_form = now.counted_version, now.reader == "brent"
    switching = now.wanted_version != version and not backlog.count_with_status(connection, "waiting")
    if switching:
        version = now.wanted_version
        counts.clear(connection)
        connection.execute(delete(best_examples))
    moves = backlog.moves(connection, version, switching)

    leaving, joining = defaultdict(list), defaultdict(list)
    for chunk, old, new in moves:
        leaving[old].append(chunk)
        joining[new].append(chunk)
    lost = examples.forget(connection, joining[None]) if joining[None] else set()
    for sign, groups in ((-1, leaving), (1, joining)):
        for part, chunk_ids in groups.items():
            if part is not None:
                _apply(connection, chunk_ids, version, part, sign, by_form)
    if lost:
        counted = connection.scalars(select(chunks.c.id).where(chunks.c.counted_in.is_not(None)))
        _refill(connection, sorted(set(counted) - set(joining[None])), version, lost)
    if moves and by_form:
        counts.settle_verbs(connection)

    lock(connection, Lock.CHUNKS)
    if switching:
        _switch(connection, version)
    for part, chunk_ids in joining.items():
        connection.execute(
            update(chunks).where(among(connection, chunks.c.id, chunk_ids)).values(counted_in=part)
        )
    connection.execute(delete(chunks).where(chunks.c.part_id.is_(None), chunks.c.counted_in.is_(None)))
    connection.execute(
        delete(corpora).where(~exists().where(sources.c.corpus_id == corpora.c.id), ~_still_counted())
    )
    if moves or switching:
        state.change(connection, edition=now.edition + 1)
    return bool(moves or switching)


def _still_counted() -> Exists:
    held = select(part_corpora.c.part_id).where(part_corpora.c.corpus_id == corpora.c.id).correlate(corpora)
    return exists().where(chunks.c.counted_in.in_(held))


def _switch(connection: Connection, version: str) -> None:
    """End a recount. A snapshot keeps its increments, having no text to read again."""
    connection.execute(update(chunks).values(counted_in=None))
    texts = select(chunks.c.id).where(chunks.c.kind != backlog.SNAPSHOT)
    connection.execute(
        delete(increments).where(increments.c.version != version, increments.c.chunk_id.in_(texts))
    )
    state.change(connection, counted_version=version)


def _apply(
    connection: Connection, chunk_ids: list[int], version: str, part: int, sign: int, by_form: bool
) -> None:
    """Add or subtract chunks, a tally at a time, so that memory does not grow with their number."""
    for tally, contest, some in _rounds(connection, chunk_ids, version):
        for batch in overlapped(tally.add, some, ahead=3):
            if sign > 0:
                contest.enter(batch)
        release_memory()
        counts.add(connection, tally, part, sign, by_form)
        release_memory()
        contest.write(connection, version)


def _refill(connection: Connection, chunk_ids: list[int], version: str, lost: set[examples.Key]) -> None:
    for _, contest, some in _rounds(connection, chunk_ids, version, lost):
        for batch in some:
            contest.enter(batch)
        contest.write(connection, version)


def _rounds(
    connection: Connection, chunk_ids: list[int], version: str, only: set[examples.Key] | None = None
) -> Iterator[tuple[Tally, examples.Contest, Iterator[Batch]]]:
    """An empty tally and contest, with batches in their vocabulary until either is full; and so on."""
    remaining = batches(connection, chunk_ids, version)

    def filling(tally: Tally, contest: examples.Contest, first: Readings) -> Iterator[Batch]:
        for numbers, readings in chain([first], remaining):
            yield Batch(numbers, readings, tally.vocabulary)
            if tally.is_full() or contest.is_full():
                return

    for first in remaining:
        tally = Tally()
        contest = examples.Contest(tally.vocabulary, only)
        yield tally, contest, filling(tally, contest, first)


def batches(connection: Connection, chunk_ids: Sequence[int], version: str) -> Iterator[Readings]:
    """One large chunk at a time, or many small ones."""
    c = increments.c
    sizes = select(c.chunk_id, func.length(c.data)).where(c.version == version).order_by(c.chunk_id)
    wanted: list[tuple[int, int]] = fetch(connection, sizes.where(among(connection, c.chunk_id, chunk_ids)))
    for group in grouped(wanted, _FETCH_BYTES):
        stored = select(c.chunk_id, c.data).where(c.version == version, among(connection, c.chunk_id, group))
        rows = dict(fetch(connection, stored))
        for numbers in grouped(((number, len(rows[number])) for number in group), _BATCH_BYTES):
            yield numbers, [unpack(rows[number]) for number in numbers]
