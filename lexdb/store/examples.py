"""The best example of each verb, frame and marker. The choice depends on the sentences alone."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, select
from xxhash import xxh3_64_intdigest

from lexdb.corpus.document import UNIT_END, WRAP
from lexdb.frames import FRAMES
from lexdb.readers.reading import CLARITY, END, FRAME, MARKER, SENTENCE_END, SENTENCE_START, START, VERB
from lexdb.store.dialects import among, fetch, merge_many
from lexdb.store.numbering import Longs, SharedWords, Values
from lexdb.store.overlapping import overlapped
from lexdb.store.packing import decompress, unpack
from lexdb.store.tables import best_examples, chunk_texts, chunks, increments
from lexdb.store.tally import CUES, Batch, run_starts

Key = tuple[str, str, str]
_Packed = tuple[int, int, str, bytes]  # a chunk's id, first line and kind, and the data that holds its text
Quotation = tuple[str, int, int]  # a sentence, and its verb's start and end in characters

IDEAL_BYTES = 60
#: How far from its verb a sentence is cut: when it is looked up, and when it is stored as the best.
CONTEXT_BYTES, STORED_CONTEXT_BYTES = 300, 80
_FAR = 1023
_MAX_LOOSE = 100_000
_CHUNKS_AT_ONCE, _VERBS_AT_ONCE = 16, 5000
_HASH_BITS = 39
_PLACES = (SENTENCE_START, START, END, SENTENCE_END)


def merit(uses: NDArray[np.int32]) -> Longs:
    """Rank uses, given as columns: the clearest, then a sentence of a handy length, then an early verb."""
    misfit = np.minimum(abs(uses[SENTENCE_END] - uses[SENTENCE_START] - IDEAL_BYTES), _FAR)
    delay = np.minimum(uses[START] - uses[SENTENCE_START], _FAR)
    return np.asarray(uses[CLARITY].astype(np.int64) << 20 | (_FAR - misfit) << 10 | _FAR - delay)


def lines_at(text: bytes, first_line: int, places: NDArray[np.integer]) -> Longs:
    letters = np.frombuffer(text, np.uint8)
    controls = np.flatnonzero(letters < ord(" "))
    breaks = controls[(letters[controls] == UNIT_END[0]) | (letters[controls] == WRAP[0])]
    return first_line + np.searchsorted(breaks, places)


def quotations(text: bytes, places: NDArray[np.integer], context: int = CONTEXT_BYTES) -> Iterator[Quotation]:
    """Quote from a chunk. Each row of `places` is a sentence's start, a verb's start and end, and its end."""
    for opening, start, end, closing in places.tolist():
        before, after = text[opening:start], text[end:closing]
        if len(before) > context:
            before = b"... " + before[-context:].partition(b" ")[2]
        if len(after) > context:
            after = after[:context].rpartition(b" ")[0] + b" ..."
        left, verb, right = before.decode(), text[start:end].decode(), after.decode()
        yield (left + verb + right).replace("\r", " "), len(left), len(left) + len(verb)


def _hashes(text: bytes, starts: Longs, ends: Longs) -> Longs:
    """What breaks a tie in merit. It depends on the sentence alone, however that was wrapped."""
    sentences = map(text.replace(WRAP, b" ").__getitem__, map(slice, starts.tolist(), ends.tolist()))
    return np.fromiter(map(xxh3_64_intdigest, sentences), np.uint64).view(np.int64) & (1 << _HASH_BITS) - 1


class Contest:
    """Keeps, for each key, the uses that tie for the best merit so far."""

    def __init__(self, vocabulary: SharedWords, only: set[Key] | None = None) -> None:
        self._vocabulary = vocabulary
        self._best = Values()
        self._rows = [np.zeros((7, 0), np.int64)]  # the key, merit, chunk and the four places
        self._loose = 0
        self._only = None
        if only is not None:
            verb, frame, marker = zip(*only, strict=True)
            verbs, markers = (
                vocabulary.numbers("\n".join([*words, ""]).encode()) for words in (verb, marker)
            )
            self._only = CUES.pack(verbs, np.array(list(map(FRAMES.index, frame))), markers, 0)

    def enter(self, batch: Batch) -> None:
        uses = batch.uses
        if not uses[SENTENCE_END].any():
            return
        key, worth = CUES.pack(uses[VERB], uses[FRAME], uses[MARKER], 0), merit(uses)
        entering = uses[SENTENCE_END] > 0
        rows = np.flatnonzero(entering if self._only is None else entering & np.isin(key, self._only))
        key, worth = key[rows], worth[rows]
        places, _ = self._best.places(key)
        np.maximum.at(self._best.cells, places, worth)
        leading = np.flatnonzero(worth == self._best.cells[places])
        rows = rows[leading]
        chunk = batch.chunk_ids[rows]
        self._rows.append(np.array([key[leading], worth[leading], chunk, *(uses[p][rows] for p in _PLACES)]))
        self._loose += len(rows)
        if self._loose >= max(_MAX_LOOSE, self._rows[0].shape[1]):
            self._rows, self._loose = [self._leaders()], 0

    def _leaders(self) -> Longs:
        def still(rows: Longs) -> Longs:
            places, _ = self._best.places(np.ascontiguousarray(rows[0]))
            return rows[:, rows[1] == self._best.cells[places]]

        return np.concatenate(list(map(still, self._rows)), axis=1)

    def write(self, connection: Connection, version: str) -> None:
        """Store the winners that beat what is stored. Of a sentence's copies, the lowest line wins."""
        rows = self._leaders()
        packed, rows[0] = np.unique(rows[0], return_inverse=True)
        words, (verb, frame, marker, _) = np.array(self._vocabulary.words, object), CUES.unpack(packed)
        keys = list(zip(words[verb], np.array(FRAMES, object)[frame], words[marker], strict=True))
        best, best_line = _stored(connection, keys)
        rows = rows[:, rows[1] >= best[rows[0]] >> _HASH_BITS]
        rows = rows[:, np.argsort(rows[2], kind="stable")]
        starts = run_starts(rows[2])
        by_chunk = dict(zip(rows[2, starts].tolist(), np.split(rows, starts, axis=1)[1:], strict=True))
        winners = {}
        for chunk, first_line, text in texts(connection, list(by_chunk), version):
            (key, worth, _), places = by_chunk[chunk][:3], by_chunk[chunk][3:]
            worth = worth << _HASH_BITS | _hashes(text, places[0], places[3])
            line = lines_at(text, first_line, places[1])
            won = np.flatnonzero((worth > best[key]) | (worth == best[key]) & (line < best_line[key]))
            won = won[np.lexsort((line[won], -worth[won], key[won]))]
            won = won[run_starts(key[won])]
            key, worth, line = key[won], worth[won], line[won]
            best[key], best_line[key] = worth, line
            quoted = quotations(text, places[:, won].T, STORED_CONTEXT_BYTES)
            for n, merit_, at, (sentence, start, end) in zip(
                key.tolist(), worth.tolist(), line.tolist(), quoted, strict=True
            ):
                winners[n] = *keys[n], merit_, chunk, at, start, end, sentence
        change = ", ".join(f"{c.name} = {{new}}.{c.name}" for c in best_examples.c if not c.primary_key)
        if winners:
            merge_many(connection, best_examples, sorted(winners.values()), change)


