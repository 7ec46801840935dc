"""A run: the hypothesis tests on one state of the counts, published whole and signed."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from lexdb import __version__
from lexdb.decide.evidence import Evidence, Findings
from lexdb.decide.settings import ACCEPTED, STATUSES, Settings, resolve
from lexdb.decide.testing import decide
from lexdb.errors import UsageError
from lexdb.frames import FRAMES
from lexdb.memory import release_memory
from lexdb.store import state
from lexdb.store.dialects import fetch, insert_many
from lexdb.store.editions import last_run
from lexdb.store.evidence import pooled_evidence
from lexdb.store.tables import entries, lexicon_changes, marker_entries, runs, verbs

Rows = list[tuple[Any, ...]]


def outcome(connection: Connection, corpora: Sequence[str]) -> tuple[Rows, Rows, Rows]:
    """The rows of `verbs`, `entries` and `marker_entries` that a run on these corpora would publish."""
    now, evidence = state.current(connection), pooled_evidence(connection, corpora)
    if not evidence.verbs:
        return [], [], []
    release_memory()
    decision = decide(evidence, now.reader, Settings(**now.settings))
    totals = np.bincount(evidence.verb, evidence.count).astype(np.int64).tolist()
    return (
        list(zip(evidence.verbs, totals, strict=True)),
        sorted(_rows(evidence, decision.frames, marked=False)),
        sorted(_rows(evidence, decision.markers, marked=True)),
    )


def _rows(evidence: Evidence, found: Findings, marked: bool) -> Iterator[tuple[Any, ...]]:
    def named(names: Sequence[str], numbers: Any) -> Any:
        return np.array(names, object)[numbers]

    key = [named(evidence.verbs, found.verb), named(FRAMES, found.frame)]
    key += [named(evidence.markers, found.marker)] * marked
    figures = found.count, found.verb_count, found.error_rate, found.p_value, found.confidence
    return zip(*(column.tolist() for column in (*key, *figures, named(STATUSES, found.status))), strict=True)


def publish(connection: Connection, only_if_changed: bool = False) -> int | None:
    """Replace the lexicon, and return the new run's number. Hold Lock.COUNTS."""
    now, previous, corpora = state.current(connection), last_run(connection), state.pool(connection)
    if now.counted_version is None and previous is None:
        if only_if_changed:
            return None
        raise UsageError("nothing has been counted yet: run `lexdb learn PATH`")
    settings = resolve(Settings(**now.settings), now.reader)
    signature = {
        "lexdb_version": __version__,
        "reader": now.reader,
        "test": settings.test,
        "settings": {name: value for name, value in asdict(settings).items() if value is not None},
        "corpora": corpora,
        "edition": now.edition,
    }
    if only_if_changed and previous and all(getattr(previous, name) == v for name, v in signature.items()):
        return None

    totals, frames, markers = outcome(connection, corpora)
    before = set(
        fetch(connection, select(entries.c.verb, entries.c.frame).where(entries.c.status == "accepted"))
    )
    after = {row[:2] for row in frames if row[-1] == STATUSES[ACCEPTED]}
    run: int = previous.id + 1 if previous else 1
    size = {
        "words": state.words_counted(connection, corpora),
        "tokens": sum(count for _, count in totals),
        "verbs": len({verb for verb, _ in after}),
        "entries": len(after),
    }
    # Not compared above: counts of another version are another edition, and an empty database has none.
    signature["reader_version"] = now.counted_version or ""
    connection.execute(insert(runs).values(id=run, created_at=time.time(), **signature, **size))
    for table, rows in ((verbs, totals), (entries, frames), (marker_entries, markers)):
        connection.execute(delete(table))
        insert_many(connection, table, rows)
    changes = ((run, *key, "accepted" if key in after else "withdrawn") for key in sorted(before ^ after))
    insert_many(connection, lexicon_changes, changes)
    return run
