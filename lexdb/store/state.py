"""What holds for a whole database: its reader, its corpora and their pool."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row, Select, exists, func, insert, select, update

from lexdb.errors import UsageError
from lexdb.store.tables import chunks, corpora, part_corpora, sources, state

DEFAULT_CORPUS = "main"
MAX_NAME = 200


def current(connection: Connection) -> Row[Any]:
    return connection.execute(select(state)).one()


def change(connection: Connection, **values: Any) -> None:
    """Hold Lock.CHUNKS."""
    connection.execute(update(state).values(**values))


def new_ids(connection: Connection, count: int) -> range:
    last = connection.scalar(update(state).values(last_id=state.c.last_id + count).returning(state.c.last_id))
    assert last is not None
    return range(last - count + 1, last + 1)


def choose_reader(connection: Connection, wanted: str | None, default: str) -> str:
    """The database's reader. It can be changed only while there is no text. Hold Lock.CHUNKS."""
    reader: str | None = current(connection).reader
    if not connection.scalar(select(exists().select_from(chunks))):
        if reader and wanted not in (None, reader):
            change(connection, settings={})
        reader = wanted or reader or default
        change(connection, reader=reader, counted_version=None, wanted_version=None)
    assert reader is not None
    if wanted not in (None, reader):
        raise UsageError(
            f"this database is read by {reader!r}, and readers' counts cannot be mixed: "
            f"give {wanted!r} a database of its own with --db"
        )
    return reader


def checked_name(name: str, what: str) -> str:
    if not name.strip() or not name.isprintable() or len(name) > MAX_NAME:
        raise UsageError(f"a {what}'s name must be 1 to {MAX_NAME} printable characters")
    return name


def corpus_id(connection: Connection, name: str, apart: bool = False) -> int:
    """The id of the corpus that text is being added to, made if it is new. Hold Lock.CHUNKS."""
    known = connection.execute(select(corpora).where(corpora.c.name == name)).first()
    if known is None:
        (number,) = new_ids(connection, 1)
        connection.execute(insert(corpora).values(id=number, name=checked_name(name, "corpus"), apart=apart))
        return number
    if known.apart != apart:
        raise UsageError(f"the reference lexicon and other text cannot share the corpus {name!r}")
    return int(known.id)


def part_id(connection: Connection, corpus_ids: frozenset[int]) -> int:
    """The part for exactly this set of corpora, made if it is new. Hold Lock.CHUNKS."""
    members = defaultdict(set)
    for part, corpus in connection.execute(select(part_corpora)):
        members[part].add(corpus)
    if found := [part for part, held in members.items() if held == corpus_ids]:
        return int(min(found))
    (number,) = new_ids(connection, 1)
    connection.execute(insert(part_corpora), [{"part_id": number, "corpus_id": c} for c in corpus_ids])
    return number


def pool(connection: Connection, names: str | Iterable[str] | None = None) -> list[str]:
    """The named corpora, checked; or else those that the lexicon is made from.

    Unless the user chose, that is every corpus but those kept apart, which stand in while there is no other.
    """
    filled = exists().where(sources.c.corpus_id == corpora.c.id)
    rows = connection.execute(select(corpora.c.name, corpora.c.apart).where(filled).order_by("name")).all()
    known = [name for name, _ in rows]
    if names:
        asked = sorted({names} if isinstance(names, str) else set(names))
        if missing := [name for name in asked if name not in known]:
            raise UsageError(f"no corpus is named {missing[0]!r}; there are: {', '.join(known) or 'none'}")
        return asked
    chosen = [name for name in current(connection).pool or () if name in known]
    return chosen or [name for name, apart in rows if not apart] or known


def parts(names: Sequence[str]) -> Select[Any]:
    """The parts to sum over for a pool of corpora: use as `table.c.part_id.in_(parts(names))`."""
    return select(part_corpora.c.part_id).join(corpora).where(corpora.c.name.in_(names))


def words_counted(connection: Connection, names: Sequence[str]) -> int:
    total = select(func.sum(chunks.c.words)).where(chunks.c.counted_in.in_(parts(names)))
    return int(connection.scalar(total) or 0)
