"""What every question about the counts starts with: which corpora, and which verb."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import orjson
from sqlalchemy import Connection, Subquery, func, literal, select

from lexdb.errors import UsageError
from lexdb.frames import ACTIVE, VOICES
from lexdb.readers.cues import LOOSE, MOVED, RECIPIENT
from lexdb.store import lookup, state
from lexdb.store.dialects import among, fetch
from lexdb.store.editions import Edition
from lexdb.store.tables import cue_lists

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
    c = cue_lists.c
    totals = select(c.head.label("verb"), func.sum(c.count).cast(c.count.type).label("count")).group_by(
        c.head
    )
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


def _cues(
    connection: Connection, pool: Sequence[str], frame: str
) -> Iterator[tuple[str, dict[str, dict[str, int]]]]:
    c = cue_lists.c
    query = select(c.head, c.detail).where(c.kind == frame, c.part_id.in_(state.parts(pool)))
    return ((verb, orjson.loads(detail)) for verb, detail in fetch(connection, query))


def with_objects(connection: Connection, pool: Sequence[str]) -> list[tuple[str, str, int]]:
    """How often each verb has an object and each preposition after it, or "" for none."""
    counts: Counter[tuple[str, str]] = Counter()
    for frame in ("np", "np_pp"):
        for verb, markers in _cues(connection, pool, frame):
            for marker, cues in markers.items():
                counts[verb, marker] += sum(cues.values())
    return [(*key, count) for key, count in sorted(counts.items())]


def datives(connection: Connection, pool: Sequence[str]) -> dict[str, tuple[int, int]]:
    """How often each verb gives something to a person: as a first object, and with "to".

    Only active uses with their complements in place count, since those alone are a choice between the two.
    """
    double: Counter[str] = Counter()
    with_to: Counter[str] = Counter()
    for counts, frame, marker in ((double, "np_np", ""), (with_to, "np_pp", "to")):
        for verb, markers in _cues(connection, pool, frame):
            for code, count in markers.get(marker, {}).items():
                cue, voice = divmod(int(code), len(VOICES))
                if voice == ACTIVE and cue & (RECIPIENT | MOVED | LOOSE) == RECIPIENT:
                    counts[verb] += count
    return {verb: (double[verb], with_to[verb]) for verb in sorted(double | with_to)}


def accepted(connection: Connection, lexicon: Edition) -> list[tuple[str, str, str]]:
    """Each accepted verb, frame and marker. The marker is "" for a frame as a whole."""
    e, m = lexicon.entries.c, lexicon.markers.c
    frames = fetch(connection, select(e.verb, e.frame, literal("")).where(e.status == "accepted"))
    return frames + fetch(connection, select(m.verb, m.frame, m.marker).where(m.status == "accepted"))
