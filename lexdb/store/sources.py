"""Adding texts to corpora and taking them out. Callers hold Lock.CHUNKS.

Nothing here touches a count. It says which part each chunk belongs in, and folding makes the counts agree.
"""

import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from sqlalchemy import Connection, Row, delete, exists, insert, or_, select, update

from lexdb.errors import UsageError
from lexdb.grouping import grouped
from lexdb.store import state
from lexdb.store.backlog import SNAPSHOT
from lexdb.store.dialects import among, insert_many
from lexdb.store.spool import Piece, Spool, storable
from lexdb.store.tables import chunk_texts, chunks, corpora, former_texts, increments, source_chunks, sources

#: `beside`: other text under a known path. `shared`: text that another corpus has, now in this one too.
#: `withheld`: a snapshot has brought its counts to another corpus, and cannot share them.
Outcome = Literal["added", "unchanged", "grown", "replaced", "beside", "shared", "withheld"]
_PIECES_AT_ONCE = 8 << 20  # bytes


def add(connection: Connection, corpus: str, texts: Sequence[Spool], replace: bool = False) -> list[Outcome]:
    """Store the texts, as if one after another. Their new chunks are left waiting."""
    corpus_id = state.corpus_id(connection, corpus)
    paths, prints = [text.path for text in texts], [text.fingerprint for text in texts]
    seen = Counter(paths + prints)
    for column in (sources.c.path, sources.c.fingerprint, former_texts.c.fingerprint):
        wanted = among(connection, column, paths if column is sources.c.path else prints)
        seen.update(connection.scalars(select(column).where(wanted)))
    fresh = [text for text in texts if seen[text.path] == seen[text.fingerprint] == 1]

    ids = _insert_sources(connection, corpus_id, fresh)
    pieces = ((n, text.kind, piece) for n, text in zip(ids, fresh, strict=True) for piece in text.pieces())
    insert_chunks(connection, pieces, state.part_id(connection, frozenset([corpus_id])))
    stored = set(fresh)
    return ["added" if text in stored else _add_known(connection, corpus_id, text, replace) for text in texts]


def _add_known(connection: Connection, corpus_id: int, text: Spool, replace: bool) -> Outcome:
    """Store a text whose path or fingerprint has been seen."""
    alike = or_(sources.c.path == text.path, sources.c.fingerprint == text.fingerprint)
    known = connection.execute(select(sources).where(alike).order_by(sources.c.length.desc())).all()
    here = [source for source in known if source.path == text.path and source.corpus_id == corpus_id]
    twins = [source for source in known if source.fingerprint == text.fingerprint]

    if same := next((source for source in here if source in twins), None):
        connection.execute(update(sources).where(sources.c.id == same.id).values(stamp=text.stamp))
        return "replaced" if replace and drop(connection, [s.id for s in here if s != same]) else "unchanged"
    holders = _holders(connection, text.fingerprint)
    if any(s.corpus_id == corpus_id and (s.format == SNAPSHOT or not replace) for s in holders):
        return "unchanged"
    if any(s.format == SNAPSHOT and not s.apart for s in holders):
        return "withheld"

    extended = [s for s in known if s.path == text.path and text.extends(s.fingerprint, s.length)]
    grown = next((source for source in extended if source in here), None)
    longer = [source for source in holders if source.format != SNAPSHOT]
    old = here if replace else [grown] if grown else []
    before = _chunks_of(connection, [source.id for source in old])
    source_id = _take_over(connection, corpus_id, text, old, grown)
    if twins:
        _link(connection, source_id, _chunks_of(connection, [twins[0].id]))
    else:
        _recut(connection, source_id, text, grown or next(iter(extended + longer + old), None), before)
    after = _chunks_of(connection, [source_id])
    moved = {chunk.id for chunk in before} ^ {chunk.id for chunk in after}
    regroup(connection, moved, swap=source_id if old else None)

    if old:
        return "grown" if old == [grown] else "replaced"
    if twins:
        return "unchanged" if any(twin.corpus_id == corpus_id for twin in twins) else "shared"
    return "beside" if here else "added"


def _holders(connection: Connection, fingerprint: str) -> Sequence[Row[Any]]:
    """The files that have grown from this text, and the snapshots that count it and are not left out."""
    query = select(sources, corpora.c.apart).select_from(former_texts.join(sources).join(corpora))
    theirs = source_chunks.c.source_id == sources.c.id, increments.c.chunk_id == source_chunks.c.chunk_id
    current = exists().where(*theirs, increments.c.version == state.current(connection).wanted_version)
    live = or_(sources.c.format != SNAPSHOT, current)
    return connection.execute(query.where(former_texts.c.fingerprint == fingerprint, live)).all()


def _take_over(
    connection: Connection, corpus_id: int, text: Spool, old: Sequence[Row[Any]], grown: Row[Any] | None
) -> int:
    """Give the text a source with no chunks, in place of the old ones. One keeps its id for the swap."""
    if not old:
        return _insert_sources(connection, corpus_id, [text])[0]
    kept = int((grown or old[0]).id)
    connection.execute(delete(sources).where(sources.c.id.in_([s.id for s in old if s.id != kept])))
    connection.execute(delete(source_chunks).where(source_chunks.c.source_id == kept))
    if grown:
        connection.execute(insert(former_texts).values(fingerprint=grown.fingerprint, source_id=kept))
    else:
        connection.execute(delete(former_texts).where(former_texts.c.source_id == kept))
    described = {name: getattr(text, name) for name in ("format", "fingerprint", "length", "stamp")}
    connection.execute(update(sources).where(sources.c.id == kept).values(described))
    return kept


