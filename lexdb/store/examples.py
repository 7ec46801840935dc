"""The best example of each verb, frame and marker. The choice depends on the sentences alone."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, select

from lexdb.corpus.document import UNIT_END, WRAP
from lexdb.frames import FRAMES
from lexdb.readers.reading import CLARITY, END, FRAME, MARKER, SENTENCE_END, SENTENCE_START, START, VERB
from lexdb.store.dialects import among, fetch, merge_many
from lexdb.store.numbering import Longs, Numbering, SharedWords
from lexdb.store.packing import decompress, unpack
from lexdb.store.tables import best_examples, chunk_texts, chunks, increments
from lexdb.store.tally import CUES, Batch, run_starts

Key = tuple[str, str, str]

IDEAL_BYTES = 60
#: How far from its verb a sentence is cut: when it is looked up, and when it is stored as the best.
CONTEXT_BYTES, STORED_CONTEXT_BYTES = 300, 80
_FAR = 1023
_MAX_LOOSE = 100_000
_CHUNKS_AT_ONCE = 50
_PLACES = (SENTENCE_START, START, END, SENTENCE_END)


class Quotation(NamedTuple):
    line: int
    verb_start: int  # in characters of the sentence
    verb_end: int
    sentence: str


def merit(uses: Sequence[NDArray[np.integer]] | NDArray[np.int32]) -> Longs:
    """Rank uses, given as columns: the clearest, then a sentence of a handy length, then an early verb."""
    misfit = np.minimum(abs(uses[SENTENCE_END] - uses[SENTENCE_START] - IDEAL_BYTES), _FAR)
    delay = np.minimum(uses[START] - uses[SENTENCE_START], _FAR)
    return np.asarray(uses[CLARITY].astype(np.int64) << 20 | (_FAR - misfit) << 10 | _FAR - delay)


def quotations(
    text: bytes, first_line: int, places: NDArray[np.integer], context: int = CONTEXT_BYTES
) -> Iterator[Quotation]:
    """Quote from a chunk. Each row of `places` is a sentence's start, a verb's start and end, and its end."""
    letters = np.frombuffer(text, np.uint8)
    breaks = np.flatnonzero((letters == UNIT_END[0]) | (letters == WRAP[0]))
    lines = first_line + np.searchsorted(breaks, places[:, 1])
    for line, (opening, start, end, closing) in zip(lines.tolist(), places.tolist(), strict=True):
        before, after = text[opening:start], text[end:closing]
        if len(before) > context:
            before = b"... " + before[-context:].partition(b" ")[2]
        if len(after) > context:
            after = after[:context].rpartition(b" ")[0] + b" ..."
        left, verb, right = before.decode(), text[start:end].decode(), after.decode()
        yield Quotation(line, len(left), len(left) + len(verb), (left + verb + right).replace("\r", " "))


class Contest:
    """Keeps, for each key, the uses that tie for the best merit so far."""

    def __init__(self, vocabulary: SharedWords, only: set[Key] | None = None) -> None:
        self._vocabulary = vocabulary
        self._best = Numbering()
        self._rows = [np.zeros((7, 0), np.int64)]  # the key's number, merit, chunk and the four places
        self._loose = 0
        self._only = None
        if only is not None:
            verb, frame, marker = zip(*only, strict=True)
            verbs, markers = (
                vocabulary.numbers("\n".join([*words, ""]).encode()) for words in (verb, marker)
            )
            self._only = CUES.pack(verbs, np.array(list(map(FRAMES.index, frame))), markers, 0, 0)

    def enter(self, batch: Batch, chunk_ids: Sequence[int]) -> None:
        uses = batch.uses
        if not (entering := uses[SENTENCE_END] > 0).any():
            return
        key = CUES.pack(uses[VERB], uses[FRAME], uses[MARKER], 0, 0)
        rows = np.flatnonzero(entering if self._only is None else entering & np.isin(key, self._only))
        numbers, worth = self._best.numbers(key[rows]), merit(uses)[rows]
        np.maximum.at(self._best.values, numbers, worth)
        chunk = np.array(chunk_ids)[uses[-1][rows]]
        self._rows.append(self._leaders(np.array([numbers, worth, chunk, *(uses[p][rows] for p in _PLACES)])))
        self._loose += self._rows[-1].shape[1]
        if self._loose >= max(_MAX_LOOSE, self._rows[0].shape[1]):
            self._rows, self._loose = [self._leaders(np.concatenate(self._rows, axis=1))], 0

    def _leaders(self, rows: Longs) -> Longs:
        return rows[:, rows[1] == self._best.values[rows[0]]]

    def write(self, connection: Connection, version: str) -> None:
        """Store the winners that beat what is stored. A tie goes to the sentence that sorts first."""
        rows = self._leaders(np.concatenate(self._rows, axis=1))
        rows = rows[:, np.argsort(rows[2], kind="stable")]
        starts = run_starts(rows[2])
        by_chunk = dict(zip(rows[2, starts].tolist(), np.split(rows, starts, axis=1)[1:], strict=True))
        best: dict[int, tuple[str, int, int, int, int, int]] = {}
        for chunk, first_line, text in texts(connection, list(by_chunk), version):
            own = by_chunk[chunk]
            for key, worth, q in zip(
                *own[:2].tolist(), quotations(text, first_line, own[3:].T, STORED_CONTEXT_BYTES), strict=True
            ):
                entry = q.sentence, q.line, q.verb_start, q.verb_end, worth, chunk
                best[key] = min(entry, best.get(key, entry))
        words = self._vocabulary.words
        verbs, frames, markers = (c.tolist() for c in CUES.unpack(self._best.keys[list(best)])[:3])
        found = sorted(
            (words[verb], FRAMES[frame], words[marker], worth, chunk, line, start, end, sentence)
            for verb, frame, marker, (sentence, line, start, end, worth, chunk) in zip(
                verbs, frames, markers, best.values(), strict=True
            )
        )
        change = ", ".join(f"{c.name} = {{new}}.{c.name}" for c in best_examples.c if not c.primary_key)
        better = "({old}.merit, {new}.sentence, {new}.line) < ({new}.merit, {old}.sentence, {old}.line)"
        if found:
            merge_many(connection, best_examples, found, change, better)


def texts(connection: Connection, chunk_ids: Sequence[int], version: str) -> Iterator[tuple[int, int, bytes]]:
    """Each chunk's id, its first line, and the text that its uses' offsets point into."""
    for first in range(0, len(chunk_ids), _CHUNKS_AT_ONCE):
        wanted = among(connection, chunks.c.id, chunk_ids[first : first + _CHUNKS_AT_ONCE])
        plain = select(chunks.c.id, chunks.c.line, chunk_texts.c.data).join(chunk_texts)
        for chunk, line, data in connection.execute(plain.where(wanted, chunks.c.kind == "text")):
            yield chunk, line, decompress(data)
        parsed = select(chunks.c.id, chunks.c.line, increments.c.data).join(increments)
        for chunk, line, data in connection.execute(
            parsed.where(wanted, chunks.c.kind != "text", increments.c.version == version)
        ):
            yield chunk, line, unpack(data).text


def forget(connection: Connection, chunk_ids: Iterable[int]) -> set[Key]:
    """Delete the examples that came from these chunks, and return their keys."""
    c = best_examples.c
    theirs = among(connection, c.chunk_id, chunk_ids)
    lost = set(fetch(connection, select(c.verb, c.frame, c.marker).where(theirs)))
    connection.execute(delete(best_examples).where(theirs))
    return lost
