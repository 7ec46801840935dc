"""Adding a tally to the count tables. Callers hold Lock.COUNTS."""

from collections import Counter
from itertools import pairwise, repeat

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import Connection, Table, delete, func, select

from lexdb.readers.stems import stems, verbs_of
from lexdb.store.dialects import among, fetch, insert_many, merge_many
from lexdb.store.numbering import Longs
from lexdb.store.tables import FRAME_NUMBERS, attachment_lists, cue_counts, filler_lists, form_counts
from lexdb.store.tally import LISTS, Tally, run_starts

_FRAME_NAMES = np.array(list(FRAME_NUMBERS), object)
_ROWS_AT_ONCE = 20_000


def add(connection: Connection, tally: Tally, part: int, sign: int, by_form: bool) -> None:
    """Add a tally to a part's counts, or with a `sign` of -1 subtract it."""
    words = tally.vocabulary.words
    order = sorted(range(len(words)), key=words.__getitem__)
    ranks, ranked = np.argsort(order), np.array(words, object)[order]
    table = form_counts if by_form else cue_counts
    for verb, frame, marker, voice, cue, count in tally.cues.slices(ranks, _ROWS_AT_ONCE):
        keys = (column.tolist() for column in (ranked[verb], _FRAME_NAMES[frame], ranked[marker], voice, cue))
        rows = zip(*keys, repeat(part), (sign * count).tolist(), strict=False)
        merge_many(connection, table, rows, "count = {old}.count + {new}.count")
    if sign < 0:
        connection.execute(delete(table).where(table.c.count == 0))
    for lists, sums in ((filler_lists, tally.fillers), (attachment_lists, tally.attachments)):
        for *key, count in sums.slices(ranks, _ROWS_AT_ONCE):
            _add_lists(connection, lists, part, _nested(ranked, key, sign * count))


Groups = dict[str, dict[str, int]]


def _nested(ranked: NDArray[np.object_], key: list[Longs], count: Longs) -> dict[str, Groups]:
    head, number, marker, word = key
    starts = run_starts(LISTS.pack(head, number, marker, 0))
    words, counts = ranked[word].tolist(), count.tolist()
    names = ranked[head[starts]].tolist(), number[starts].tolist(), ranked[marker[starts]].tolist()
    nested: dict[str, Groups] = {}
    for name, digit, mark, (start, end) in zip(*names, pairwise([*starts.tolist(), len(words)]), strict=True):
        nested.setdefault(name, {})[f"{digit}{mark}"] = dict(
            zip(words[start:end], counts[start:end], strict=True)
        )
    return nested


def _add_lists(connection: Connection, table: Table, part: int, lists: dict[str, Groups]) -> None:
    """A stored list may be far longer than its changes, so only one at a time is spread out."""
    here = table.c.part_id == part
    known = select(table.c.head, table.c.counts).where(here, among(connection, table.c.head, lists))
    stored = dict(fetch(connection, known))
    rows, emptied = [], []
    for head, changes in lists.items():
        if groups := _changed(orjson.loads(stored.pop(head)), changes) if head in stored else changes:
            rows.append((head, part, orjson.dumps(groups).decode()))
        else:
            emptied.append(head)
    merge_many(connection, table, rows, "counts = {new}.counts")
    if emptied:
        connection.execute(delete(table).where(here, among(connection, table.c.head, emptied)))


def _changed(groups: Groups, changes: Groups) -> Groups:
    for name, words in changes.items():
        group = groups.setdefault(name, {})
        for word, change in words.items():
            if total := group.get(word, 0) + change:
                group[word] = total
            else:
                del group[word]
    return {name: group for name, group in groups.items() if group}


def clear(connection: Connection) -> None:
    for table in (cue_counts, form_counts, filler_lists, attachment_lists):
        connection.execute(delete(table))


def verbs_by_form(connection: Connection) -> dict[str, str]:
    """For Brent's reader, the verb of each word form that the whole database shows to be one."""
    form = form_counts.c.verb
    totals = select(form, func.sum(form_counts.c.count).cast(form_counts.c.count.type)).group_by(form)
    endings = dict(fetch(connection, totals.where(form.like("%ing"))))
    bare = {stem for ending in endings for stem in stems(ending)}
    return verbs_of(endings | dict(fetch(connection, totals.where(among(connection, form, sorted(bare))))))


def settle_verbs(connection: Connection) -> None:
    """Derive the verbs' counts from the word forms'. A cue with "to" holds only if a bare verb follows."""
    verb_of = verbs_by_form(connection)
    c = form_counts.c
    tokens = select(c.verb, c.frame, c.marker, c.part_id, c.count).where(c.cue == 0)
    counts: Counter[tuple[str, str, int]] = Counter()
    for form, frame, after_to, part, count in fetch(
        connection, tokens.where(among(connection, c.verb, sorted(verb_of)))
    ):
        holds = not after_to or verb_of.get(after_to) == after_to
        counts[verb_of[form], frame if holds else "", part] += count
    connection.execute(delete(cue_counts))
    rows = ((verb, frame, "", 0, 0, part, count) for (verb, frame, part), count in sorted(counts.items()))
    insert_many(connection, cue_counts, rows)
