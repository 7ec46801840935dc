"""Past runs: what each changed, how it scored, and keeping one whole."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Connection, Row, column, delete, func, insert, literal, select, table, update

from lexdb.errors import UsageError
from lexdb.store import editions, state
from lexdb.store.dialects import tabulate
from lexdb.store.evaluation import POOLED
from lexdb.store.status import moment
from lexdb.store.tables import entries, lexicon_changes, marker_entries, pinned_entries, pins, runs
from lexdb.table import Table

_scores = table(
    "scores", *map(column, ("run", "gold", "frame", "scope", "verdicts", "precision", "recall", "f"))
)
_RUN = "run", "time", "test", "words", "verbs", "entries", "accepted", "withdrawn", "pinned", "label"
_SCORE = "gold", "precision", "recall", "f", "f_change", "scope"


def listing(connection: Connection, limit: int | None, gold: str | None) -> Table:
    """The latest runs, oldest first, with a row for each way in which a run was scored."""
    c = lexicon_changes.c
    changed = (
        select(func.count()).where(c.run == runs.c.id, c.change == change).scalar_subquery().label(change)
        for change in ("accepted", "withdrawn")
    )
    query = select(runs, *changed, pins.c.run.is_not(None).label("pinned"), pins.c.label).outerjoin(pins)
    chosen = connection.execute(query.order_by(runs.c.id.desc()).limit(limit)).all()[::-1]
    scores = _scored(connection, gold)
    if gold is not None and not scores:
        raise UsageError(f"no run has been scored against {gold!r}: run `lexdb evaluate --gold`")
    rows = []
    for run in chosen:
        size = run.words, run.verbs, run.entries, run.accepted, run.withdrawn
        own = run.id, moment(run.created_at), run.test, *size, bool(run.pinned), run.label
        rows += [(*own, *score) for score in scores.get(run.id, [(None,) * len(_SCORE)])]
    return Table(_RUN + _SCORE, rows)


def _scored(connection: Connection, gold: str | None) -> dict[int, list[tuple[Any, ...]]]:
    """Each run's pooled scores. F's change is from the last run that was scored in the same way."""
    s = _scores.c
    way = s.gold, s.scope, s.verdicts
    change = s.f - func.lag(s.f).over(partition_by=way, order_by=s.run)
    query = select(s.run, *way, s.precision, s.recall, s.f, change).where(s.frame == POOLED)
    scores = defaultdict(list)
    for run, name, scope, verdicts, *figures in connection.execute(
        query.where(*[s.gold == gold] * (gold is not None)).order_by(s.run, *way)
    ):
        scores[run].append((name, *figures, scope + "; with verdicts" * bool(verdicts)))
    return scores


def changes(connection: Connection, name: int | str) -> Table:
    """What one run accepted and withdrew, with its signature as a note."""
    run, c = editions.run_named(connection, name), lexicon_changes.c
    found = tabulate(
        connection, select(lexicon_changes).where(c.run == run.id).order_by(c.change, c.verb, c.frame)
    )
    found.notes.append(signature(run))
    return found


def signature(run: Row[Any]) -> str:
    """All that a paper needs to say which lexicon it used."""
    settings = ", ".join(
        name if name == "calibration" else f"{name} {value}" for name, value in run.settings.items()
    )
    return (
        f"lexdb {run.lexdb_version}, run {run.id} of {moment(run.created_at)}: reader {run.reader} "
        f"{run.reader_version}; {settings}; {run.words:,} words of {', '.join(run.corpora) or 'no corpus'}"
    )


def pin(connection: Connection, label: str | None, name: int | str | None) -> Table:
    """Keep the last run whole, or relabel one that is kept. Hold Lock.COUNTS."""
    last = editions.edition(connection).run
    assert last is not None
    run = editions.run_named(connection, last if name is None else name)
    if not run.pinned:
        if run.id != last:
            raise UsageError(f"run {run.id}'s figures are gone: only the last run, {last}, can be pinned")
        connection.execute(insert(pins).values(run=run.id))
        names = pinned_entries.c.keys()[1:]
        for source in (entries, marker_entries):
            kept = select(literal(run.id), *(source.c.get(name, literal("")) for name in names))
            connection.execute(insert(pinned_entries).from_select(["run", *names], kept))
    if label is not None:
        _label(connection, run.id, label)
    pinned = tabulate(connection, select(pins).where(pins.c.run == run.id))
    pinned.notes.append(signature(run))
    return pinned


def _label(connection: Connection, run: int, label: str) -> None:
    if state.checked_name(label, "pin").isdecimal():
        raise UsageError(f"a label cannot be a number: to pin run {label}, give --run {label}")
    if other := connection.scalar(select(pins.c.run).where(pins.c.label == label, pins.c.run != run)):
        raise UsageError(f"run {other} has the label {label!r}: choose another, or unpin it")
    connection.execute(update(pins).where(pins.c.run == run).values(label=label))


def unpin(connection: Connection, name: int | str) -> None:
    """Hold Lock.COUNTS."""
    run = editions.run_named(connection, name)
    if not run.pinned:
        raise UsageError(f"run {run.id} is not pinned")
    connection.execute(delete(pins).where(pins.c.run == run.id))
