"""All the sentences behind a count, found by going through the chunks' stored increments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Connection, func, select

from lexdb.frames import FRAMES, NO_FRAME, VOICES
from lexdb.readers.reading import (
    END,
    FRAME,
    MARKER,
    SENTENCE_END,
    SENTENCE_START,
    START,
    VERB,
    VOICE,
    Reading,
)
from lexdb.store import counts, state
from lexdb.store.backlog import SNAPSHOT
from lexdb.store.dialects import among, fetch
from lexdb.store.examples import merit
from lexdb.store.folding import batches
from lexdb.store.packing import Matrix
from lexdb.store.quoting import lines_before, quotations, texts
from lexdb.store.tables import chunks, corpora, source_chunks, sources
from lexdb.table import Table

COLUMNS = "verb", "frame", "marker", "voice", "sentence", "verb_start", "verb_end", "path", "line"


@dataclass(frozen=True)
class Wanted:
    """`None` stands for any."""

    verb: str
    frame: str | None = None
    marker: str | None = None
    voice: str | None = None


@dataclass(frozen=True)
class _Found:
    chunk: int
    uses: Matrix
    markers: list[str]


def find(connection: Connection, pool: Sequence[str], wanted: Wanted, limit: int | None) -> Table:
    """The clearest uses first. Ties go by sentence, file and line, so chunking changes nothing."""
    now = state.current(connection)
    counted = select(chunks.c.id).where(chunks.c.counted_in.in_(state.parts(pool)), chunks.c.kind != SNAPSHOT)
    chunk_ids = list(connection.scalars(counted))
    search = _located if now.reader == "brent" else _stored
    found = [one for one in search(connection, chunk_ids, now.counted_version, wanted) if len(one.uses)]
    merits = np.sort(np.concatenate([np.zeros(0, np.int64), *(merit(one.uses.T) for one in found)]))
    least = merits[-limit] if limit and limit < len(merits) else 0
    best = {one.chunk: one for one in found if merit(one.uses.T).max() >= least}

    paths = _paths(connection, list(best), pool)
    ranked: dict[int, list[tuple[Any, ...]]] = defaultdict(list)
    for chunk, first_line, text in texts(connection, list(best), now.counted_version):
        rows = np.flatnonzero(merit(best[chunk].uses.T) >= least)
        uses, markers = best[chunk].uses[rows], [best[chunk].markers[row] for row in rows]
        quoted = quotations(text, uses[:, [SENTENCE_START, START, END, SENTENCE_END]])
        lines = (first_line + lines_before(text, uses[:, START])).tolist()
        for worth, use, marker, quotation, line in zip(
            merit(uses.T).tolist(), uses.tolist(), markers, quoted, lines, strict=True
        ):
            labels = wanted.verb, FRAMES[use[FRAME]], marker, VOICES[use[VOICE]]
            ranked[worth].append((*labels, *quotation, paths.get(chunk, ""), line))
    ordered = [
        row for worth in sorted(ranked)[::-1] for row in sorted(ranked[worth], key=lambda row: row[4:])
    ]
    table = Table(COLUMNS, ordered[:limit])
    if len(table) < len(merits):
        table.notes.append(f"The clearest {len(table):,} of {len(merits):,} uses.")
    if not chunk_ids:
        table.notes.append(f"There are no sentences in {', '.join(pool)}: a snapshot holds only counts.")
    elif not table:
        table.notes.append(f"No such use of {wanted.verb} was seen.")
    return table


def _stored(connection: Connection, chunk_ids: list[int], version: str, wanted: Wanted) -> Iterator[_Found]:
    for numbers, readings in batches(connection, chunk_ids, version):
        for chunk, reading in zip(numbers, readings, strict=True):
            if wanted.verb in reading.words:
                uses = reading.uses[reading.uses[:, VERB] == reading.words.index(wanted.verb)]
                yield _matching(chunk, uses, [reading.words[n] for n in uses[:, MARKER].tolist()], wanted)


def _located(connection: Connection, chunk_ids: list[int], version: str, wanted: Wanted) -> Iterator[_Found]:
    """Brent's reader stores no places, so its chunks are read again."""
    from lexdb.readers.brent import BrentReader

    reader, verb_of = BrentReader(), counts.verbs_by_form(connection)
    for chunk, _, text in texts(connection, chunk_ids, version):
        reading: Reading = reader.locate(text)
        is_form = np.array([verb_of.get(word) == wanted.verb for word in reading.words])
        may_follow_to = np.array([not word or verb_of.get(word) == word for word in reading.words])
        uses = reading.uses
        uses = uses[is_form[uses[:, VERB]] & may_follow_to[uses[:, MARKER]] & (uses[:, FRAME] != NO_FRAME)]
        yield _matching(chunk, uses, [""] * len(uses), wanted)


def _matching(chunk: int, uses: Matrix, markers: list[str], wanted: Wanted) -> _Found:
    kept = np.array([wanted.marker in (None, marker) for marker in markers], bool)
    if wanted.frame:
        kept &= uses[:, FRAME] == FRAMES.index(wanted.frame)
    if wanted.voice:
        kept &= uses[:, VOICE] == VOICES.index(wanted.voice)
    return _Found(chunk, uses[kept], [markers[row] for row in np.flatnonzero(kept)])


def _paths(connection: Connection, chunk_ids: list[int], pool: Sequence[str]) -> dict[int, str]:
    chunk = source_chunks.c.chunk_id
    first = select(chunk, func.min(sources.c.path)).select_from(source_chunks.join(sources).join(corpora))
    ours = among(connection, chunk, chunk_ids), corpora.c.name.in_(pool)
    return dict(fetch(connection, first.where(*ours).group_by(chunk)))