def _stored(connection: Connection, keys: list[Key]) -> tuple[Longs, Longs]:
    """The merit and the line of each key's stored example; for none, a merit of -1."""
    c, numbers = best_examples.c, {key: number for number, key in enumerate(keys)}
    merits, lines = [-1] * len(keys), [0] * len(keys)
    verbs = sorted({verb for verb, _, _ in keys})
    for first in range(0, len(verbs), _VERBS_AT_ONCE):
        theirs = among(connection, c.verb, verbs[first : first + _VERBS_AT_ONCE])
        for row in fetch(connection, select(c.verb, c.frame, c.marker, c.merit, c.line).where(theirs)):
            if (number := numbers.get(row[:3])) is not None:
                merits[number], lines[number] = row[3:]
    return np.array(merits, np.int64), np.array(lines, np.int64)


def texts(connection: Connection, chunk_ids: Sequence[int], version: str) -> Iterator[tuple[int, int, bytes]]:
    """Each chunk's id, its first line, and the text that its uses' offsets point into."""
    return overlapped(_opened, _packed_texts(connection, chunk_ids, version), ahead=_CHUNKS_AT_ONCE)


def _packed_texts(connection: Connection, chunk_ids: Sequence[int], version: str) -> Iterator[_Packed]:
    c, place = chunks.c, select(chunks.c.id, chunks.c.line, chunks.c.kind)
    plain = place.add_columns(chunk_texts.c.data).join(chunk_texts).where(c.kind == "text")
    parsed = place.add_columns(increments.c.data).join(increments).where(c.kind != "text")
    for first in range(0, len(chunk_ids), _CHUNKS_AT_ONCE):
        wanted = among(connection, c.id, chunk_ids[first : first + _CHUNKS_AT_ONCE])
        yield from fetch(connection, plain.where(wanted))
        yield from fetch(connection, parsed.where(wanted, increments.c.version == version))


def _opened(row: _Packed) -> tuple[int, int, bytes]:
    chunk, line, kind, data = row
    return chunk, line, decompress(data) if kind == "text" else unpack(data).text


def forget(connection: Connection, chunk_ids: Iterable[int]) -> set[Key]:
    """Delete the examples that came from these chunks, and return their keys."""
    c = best_examples.c
    theirs = among(connection, c.chunk_id, chunk_ids)
    lost = set(fetch(connection, select(c.verb, c.frame, c.marker).where(theirs)))
    connection.execute(delete(best_examples).where(theirs))
    return lost
