"""Looking verbs up by what they take."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from lexdb.measures import ratio
from lexdb.store.dialects import fetch
from lexdb.store.editions import Edition
from lexdb.store.lookup import frames_query, markers_query
from lexdb.table import Table

COLUMNS = "verb", "count", "per_million", "frames", "markers", "matched", "share"


class Pattern(NamedTuple):
    """An accepted frame, an accepted marker in any frame, or that marker in that frame."""

    frame: str | None
    marker: str | None


def verbs_with(connection: Connection, lexicon: Edition, patterns: Sequence[Pattern], words: int) -> Table:
    """The verbs that have an accepted frame and all the patterns, commonest first.

    `matched` counts the uses that show the rarest of the patterns, and `share` is their part of all uses.
    """
    e, m = lexicon.entries.c, lexicon.markers.c
    frames: dict[str, dict[str, int]] = defaultdict(dict)
    markers: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    totals = {}
    accepted = frames_query(lexicon).with_only_columns(e.verb, e.frame, e.count, e.verb_count)
    for verb, frame, count, total in fetch(connection, accepted):
        frames[verb][frame], totals[verb] = count, total
    marked = markers_query(lexicon).with_only_columns(m.verb, m.frame, m.marker, m.count)
    for verb, frame, marker, count in fetch(connection, marked):
        markers[verb][frame, marker] = count

    def uses(verb: str, pattern: Pattern) -> list[int]:
        if pattern.marker is None:
            return [count for frame, count in frames[verb].items() if frame == pattern.frame]
        return [n for (frame, word), n in markers[verb].items() if pattern in ((frame, word), (None, word))]

    rows: list[tuple[Any, ...]] = []
    for verb, total in sorted(totals.items(), key=lambda item: (-item[1], item[0])):
        found = [uses(verb, pattern) for pattern in patterns]
        if all(found):
            matched = min(map(sum, found), default=total)
            listed = " ".join(frames[verb]), " ".join(map(":".join, markers[verb]))
            rows.append((verb, total, ratio(total * 1e6, words), *listed, matched, ratio(matched, total)))
    return Table(COLUMNS, rows)
