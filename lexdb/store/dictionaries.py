"""Storing gold dictionaries."""

from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select

from lexdb.errors import UsageError
from lexdb.gold.dictionary import Dictionary
from lexdb.store import state
from lexdb.store.dialects import insert_many
from lexdb.store.tables import gold_entries, gold_markers, golds
from lexdb.table import Table


def add(connection: Connection, name: str, dictionary: Dictionary) -> bool:
    """Store a dictionary, and say whether it took the place of another of that name."""
    replaced = connection.execute(delete(golds).where(golds.c.name == state.checked_name(name, "dictionary")))
    connection.execute(insert(golds).values(name=name, format=dictionary.format, frames=dictionary.frames))
    insert_many(connection, gold_entries, ((name, *entry) for entry in dictionary.entries))
    insert_many(connection, gold_markers, ((name, *marker) for marker in dictionary.markers))
    return bool(replaced.rowcount)


def remove(connection: Connection, name: str) -> None:
    connection.execute(delete(golds).where(golds.c.name == named(connection, name).name))


def named(connection: Connection, name: str | None) -> Row[Any]:
    """A dictionary's name, format and frames. With no name, the only one there is."""
    known = {gold.name: gold for gold in connection.execute(select(golds).order_by(golds.c.name))}
    if not known:
        raise UsageError("there is no dictionary in this database: run `lexdb gold add NAME PATH`")
    if name is None and len(known) == 1:
        (name,) = known
    if name not in known:
        problem = f"no dictionary is named {name!r}" if name else "name a dictionary with --gold"
        raise UsageError(f"{problem}; there are: {', '.join(known)}")
    return known[name]


def load(connection: Connection, name: str | None) -> Dictionary:
    gold, e, m = named(connection, name), gold_entries.c, gold_markers.c
    entries = connection.execute(select(e.verb, e.frame, e.optional).where(e.gold == gold.name))
    markers = connection.execute(select(m.verb, m.frame, m.marker).where(m.gold == gold.name))
    return Dictionary(
        gold.format,
        sorted((v, f, o) for v, f, o in entries),
        tuple(gold.frames),
        sorted((v, f, m) for v, f, m in markers),
    )


def listing(connection: Connection) -> Table:
    e = gold_entries.c
    sizes = select(
        e.gold,
        func.count(e.verb.distinct()),
        func.count().filter(~e.optional),
        func.count().filter(e.optional),
    )
    size = {name: figures for name, *figures in connection.execute(sizes.group_by(e.gold))}
    rows = (
        (gold.name, gold.format, *size.get(gold.name, (0, 0, 0)), " ".join(gold.frames))
        for gold in connection.execute(select(golds).order_by(golds.c.name))
    )
    return Table(("gold", "format", "verbs", "entries", "optional", "frames"), rows)
