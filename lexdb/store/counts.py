"""Adding a tally to the count tables. Callers hold Lock.COUNTS."""

from collections import Counter
from itertools import compress, repeat

import numpy as np
import orjson
from sqlalchemy import Connection, Table, delete, func, select

from lexdb.grouping import grouped
from lexdb.readers.stems import stems, verbs_of
from lexdb.store.dialects import among, among_keys, fetch, insert_many
from lexdb.store.merging import EMPTY, Spelling, merged
from lexdb.store.numbering import Longs
from lexdb.store.tables import KINDS, cue_lists, form_lists, site_lists, slot_lists
from lexdb.store.tally import Tally, run_starts

_ROWS_AT_ONCE = 100_000
_TOKENS_AT_ONCE = 500_000  # a list has no more entries than its count


def add(connection: Connection, tally: Tally, part: int, sign: int, by_form: bool) -> None:
    """Add a tally to a part's counts, or with a `sign` of -1 subtract it. The tally is used up."""
    numerals = tally.vocabulary.numbers("".join(f"{code}\n" for code in range(tally.codes)).encode())
    spelling = Spelling(tally.vocabulary.words)
    for table, sums, word_ranks in (
        (form_lists if by_form else cue_lists, tally.cues, spelling.ranks[numerals]),
        (site_lists, tally.attachments, spelling.ranks),
        (slot_lists, tally.fillers, spelling.ranks),
    ):
        for kind, (*key, count) in sums.slices(spelling.ranks, word_ranks, _ROWS_AT_ONCE):
            _change(connection, table, KINDS[table][kind], part, [*key, sign * count], spelling)


def _change(
    connection: Connection, table: Table, kind: str, part: int, columns: list[Longs], spelling: Spelling
) -> None:
    """Stored lists may be far longer than their changes, so only some are taken out at a time."""
    head, *changes = columns
    starts = np.append(run_starts(head), len(head))
    heads, c = spelling.ranked[head[starts[:-1]]].tolist(), table.c
    here = c.kind == kind, c.part_id == part
    known = dict(
        fetch(connection, select(c.head, c.count).where(*here, among_keys(connection, c.head, heads)))
    )
    first = 0
    for some in grouped(zip(heads, map(known.get, heads, repeat(0)), strict=True), _TOKENS_AT_ONCE):
        stored = {}
        if old := [name for name in some if name in known]:
            taking = delete(table).where(*here, among_keys(connection, c.head, old))
            stored = dict(fetch(connection, taking.returning(c.head, c.detail)))
        bounds, first = starts[first : first + len(some) + 1], first + len(some)
        marker, word, change = (column[bounds[0] : bounds[-1]] for column in changes)
        lists = list(map(stored.get, some, repeat(EMPTY)))
        details, totals = merged(lists, bounds - bounds[0], marker, word, change, spelling)
        insert_many(
            connection, table, compress(zip(repeat(part), totals, some, repeat(kind), details), totals)
        )


def clear(connection: Connection) -> None:
    for table in KINDS:
        connection.execute(delete(table))


def verbs_by_form(connection: Connection) -> dict[str, str]:
    """For Brent's reader, the verb of each word form that the whole database shows to be one."""
    c = form_lists.c
    totals = select(c.head, func.sum(c.count).cast(c.count.type)).group_by(c.head)
    endings = dict(fetch(connection, totals.where(c.head.like("%ing"))))
    bare = {stem for ending in endings for stem in stems(ending)}
    return verbs_of(endings | dict(fetch(connection, totals.where(among(connection, c.head, sorted(bare))))))


def settle_verbs(connection: Connection) -> None:
    """Derive the verbs' counts from the word forms'. A cue with "to" holds only if a bare verb follows."""
    verb_of, c = verbs_by_form(connection), form_lists.c
    forms = select(c.head, c.kind, c.part_id, c.detail).where(among(connection, c.head, sorted(verb_of)))
    counts: Counter[tuple[str, str, int]] = Counter()
    for form, frame, part, detail in fetch(connection, forms):
        for after_to, cues in orjson.loads(detail).items():
            if tokens := cues.get("0"):
                holds = not after_to or verb_of.get(after_to) == after_to
                counts[verb_of[form], frame if holds else "", part] += tokens
    connection.execute(delete(cue_lists))
    rows = (
        (part, count, verb, frame, orjson.dumps({"": {"0": count}}).decode())
        for (verb, frame, part), count in sorted(counts.items())
    )
    insert_many(connection, cue_lists, rows)
