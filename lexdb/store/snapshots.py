"""Counts without their text: taking them from a pool of corpora, and adding them as a source."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xxhash
from sqlalchemy import Connection, Row, func, insert, select, union

from lexdb.decide.evidence import Evidence
from lexdb.errors import UsageError
from lexdb.readers import reading as r
from lexdb.store import backlog, lists, sources, state
from lexdb.store import tables as t
from lexdb.store.backlog import SNAPSHOT
from lexdb.store.dialects import among, fetch, insert_many
from lexdb.store.evidence import pooled_evidence, renumbered
from lexdb.store.numbering import Longs
from lexdb.store.packing import Increments, pack
from lexdb.store.tally import MAX_WORDS

#: Each matrix's columns. The last is the count, and those named in WORD_COLUMNS index the vocabulary.
MATRICES = {
    "cues": ("verb", "frame", "marker", "voice", "cue", "count"),
    "fillers": ("verb", "slot", "marker", "word", "count"),
    "attachments": ("head", "site", "marker", "word", "count"),
}
WORD_COLUMNS = "verb", "head", "marker", "word"
_ROWS_PER_CHUNK = MAX_WORDS // 4  # a row names at most three words


@dataclass(frozen=True)
class Snapshot:
    reader: str
    reader_version: str
    words: int  # the size of the text that was counted
    texts: list[str]  # its files' fingerprints, by which no text is counted twice
    credit: str
    vocabulary: list[str]  # sorted, and so beginning with ""
    matrices: dict[str, Longs]  # by column, with the rows sorted

    @cached_property
    def fingerprint(self) -> str:
        digest = xxhash.xxh3_128("\n".join([self.reader_version, *self.texts, *self.vocabulary]).encode())
        for matrix in self.matrices.values():
            digest.update(matrix.astype("<i8").tobytes())
        return digest.hexdigest()

    def evidence(self) -> Evidence:
        verb, frame, marker, voice, cue, count = self.matrices["cues"]
        verbs, verb = renumbered(self.vocabulary, verb)
        markers, marker = renumbered(self.vocabulary, np.append(marker, 0))
        return Evidence(verbs, markers, verb, frame, marker[:-1], voice, cue, count)


def take(connection: Connection, pool: Sequence[str], credit: str) -> Snapshot:
    now = state.current(connection)
    unread = t.chunks.c.part_id.in_(state.parts(pool)), t.chunks.c.kind != SNAPSHOT
    behind = t.chunks.c.counted_in.is_distinct_from(t.chunks.c.part_id)
    if connection.scalar(select(func.count()).where(*unread, behind)):
        raise UsageError(
            "some of the text is not counted yet, so a snapshot would lack it: see `lexdb status`"
        )
    cues = pooled_evidence(connection, pool, t.form_lists if now.reader == "brent" else t.cue_lists)
    if not cues.verbs:
        raise UsageError("there are no counts to save: run `lexdb learn PATH`")
    listed = {"fillers": lists.fillers(connection, pool), "attachments": lists.attachments(connection, pool)}
    vocabulary = sorted({*cues.verbs, *cues.markers}.union(*(one.words for one in listed.values())))
    number = {word: place for place, word in enumerate(vocabulary)}

    def numbered(words: Sequence[str]) -> Longs:
        return np.array([number[word] for word in words], np.int64)

    verb, marker = numbered(cues.verbs)[cues.verb], numbered(cues.markers)[cues.marker]
    matrices = {"cues": np.array([verb, cues.frame, marker, cues.voice, cues.cue, cues.count])}
    for name, one in listed.items():
        ours, cells = numbered(one.words), one.counts.tocoo()
        group = ours[one.head], one.kind, ours[one.marker]
        matrices[name] = np.array([*(column[cells.row] for column in group), ours[cells.col], cells.data])
    texts = sorted({held.fingerprint for held in _holders(connection) if held.name in pool})
    words = state.words_counted(connection, pool)
    return Snapshot(now.reader, now.counted_version, words, texts, credit, vocabulary, matrices)


def _holders(connection: Connection) -> Sequence[Row[Any]]:
    """Each text's fingerprint, with its source and corpus. A snapshot that is left out holds none."""
    s, stale = t.sources.c, backlog.stale_snapshots(connection, state.current(connection).wanted_version)
    source = s.id, s.path, s.format, t.corpora.c.name, t.corpora.c.apart
    texts = select(s.fingerprint, *source).join(t.corpora).where(s.format != SNAPSHOT)
    inside = select(t.former_texts.c.fingerprint, *source).where(s.path.not_in(stale))
    inside = inside.select_from(t.former_texts.join(t.sources).join(t.corpora))
    return sorted(connection.execute(union(texts, inside)))