def _recut(
    connection: Connection, source_id: int, text: Spool, earlier: Row[Any] | None, before: Sequence[Row[Any]]
) -> None:
    """Store the text's chunks, sharing those that have not changed since an earlier text at its path."""
    offered = (_chunks_of(connection, [earlier.id]) or before) if earlier else []
    by_content = {(chunk.kind, chunk.start, chunk.line, chunk.digest): chunk for chunk in offered}
    shared = []

    def new_pieces() -> Iterable[tuple[int, str, Piece]]:
        for chunk in text.chunks(stops=sorted({old.start + old.size for old in offered})):
            if old := by_content.get((text.kind, chunk.start, chunk.line, chunk.digest)):
                shared.append(old)
            else:
                yield source_id, text.kind, text.piece(chunk)

    insert_chunks(connection, new_pieces(), part=None)
    _link(connection, source_id, shared)


def _insert_sources(connection: Connection, corpus_id: int, texts: Sequence[Spool]) -> range:
    ids, now = state.new_ids(connection, len(texts)), time.time()
    rows = (
        (number, corpus_id, text.path, text.format, text.fingerprint, text.length, text.stamp, now)
        for number, text in zip(ids, texts, strict=True)
    )
    insert_many(connection, sources, rows)
    return ids


def insert_chunks(connection: Connection, pieces: Iterable[tuple[int, str, Piece]], part: int | None) -> None:
    """Store waiting chunks, given with their source's id and their kind."""
    for batch in grouped(((item, len(item[2].data)) for item in pieces), _PIECES_AT_ONCE):
        numbered, now = list(zip(state.new_ids(connection, len(batch)), batch, strict=True)), time.time()
        waiting = (part, None, None, "waiting", 0, None, None, None, now)
        rows = (
            (n, kind, p.digest, p.start, p.line, p.size, p.words, *waiting) for n, (_, kind, p) in numbered
        )
        insert_many(connection, chunks, rows)
        insert_many(connection, chunk_texts, ((n, piece.data) for n, (_, _, piece) in numbered))
        insert_many(connection, source_chunks, ((source, n) for n, (source, _, _) in numbered))


def _chunks_of(connection: Connection, source_ids: Sequence[int]) -> Sequence[Row[Any]]:
    held = select(source_chunks.c.chunk_id).where(among(connection, source_chunks.c.source_id, source_ids))
    return connection.execute(select(chunks).where(chunks.c.id.in_(held))).all()


def _link(connection: Connection, source_id: int, held: Iterable[Row[Any]]) -> None:
    insert_many(connection, source_chunks, ((source_id, chunk.id) for chunk in held))


def regroup(connection: Connection, chunk_ids: set[int], swap: int | None) -> None:
    """Put each chunk in the part for the corpora that now hold it."""
    holders: dict[int, set[int]] = {number: set() for number in chunk_ids}
    links = select(source_chunks.c.chunk_id, sources.c.corpus_id).join(sources)
    for number, corpus in connection.execute(
        links.where(among(connection, source_chunks.c.chunk_id, holders))
    ):
        holders[number].add(corpus)
    groups = defaultdict(list)
    for number, held_by in holders.items():
        groups[frozenset(held_by)].append(number)
    for corpus_ids, numbers in groups.items():
        place: dict[str, Any] = {"part_id": None, "status": "done"}
        if corpus_ids:
            place = {"part_id": state.part_id(connection, corpus_ids)}
        moving = update(chunks).where(among(connection, chunks.c.id, numbers))
        connection.execute(moving.values(swap=swap, **place))


def drop(connection: Connection, source_ids: Sequence[int]) -> int:
    """Take sources out, and return how many. Chunks that no other source holds go at the next fold."""
    held = {chunk.id for chunk in _chunks_of(connection, source_ids)}
    connection.execute(delete(sources).where(among(connection, sources.c.id, source_ids)))
    regroup(connection, held, swap=None)
    return len(source_ids)


def find(connection: Connection, paths: Sequence[str], corpus: str | None) -> list[int]:
    """The sources at or under the paths, or all if there are none. A path that matches nothing is refused."""
    query = select(sources.c.id, sources.c.path).join(corpora)
    if corpus is not None:
        query = query.where(corpora.c.name.in_(state.pool(connection, [corpus])))
    if not paths:
        return list(connection.scalars(query))
    found: set[int] = set()
    for path in map(storable, paths):
        separator = "/" if "://" in path else os.sep
        folder = path.rstrip(separator) + separator
        inside = (sources.c.path > folder) & (sources.c.path < folder + chr(sys.maxunicode))
        if not (ids := connection.scalars(query.where((sources.c.path == path) | inside)).all()):
            where = f"the corpus {corpus!r}" if corpus else "the database"
            raise UsageError(f'{where} has no file {path}: `lexdb sql "SELECT * FROM files"` lists them')
        found.update(ids)
    return sorted(found)
