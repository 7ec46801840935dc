"""Reading entries out of a lexicon."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from sqlalchemy import Connection, FromClause, Select, select

from lexdb.errors import UsageError
from lexdb.store.dialects import among, fetch, tabulate
from lexdb.store.editions import Edition, share
from lexdb.store.tables import best_examples, entries, verbs
from lexdb.table import Table

_FAMILIAR = 200  # a word seen so often as a verb is taken at its word
_STRAY = 20  # a rarer one gives way to a lemma that is so many times as common


def find_verb(connection: Connection, word: str) -> str:
    """The verb that a user means by a word, however it is inflected or capitalised."""
    if verb := known_verb(connection, word):
        return verb
    near = near_verbs(connection, word)
    raise UsageError(
        f"the lexicon has no verb {word!r}" + (f": did you mean {', '.join(near)}?" if near else "")
    )


def near_verbs(connection: Connection, word: str) -> list[str]:
    common = connection.scalars(select(verbs.c.verb).order_by(verbs.c.count.desc()).limit(5000)).all()
    return get_close_matches(word.strip().lower()[:100], common)


def known_verb(connection: Connection, word: str, relation: FromClause = verbs) -> str | None:
    form = word_form(word)
    found = verb_counts(connection, [form], relation)
    if found.get(form, 0) < _FAMILIAR:
        found |= verb_counts(connection, base_forms(form), relation)
    return likeliest(form, found)


def word_form(word: str) -> str:
    """A word as the lexicon would spell it; "" if it could not."""
    form = word.strip().lower().removeprefix("to ")
    return form if form.isprintable() else ""


def verb_counts(connection: Connection, forms: list[str], relation: FromClause = verbs) -> dict[str, int]:
    return dict(fetch(connection, select(relation).where(relation.c.verb.in_(forms))))


def likeliest(form: str, found: dict[str, int]) -> str | None:
    """Which of the verbs that a form could stand for, given with their counts, is meant."""
    if found.get(form, 0) >= _FAMILIAR:
        return form
    return max(found, key=lambda verb: (found[verb] * (_STRAY if verb == form else 1), verb), default=None)


def base_forms(form: str) -> list[str]:
    """The verbs that a lower-case word could be a form of."""
    from lexdb.corpus.lemmas import lemma

    return [lemma(form, tag) for tag in ("VBZ", "VBD", "VBN", "VBG")]


def frames_query(lexicon: Edition, everything: bool = False) -> Select[Any]:
    """The columns of the `lexicon` view; with `everything`, also the frames not accepted, and a status."""
    e = lexicon.entries.c
    figures = e.count, e.verb_count, share(lexicon.entries), e.error_rate, e.p_value, e.confidence
    query = select(e.verb, e.frame, *figures).order_by(e.verb, e.count.desc(), e.frame)
    return query.add_columns(e.status) if everything else query.where(e.status == "accepted")


def markers_query(lexicon: Edition, everything: bool = False) -> Select[Any]:
    """The same for the `lexicon_markers` view."""
    m = lexicon.markers.c
    figures = m.count, m.verb_count, m.error_rate, m.p_value, m.confidence
    query = select(m.verb, m.frame, m.marker, *figures).order_by(m.verb, m.frame, m.count.desc(), m.marker)
    return query.add_columns(m.status) if everything else query.where(m.status == "accepted")


def entries_of(
    connection: Connection, lexicon: Edition, wanted: Sequence[str] | None, everything: bool = False
) -> Table:
    """Verbs' frames, each with its accepted markers and, in the published lexicon, an example."""

    def theirs(query: Select[Any]) -> Select[Any]:
        return (
            query if wanted is None else query.where(among(connection, query.selected_columns.verb, wanted))
        )

    table = tabulate(connection, theirs(frames_query(lexicon, everything)))
    markers = defaultdict(list)
    for verb, frame, marker, *_ in fetch(connection, theirs(markers_query(lexicon))):
        markers[verb, frame].append(marker)
    b = best_examples.c
    quoted = select(b.verb, b.frame, b.marker, b.sentence).order_by(b.merit, b.marker)
    sentences = {}
    for verb, frame, marker, sentence in (
        fetch(connection, theirs(quoted)) if lexicon.entries is entries else ()
    ):
        sentences[verb, frame, marker] = sentences[verb, frame, ""] = sentence
    table.columns += ("markers", "example")
    for row in table:
        key = row["verb"], row["frame"]
        row["markers"] = " ".join(markers[key])
        row["example"] = sentences.get((*key, next(iter(markers[key]), "")), "")
    return table
