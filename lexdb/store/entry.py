"""All that the published lexicon holds about one verb. Each function is one query, on an index."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, column, func, select, table

from lexdb.store.dialects import among, tabulate
from lexdb.store.tables import entries, gold_entries, golds, marker_entries, verdicts
from lexdb.table import Table

#: Markers that were not accepted are given only if they are among a frame's commonest so many.
COMMONEST_MARKERS = 8
_QUOTED = "frame", "marker", "sentence", "verb_start", "verb_end", "path", "line"
_examples = table("examples", *map(column, ("verb", *_QUOTED)))


def _figures(relation: Any) -> list[Any]:
    return [relation.c[name] for name in ("count", "error_rate", "p_value", "confidence", "status")]


def frames(connection: Connection, verb: str) -> Table:
    return tabulate(connection, select(entries.c.frame, *_figures(entries)).where(entries.c.verb == verb))


def markers(connection: Connection, verb: str) -> Table:
    m = marker_entries.c
    place = func.row_number().over(partition_by=m.frame, order_by=(m.count.desc(), m.marker)).label("place")
    ranked = select(marker_entries, place).where(m.verb == verb).subquery()
    wanted = (ranked.c.status == "accepted") | (ranked.c.place <= COMMONEST_MARKERS)
    query = select(ranked.c.frame, ranked.c.marker, *_figures(ranked)).where(wanted).order_by(ranked.c.place)
    return tabulate(connection, query)


def examples(connection: Connection, verb: str, wanted_markers: Iterable[str]) -> Table:
    """The best sentence for each frame with each of the markers, and with none."""
    e = _examples.c
    wanted = among(connection, e.marker, {"", *wanted_markers})
    return tabulate(connection, select(*(e[name] for name in _QUOTED)).where(e.verb == verb, wanted))


def judgements(connection: Connection, verb: str) -> Table:
    v = verdicts.c
    return tabulate(connection, select(v.frame, v.verdict, v.note).where(v.verb == verb))


def listings(connection: Connection, verb: str) -> Table:
    """Each dictionary, with the frames it can express, and a row for each frame that it gives the verb."""
    g = gold_entries.c
    joined = golds.outerjoin(gold_entries, (g.gold == golds.c.name) & (g.verb == verb))
    query = select(golds.c.name, golds.c.frames, g.frame, g.optional).select_from(joined)
    return tabulate(connection, query.order_by(golds.c.name))
