"""Adding a tally to the count tables. Callers hold Lock.COUNTS."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, repeat

import numpy as np
import orjson
from sqlalchemy import Connection, Table, delete, exists, func, select

from lexdb.grouping import grouped
from lexdb.readers.stems import stems, verbs_of
from lexdb.store.dialects import Rows, among, among_keys, fetch, insert_many
from lexdb.store.merging import EMPTY, Spelling, merged
from lexdb.store.numbering import Longs
from lexdb.store.overlapping import overlapped
from lexdb.store.tables import KINDS, cue_lists, form_lists, site_lists, slot_lists
from lexdb.store.tally import Slice, Tally, run_starts

_ROWS_AT_ONCE = 100_000
_TOKENS_AT_ONCE = 500_000  # a list has no more entries than its count


@dataclass(frozen=True)
class _Change:
    """Some lists of one kind, and what to add to them."""

    heads: list[str]
    kind: str
    lists: list[str]
    starts: Longs  # where each head's rows begin, and where the last end
    rows: tuple[Longs, Longs, Longs]  # markers, words and counts


def add(connection: Connection, tally: Tally, part: int, sign: int, by_form: bool) -> None:
    """Add a tally to a part's counts, or with a `sign` of -1 subtract it. The tally is used up.

    Sorting and merging go on while the database works.
    """
    numerals = tally.vocabulary.numbers("".join(f"{code}\n" for code in range(tally.codes)).encode())
    spelling = Spelling(tally.vocabulary.words)
    sums = {
        form_lists if by_form else cue_lists: (tally.cues, spelling.ranks[numerals]),
        site_lists: (tally.attachments, spelling.ranks),
        slot_lists: (tally.fillers, spelling.ranks),
    }

    def sort(table: Table) -> tuple[Table, Iterator[Slice]]:
        return table, sums[table][0].slices(spelling.ranks, sums[table][1], _ROWS_AT_ONCE)

    def merge(change: _Change) -> Rows:
        marker, word, count = change.rows
        details, totals = merged(change.lists, change.starts, marker, word, sign * count, spelling)
        return compress(zip(change.heads, repeat(change.kind), repeat(part), totals, details), totals)

    for table, slices in overlapped(sort, sums, ahead=1):
        for rows in overlapped(merge, _changes(connection, table, part, slices, spelling), ahead=1):
            insert_many(connection, table, rows)


def _changes(
    connection: Connection, table: Table, part: int, slices: Iterator[Slice], spelling: Spelling
) -> Iterator[_Change]:
    held = connection.scalar(select(exists().where(table.c.part_id == part)))
    for number, head, marker, word, count in slices:
        starts, kind = np.append(run_starts(head), len(head)), KINDS[table][number]
        heads = spelling.words(head[starts[:-1]])
        for lists in _taken_out(connection, table, heads, kind, part) if held else [[EMPTY] * len(heads)]:
            size, rows = len(lists), slice(starts[0], starts[len(lists)])
            yield _Change(
                heads[:size],
                kind,
                lists,
                starts[: size + 1] - starts[0],
                (marker[rows], word[rows], count[rows]),
            )
            starts, heads = starts[size:], heads[size:]


def _taken_out(
    connection: Connection, table: Table, heads: list[str], kind: str, part: int
) -> Iterator[list[str]]:
    """Delete the heads' lists and give them in order, some at a time, since they may be long."""
    c = table.c
    here = c.kind == kind, c.part_id == part
    sizes = dict(
        fetch(connection, select(c.head, c.count).where(*here, among_keys(connection, c.head, heads)))
    )
    for some in grouped(((head, sizes.get(head, 0)) for head in heads), _TOKENS_AT_ONCE):
        stored = {}
        if old := [head for head in some if head in sizes]:
            taking = delete(table).where(*here, among_keys(connection, c.head, old))
            stored = dict(fetch(connection, taking.returning(c.head, c.detail)))
        yield [stored.get(head, EMPTY) for head in some]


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
        (verb, frame, part, count, orjson.dumps({"": {"0": count}}).decode())
        for (verb, frame, part), count in sorted(counts.items())
    )
    insert_many(connection, cue_lists, rows)
