"""Scoring a lexicon against a dictionary, in SQL. Counts are pooled first, and ratios taken last."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    Connection,
    Select,
    Subquery,
    and_,
    case,
    delete,
    func,
    literal,
    select,
    true,
    union_all,
)

from lexdb.errors import UsageError
from lexdb.frames import BRENT_FRAMES, FRAMES, frame_named
from lexdb.store.dialects import among, fetch, insert_many, listed, tabulate
from lexdb.store.editions import Edition
from lexdb.store.tables import gold_entries, run_scores
from lexdb.table import Table

#: By default, the dictionary's verbs with so many tokens are scored.
MIN_TOKENS = 50
#: The trivial lexicon gives these to every verb.
BASELINE_FRAMES = ("intrans", "np", "pp", "np_pp")
OUTCOMES = ("tp", "fp", "fn", "tn")
POOLED = "all"


@dataclass(frozen=True)
class Scope:
    gold: str
    verbs: list[str]
    frames: list[str]
    label: str  # tells stored scores of different scopes apart


def scope(
    connection: Connection,
    lexicon: Edition,
    gold: Any,
    verbs: Iterable[str] | None,
    frames: Iterable[str] | None,
    min_tokens: int = MIN_TOKENS,
) -> Scope:
    """What to score. Unless named, the frames are those that both the dictionary and the reader express."""
    if verbs is None:
        seen, listed_verbs = (
            lexicon.verbs.c,
            select(gold_entries.c.verb).where(gold_entries.c.gold == gold.name),
        )
        common = listed_verbs.where(
            gold_entries.c.verb.in_(select(seen.verb).where(seen.count >= min_tokens))
        )
        chosen = sorted(connection.scalars((common if min_tokens else listed_verbs).distinct()))
        label = f"verbs with {min_tokens} or more tokens"
    else:
        chosen = sorted(set(verbs))
        label = f"{len(chosen)} listed verbs ({hashlib.sha256(repr(chosen).encode()).hexdigest()[:8]})"
    if frames is None:
        wanted = set(gold.frames) & set(BRENT_FRAMES if lexicon.reader == "brent" else FRAMES)
    else:
        wanted = set(map(frame_named, frames))
        label += f"; frames {' '.join(sorted(wanted))}"
    if not wanted:
        raise UsageError(f"there is no frame that both {gold.name!r} and the {lexicon.reader} reader express")
    return Scope(gold.name, chosen, [frame for frame in FRAMES if frame in wanted], label)


def learned_by(lexicon: Edition) -> Select[Any]:
    return select(lexicon.entries.c.verb, lexicon.entries.c.frame).where(
        lexicon.entries.c.status == "accepted"
    )


def baseline(connection: Connection, within: Scope) -> Select[Any]:
    verb, frame = (listed(connection, values).subquery() for values in (within.verbs, BASELINE_FRAMES))
    return select(verb.c.value.label("verb"), frame.c.value.label("frame")).select_from(
        verb.join(frame, true())
    )


def judged(connection: Connection, learned: Select[Any], within: Scope) -> Subquery:
    """`verb, frame, outcome` for all in scope that is learned or listed: tp, fp, fn or optional."""
    g = gold_entries.c
    optional = case((g.optional, 1), else_=0)
    claims = (
        union_all(
            learned.add_columns(
                literal(1).label("learned"), literal(0).label("required"), literal(0).label("optional")
            ),
            select(g.verb, g.frame, literal(0), 1 - optional, optional).where(g.gold == within.gold),
        )
        .subquery()
        .c
    )
    is_learned, is_required, is_optional = (
        func.max(c) == 1 for c in (claims.learned, claims.required, claims.optional)
    )
    outcome = case(
        (and_(is_learned, is_required), "tp"), (is_required, "fn"), (is_optional, "optional"), else_="fp"
    )
    query = select(claims.verb, claims.frame, outcome.label("outcome")).group_by(claims.verb, claims.frame)
    return query.where(
        among(connection, claims.verb, within.verbs), claims.frame.in_(within.frames)
    ).subquery()


def _counted(outcomes: Subquery, *names: str) -> Any:
    return func.count().filter(outcomes.c.outcome.in_(names))


def by_frame(connection: Connection, outcomes: Subquery, within: Scope) -> dict[str, Any]:
    """tp, fp, fn and tn for each frame, and last for all. An optional entry is none of them."""
    columns = *(_counted(outcomes, name) for name in OUTCOMES[:3]), len(within.verbs) - func.count()
    found = {
        row[0]: row[1:]
        for row in fetch(connection, select(outcomes.c.frame, *columns).group_by(outcomes.c.frame))
    }
    counts = {frame: found.get(frame, (0, 0, 0, len(within.verbs))) for frame in within.frames}
    return counts | {POOLED: tuple(map(sum, zip(*counts.values(), strict=True)))}


def by_verb(connection: Connection, outcomes: Subquery, within: Scope) -> Table:
    """Manning's table: each verb's correct and incorrect frames, and how many the dictionary lists."""
    columns = _counted(outcomes, "tp"), _counted(outcomes, "fp"), _counted(outcomes, "tp", "fn")
    found = {
        row[0]: row[1:]
        for row in fetch(connection, select(outcomes.c.verb, *columns).group_by(outcomes.c.verb))
    }
    return Table(
        ("verb", "correct", "incorrect", "listed"), ((v, *found.get(v, (0, 0, 0))) for v in within.verbs)
    )


def errors(connection: Connection, outcomes: Subquery, lexicon: Edition, kinds: Sequence[str]) -> Table:
    """The wrong entries (fp) or the missed ones (fn), with their evidence."""
    o, e, v = outcomes.c, lexicon.entries.c, lexicon.verbs.c
    joined = outcomes.outerjoin(lexicon.entries, (e.verb == o.verb) & (e.frame == o.frame)).outerjoin(
        lexicon.verbs, v.verb == o.verb
    )
    error = case((o.outcome == "fp", "wrong"), else_="missed").label("error")
    counts = func.coalesce(e.count, 0).label("count"), func.coalesce(v.count, 0).label("verb_count")
    query = select(o.verb, o.frame, error, *counts, e.p_value, e.confidence).select_from(joined)
    return tabulate(connection, query.where(o.outcome.in_(kinds)).order_by(o.verb, o.frame))


def record(connection: Connection, run: int, within: Scope, verdicts: bool, counts: dict[str, Any]) -> None:
    """Keep scores with their run. Hold Lock.SCORES."""
    key = {"run": run, "gold": within.gold, "scope": within.label, "verdicts": verdicts}
    connection.execute(delete(run_scores).filter_by(**key))
    insert_many(
        connection, run_scores, ((*key.values(), frame, *figures) for frame, figures in counts.items())
    )
