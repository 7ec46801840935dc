"""A lexicon as relations to query: the published one, a pinned one, or a trial on chosen corpora."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import (
    Connection,
    Double,
    FromClause,
    Row,
    Select,
    case,
    cast,
    func,
    literal,
    select,
    union_all,
)

from lexdb.errors import UsageError
from lexdb.store import state
from lexdb.store.dialects import records
from lexdb.store.tables import (
    entries,
    lexicon_changes,
    marker_entries,
    pinned_entries,
    pins,
    runs,
    verbs,
    verdicts,
)


@dataclass(frozen=True)
class Edition:
    """The three relations have the columns of the tables `verbs`, `entries` and `marker_entries`."""

    run: int | None  # none for a trial
    reader: str
    verbs: FromClause
    entries: FromClause
    markers: FromClause


def last_run(connection: Connection) -> Row[Any] | None:
    return connection.execute(select(runs).order_by(runs.c.id.desc()).limit(1)).first()


def edition(
    connection: Connection, corpora: str | Iterable[str] | None = None, only: Collection[str] | None = None
) -> Edition:
    """The published lexicon; or what a run on `corpora` would give, which may be cut to `only` some verbs."""
    run = last_run(connection)
    if corpora and (names := state.pool(connection, corpora)):
        from lexdb.store.runs import outcome

        tables = zip((verbs, entries, marker_entries), outcome(connection, names), strict=True)
        relations = (
            records(connection, t.c, (r for r in rows if only is None or r[0] in only)) for t, rows in tables
        )
        return Edition(None, state.current(connection).reader, *relations)
    if run is None:
        step = "`lexdb decide`" if state.current(connection).counted_version else "`lexdb learn PATH`"
        raise UsageError(f"there is no lexicon in this database yet: run {step}")
    return Edition(run.id, run.reader, verbs, entries, marker_entries)


def run_named(connection: Connection, name: int | str) -> Row[Any]:
    """A run by its number or its pin's label. `pinned` says whether it is kept whole."""
    query = select(runs, pins.c.run.is_not(None).label("pinned")).outerjoin(pins)
    text = str(name)
    number = text.isdecimal() and len(text) < 10
    run = connection.execute(query.where(runs.c.id == int(text) if number else pins.c.label == text)).first()
    if run is None:
        raise UsageError(f"there is no run {text!r}: `lexdb history` lists them")
    return run


def pinned(run: Row[Any]) -> Edition:
    c = pinned_entries.c
    kept = select(pinned_entries).where(c.run == run.id)
    totals = select(c.verb, c.verb_count.label("count")).where(c.run == run.id).distinct()
    relations = totals, kept.where(c.marker == ""), kept.where(c.marker != "")
    return Edition(run.id, run.reader, *(relation.subquery() for relation in relations))


def accepted_by(run: int) -> Select[Any]:
    """The verbs and frames that a past run accepted, from the changes up to it."""
    c = lexicon_changes.c
    balance = func.sum(case((c.change == "accepted", 1), else_=-1))
    return (
        select(c.verb, c.frame)
        .where(c.run <= run)
        .group_by(c.verb, c.frame)
        .having(balance > 0)
        .order_by(c.verb, c.frame)
    )


def reviewed(lexicon: Edition) -> Edition:
    """The same with the verdicts overruling the test. A frame that was never seen has no figures."""
    e, v = lexicon.entries.c, verdicts.c
    same = (e.verb == v.verb) & (e.frame == v.frame)
    status = case((v.verdict == "accept", "accepted"), (v.verdict == "reject", "rejected"), else_=e.status)
    figures = e.error_rate, e.p_value, e.confidence
    seen = select(e.verb, e.frame, e.count, e.verb_count, *figures, status.label("status"))
    total = func.coalesce(lexicon.verbs.c.count, 0)
    unseen = select(
        v.verb, v.frame, literal(0), total, *(cast(None, Double) for _ in figures), literal("accepted")
    )
    rows: Any = union_all(
        seen.select_from(lexicon.entries.outerjoin(verdicts, same)),
        unseen.select_from(
            verdicts.outerjoin(lexicon.entries, same).outerjoin(lexicon.verbs, lexicon.verbs.c.verb == v.verb)
        ).where(v.verdict == "accept", e.verb.is_(None)),
    )
    return replace(lexicon, entries=rows.subquery())


def share(relation: FromClause) -> Any:
    return (cast(relation.c.count, Double) / func.nullif(relation.c.verb_count, 0, type_=Double)).label(
        "share"
    )