def add(
    connection: Connection, snapshot: Snapshot, path: str, corpus: str, apart: bool, replace: bool
) -> bool:
    """Store a snapshot for the next fold, and say whether it is new. Hold Lock.CHUNKS.

    `replace` takes out the corpus's snapshots that have its path or any of its texts.
    """
    state.choose_reader(connection, snapshot.reader, snapshot.reader)
    if not backlog.claim_version(connection, snapshot.reader_version):
        raise UsageError(
            f"{path} was counted by version {snapshot.reader_version} of the {snapshot.reader} reader, and "
            f"this database by {state.current(connection).wanted_version}. As versions are never pooled, "
            "run `lexdb recount` if the database is the older, or else use another with --db"
        )
    corpus_id, s = state.corpus_id(connection, corpus, apart), t.sources.c
    twins = dict(fetch(connection, select(s.id, s.corpus_id).where(s.fingerprint == snapshot.fingerprint)))
    if corpus_id in twins.values():
        return False
    texts = set(snapshot.texts)
    if replace:
        sharing = {held.id for held in _holders(connection) if held.fingerprint in texts}
        older = select(s.id).where((s.path == path) | among(connection, s.id, sharing), s.format == SNAPSHOT)
        sources.drop(connection, connection.scalars(older.where(s.corpus_id == corpus_id)).all())
    for held in _holders(connection):
        is_pooled = held.name == corpus or not (apart or held.apart)
        if held.fingerprint in texts and is_pooled and held.id not in twins:
            swappable = held.format == SNAPSHOT and held.name == corpus
            raise UsageError(
                f"{path} counts text that {held.path} has already brought to {held.name!r}: "
                f"{'use --replace' if swappable else 'remove that first'}, or load it --apart in a new corpus"
            )

    (source,) = state.new_ids(connection, 1)
    described = {"path": path, "format": SNAPSHOT, "fingerprint": snapshot.fingerprint, "length": 0}
    connection.execute(
        insert(t.sources).values(id=source, corpus_id=corpus_id, added_at=time.time(), **described)
    )
    insert_many(connection, t.former_texts, ((text, source) for text in sorted(texts)))
    if twins:
        theirs = select(t.source_chunks.c.chunk_id).where(t.source_chunks.c.source_id == min(twins))
        chunk_ids = list(connection.scalars(theirs))
    else:
        chunk_ids = _insert_chunks(connection, snapshot)
    insert_many(connection, t.source_chunks, ((source, chunk) for chunk in chunk_ids))
    sources.regroup(connection, set(chunk_ids), swap=None)
    return True


def _insert_chunks(connection: Connection, snapshot: Snapshot) -> list[int]:
    chunk_ids: list[int] = []
    for data in map(pack, _pieces(snapshot)):
        (chunk,) = state.new_ids(connection, 1)
        place = {"start": 0, "line": 1, "size": 0, "words": 0 if chunk_ids else snapshot.words}
        done = {"status": "done", "attempts": 0, "changed_at": time.time()}
        connection.execute(insert(t.chunks).values(id=chunk, kind=SNAPSHOT, digest="", **place, **done))
        insert_many(connection, t.increments, [(chunk, snapshot.reader_version, data)])
        chunk_ids.append(chunk)
    return chunk_ids


def _pieces(snapshot: Snapshot) -> Iterator[Increments]:
    """The counts in pieces, each with a small vocabulary of its own."""
    vocabulary = np.array(snapshot.vocabulary, object)
    for name, matrix in snapshot.matrices.items():
        worded = [place for place, column in enumerate(MATRICES[name]) if column in WORD_COLUMNS]
        for first in range(0, matrix.shape[1], _ROWS_PER_CHUNK):
            columns = matrix[:, first : first + _ROWS_PER_CHUNK].astype(np.int32)
            used = np.union1d(columns[worded], [0])
            columns[worded] = np.searchsorted(used, columns[worded])
            words, uses = vocabulary[used].tolist(), np.zeros((0, r.USE_COLUMNS), np.int32)
            if name == "cues":
                uses = np.zeros((columns.shape[1], r.USE_COLUMNS), np.int32)
                uses[:, [r.VERB, r.FRAME, r.MARKER, r.VOICE, r.CUE, r.COUNT]] = columns.T
                yield Increments(words, uses)
            elif name == "fillers":
                yield Increments(words, uses, fillers=columns.T)
            else:
                yield Increments(words, uses, columns[[1, 0, 3, 4]].T)
