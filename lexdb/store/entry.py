"""All that the published lexicon holds about one verb: five queries, each on an index.

They are built once, since building one takes longer than running it.
"""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, column, func, select, table, tuple_

from lexdb.store.tables import entries, gold_entries, golds, marker_entries, verdicts
from lexdb.table import Table

#: Markers that were not accepted are given only if they are among a frame's commonest so many.
COMMONEST_MARKERS = 5
_VERB = bindparam("verb", type_=entries.c.verb.type)
_FIGURES = "count", "error_rate", "p_value", "confidence", "status"


class Holdings(NamedTuple):
    frames: Table
    markers: Table  # in each frame, the accepted first, and then by count
    examples: Table  # one for each accepted marker, and for each frame that has none
    verdicts: Table
    listings: Table  # each dictionary, the frames it can express, and a row for each that it gives the verb


def _markers() -> Select[Any]:
    m = marker_entries.c
    place = func.row_number().over(partition_by=m.frame, order_by=(m.count.desc(), m.marker)).label("place")
    r = select(marker_entries, place).where(m.verb == _VERB).subquery().c
    query = select(*r["frame", "marker", *_FIGURES]).order_by(r.status != "accepted", r.place)
    return query.where((r.status == "accepted") | (r.place <= COMMONEST_MARKERS))


def _examples() -> Select[Any]:
    names = "frame", "marker", "sentence", "verb_start", "verb_end", "path", "line"
    e = table("examples", *map(column, ("verb", *names))).c
    return select(*e[names]).where(e.verb == _VERB, tuple_(e.frame, e.marker).in_(bindparam("keys")))


def _listings() -> Select[Any]:
    g = gold_entries.c
    joined = golds.outerjoin(gold_entries, (g.gold == golds.c.name) & (g.verb == _VERB))
    return (
        select(golds.c.name, golds.c.frames, g.frame, g.optional).select_from(joined).order_by(golds.c.name)
    )


_FRAMES = select(*entries.c["frame", *_FIGURES]).where(entries.c.verb == _VERB)
_VERDICTS = select(*verdicts.c["frame", "verdict", "note"]).where(verdicts.c.verb == _VERB)
_MARKERS, _EXAMPLES, _LISTINGS = _markers(), _examples(), _listings()


def holdings(connection: Connection, verb: str) -> Holdings:
    def rows(query: Select[Any], **parameters: Any) -> Table:
        result = connection.execute(query, {"verb": verb, **parameters})
        return Table(result.keys(), result.all())

    frames, markers = rows(_FRAMES), rows(_MARKERS)
    first = {row["frame"]: row["marker"] for row in reversed(markers)}
    keys = {(row["frame"], first.get(row["frame"], "")) for row in frames}
    keys |= {(row["frame"], row["marker"]) for row in markers if row["status"] == "accepted"}
    examples = rows(_EXAMPLES, keys=list(keys) or [("", "")])  # PostgreSQL finds no type for an empty list
    return Holdings(frames, markers, examples, rows(_VERDICTS), rows(_LISTINGS))
