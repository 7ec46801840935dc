"""The published lexicon seen whole: its commonest verbs, its frames, and its runs."""

from typing import Any

from sqlalchemy import Boolean, Connection, Select, column, exists, func, select, table

from lexdb.store.dialects import fetch, tabulate
from lexdb.store.editions import share
from lexdb.store.evaluation import POOLED
from lexdb.store.tables import corpora, entries, marker_entries, pins, runs, sources, verbs
from lexdb.table import Table

_SCORED = "run", "gold", "scope", "verdicts", "precision", "recall", "f"
_scores = table(
    "scores", *(column(name, Boolean if name == "verdicts" else None) for name in ("frame", *_SCORED))
)
_DOUBT = 20.0  # typicality is the share among so many more uses, so that 2 out of 2 does not come first
_LAST_LETTER = chr(0x10FFFF)


def commonest(connection: Connection, limit: int, prefix: str = "") -> Table:
    """The commonest verbs that begin in a given way."""
    query = select(verbs).where(verbs.c.verb >= prefix, verbs.c.verb < prefix + _LAST_LETTER)
    return tabulate(connection, query.order_by(verbs.c.count.desc(), verbs.c.verb).limit(limit))


def frame_sizes(connection: Connection) -> dict[str, tuple[int, int]]:
    """For each frame that was seen, the verbs that are accepted with it, and its uses with any verb."""
    e = entries.c
    sizes = func.count().filter(e.status == "accepted"), func.sum(e.count).cast(e.count.type)
    return {row[0]: row[1:] for row in fetch(connection, select(e.frame, *sizes).group_by(e.frame))}


def frame_markers(connection: Connection, frame: str) -> Table:
    """How many verbs are accepted with each of a frame's markers."""
    m, size = marker_entries.c, func.count().label("verbs")
    query = select(m.marker, size).where(m.frame == frame, m.status == "accepted").group_by(m.marker)
    return tabulate(connection, query.order_by(size.desc(), m.marker))


def takers(frame: str, marker: str | None) -> Select[Any]:
    """The verbs that are accepted with a frame, or with one marker in it."""
    relation = marker_entries if marker else entries
    c = relation.c
    query = select(c.verb, c.count, c.verb_count, share(relation), c.confidence)
    query = query.where(c.frame == frame, c.status == "accepted")
    return query.where(c.marker == marker) if marker else query


def page_of(
    connection: Connection, query: Select[Any], order: str, limit: int, offset: int
) -> tuple[Table, int]:
    """Some of a query's verbs, by name or from the highest figure down, and how many there are in all."""
    c = query.selected_columns
    figure = c.count / (c.verb_count + _DOUBT) if order == "typicality" else c[order]
    keys = [c.verb] if order == "verb" else [figure.desc(), c.count.desc(), c.verb]
    total = connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()
    return tabulate(connection, query.order_by(*keys).limit(limit).offset(offset)), total


def growth(connection: Connection, most: int) -> Table:
    """Runs' sizes, oldest first. Beyond `most`, they are thinned evenly; the first and pinned ones stay."""
    r = runs.c
    last = connection.scalar(select(func.max(r.id))) or 0
    kept = ((last - r.id) % (last // most + 1) == 0) | pins.c.run.is_not(None) | (r.id == 1)
    sizes = r.words, r.tokens, r.verbs, r.entries
    query = select(r.id.label("run"), r.created_at, pins.c.label, r.test, r.corpora, *sizes).outerjoin(pins)
    return tabulate(connection, query.where(kept).order_by(r.id))


def pooled_scores(connection: Connection) -> Table:
    """Every stored score over all frames. Those of one dictionary and scope come together, oldest first."""
    s = _scores.c
    query = select(*(s[name] for name in _SCORED)).where(s.frame == POOLED)
    return tabulate(connection, query.order_by(s.gold, s.scope, s.verdicts, s.run))


def corpus_names(connection: Connection) -> list[str]:
    filled = exists().where(sources.c.corpus_id == corpora.c.id)
    return list(connection.scalars(select(corpora.c.name).where(filled).order_by(corpora.c.name)))
