"""Where a lexicon and a dictionary disagree, and what a lexicographer made of it."""

import time
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, delete, select, union

from lexdb.store import evaluation, lookup
from lexdb.store.dialects import among, merge_many, tabulate
from lexdb.store.editions import Edition
from lexdb.store.tables import entries, gold_entries, verdicts
from lexdb.table import Table

_EVIDENCE = "share", "confidence", "markers", "example"
COLUMNS = "verb", "frame", "only_in", "status", "count", "verb_count", *_EVIDENCE, "verdict", "note"

#: A verb, a frame, accept or reject, and a note.
Verdict = tuple[str, str, str, str | None]


def disagreements(connection: Connection, lexicon: Edition, scope: evaluation.Scope) -> Table:
    """The corpus's surest additions first, then the dictionary's entries with the most evidence against."""
    outcomes = evaluation.judged(connection, evaluation.learned_by(lexicon), scope)
    errors = evaluation.errors(connection, outcomes, lexicon, ["fp", "fn"])
    seen = lookup.entries_of(connection, lexicon, sorted({row["verb"] for row in errors}), everything=True)
    evidence = {(row["verb"], row["frame"]): row for row in seen}
    given = {(row["verb"], row["frame"]): (row["verdict"], row["note"]) for row in listing(connection)}
    table = Table(COLUMNS)
    for error in errors:
        key = error["verb"], error["frame"]
        entry = evidence.get(key, {"status": "unseen"})
        side = "corpus" if error["error"] == "wrong" else "dictionary"
        figures = error["count"], error["verb_count"], *map(entry.get, _EVIDENCE)
        row = *key, side, entry["status"], *figures, *given.get(key, (None, None))
        table.append(dict(zip(COLUMNS, row, strict=True)))
    table.sort(
        key=lambda row: (
            (0, -row["confidence"], -row["count"])
            if row["only_in"] == "corpus"
            else (1, (row["count"] + 1) / (row["verb_count"] + 1), 0)
        )
    )
    return table


def unlisted_verbs(connection: Connection, lexicon: Edition, gold: str, min_tokens: int) -> list[str]:
    """The verbs with an accepted frame that a dictionary has no entry for."""
    e = lexicon.entries.c
    listed = select(gold_entries.c.verb).where(gold_entries.c.gold == gold)
    learned = select(e.verb).where(e.status == "accepted", e.verb_count >= min_tokens)
    return sorted(set(connection.scalars(learned)) - set(connection.scalars(listed)))


def headwords(connection: Connection, words: Iterable[str]) -> set[str]:
    """Those of the words that the lexicon, a dictionary or a verdict has an entry for, just as they are."""
    wanted = [word for word in words if word.isprintable()]
    learned, *others = (
        select(table.c.verb).where(among(connection, table.c.verb, wanted))
        for table in (entries, gold_entries, verdicts)
    )
    return set(connection.scalars(union(learned.where(entries.c.status == "accepted"), *others)))


def record(connection: Connection, given: Sequence[Verdict]) -> None:
    """A verdict that is given again keeps its date. Hold Lock.SCORES."""
    change = "verdict = {new}.verdict, note = {new}.note, created_at = {new}.created_at"
    differs = "{old}.verdict <> {new}.verdict OR COALESCE({old}.note, '') <> COALESCE({new}.note, '')"
    merge_many(connection, verdicts, [(*verdict, time.time()) for verdict in given], change, differs)


def forget(connection: Connection, verb: str, frame: str) -> bool:
    return bool(connection.execute(delete(verdicts).filter_by(verb=verb, frame=frame)).rowcount)


def listing(connection: Connection) -> Table:
    v = verdicts.c
    return tabulate(connection, select(v.verb, v.frame, v.verdict, v.note).order_by(v.verb, v.frame))
