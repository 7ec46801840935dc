"""What every question about the counts starts with: which corpora, and which verb."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, Subquery, func, literal, or_, select

from lexdb.errors import UsageError
from lexdb.frames import ACTIVE
from lexdb.readers.cues import LOOSE, MOVED, RECIPIENT
from lexdb.store import lookup, state
from lexdb.store.dialects import among, fetch
from lexdb.store.editions import Edition
from lexdb.store.tables import cue_counts

_BASE_FORM = 20  # a listed word that has so many uses of its own is no inflection


def counted_pool(
    connection: Connection, corpora: str | Iterable[str] | None, job: str | None = None
) -> list[str]:
    """The corpora to answer from. A `job` that is named needs more than Brent's reader counts."""
    pool, now = state.pool(connection, corpora), state.current(connection)
    if not pool or now.counted_version is None:
        raise UsageError("nothing has been counted yet: run `lexdb learn PATH`, or `lexdb reference`")
    if job and now.reader == "brent":
        raise UsageError(f"the brent reader sees too little for {job}: learn into a new database without it")
    return pool


def _totals(pool: Sequence[str]) -> Subquery:
    c = cue_counts.c
    totals = select(c.verb, func.sum(c.count).cast(c.count.type).label("count")).group_by(c.verb)
    return totals.where(c.part_id.in_(state.parts(pool))).subquery()


def verb_in(connection: Connection, pool: Sequence[str], word: str) -> str:
    """The verb of these corpora that a user means, whether or not a run has seen it."""
    if verb := lookup.known_verb(connection, word, _totals(pool)):
        return verb
    raise UsageError(f"{lookup.find_verb(connection, word)} is not used in {', '.join(pool)}")


def verbs_in(connection: Connection, pool: Sequence[str], words: Iterable[str]) -> dict[str, str]:
    """The verbs for those words of a list that have one. Lists tend to give base forms: `found`, `lay`."""
    totals, wanted = _totals(pool), sorted({word for word in words if word.isprintable()})
    query = select(totals).where(among(connection, totals.c.verb, wanted))
    own = dict(fetch(connection, query))
    verbs = {}
    for word in wanted:
        if verb := word if own.get(word, 0) >= _BASE_FORM else lookup.known_verb(connection, word, totals):
            verbs[word] = verb
    return verbs


def with_objects(connection: Connection, pool: Sequence[str]) -> list[tuple[str, str, int]]:
    """How often each verb has an object and each preposition after it, or "" for none."""
    c = cue_counts.c
    counts = select(c.verb, c.marker, func.sum(c.count).cast(c.count.type)).group_by(c.verb, c.marker)
    return fetch(connection, counts.where(c.frame.in_(["np", "np_pp"]), c.part_id.in_(state.parts(pool))))


def datives(connection: Connection, pool: Sequence[str]) -> dict[str, tuple[int, int]]:
    """How often each verb gives something to a person: as a first object, and with "to".

    Only active uses with their complements in place count, since those alone are a choice between the two.
    """
    c = cue_counts.c
    forms = c.frame == "np_np", (c.frame == "np_pp") & (c.marker == "to")
    sums = (func.coalesce(func.sum(c.count).filter(form), 0).cast(c.count.type) for form in forms)
    clear = c.voice == ACTIVE, c.cue.bitwise_and(RECIPIENT | MOVED | LOOSE) == RECIPIENT
    query = select(c.verb, *sums).where(or_(*forms), *clear, c.part_id.in_(state.parts(pool)))
    return {verb: (double, with_to) for verb, double, with_to in fetch(connection, query.group_by(c.verb))}


def accepted(connection: Connection, lexicon: Edition) -> list[tuple[str, str, str]]:
    """Each accepted verb, frame and marker. The marker is "" for a frame as a whole."""
    e, m = lexicon.entries.c, lexicon.markers.c
    frames = fetch(connection, select(e.verb, e.frame, literal("")).where(e.status == "accepted"))
    return frames + fetch(connection, select(m.verb, m.frame, m.marker).where(m.status == "accepted"))
