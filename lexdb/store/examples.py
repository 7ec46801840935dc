"""The best example of each verb, frame and marker. The choice depends on the sentences alone."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, select
from xxhash import xxh3_64_intdigest

from lexdb.corpus.document import WRAP
from lexdb.frames import FRAMES
from lexdb.grouping import grouped
from lexdb.readers.reading import CLARITY, END, FRAME, MARKER, SENTENCE_END, SENTENCE_START, START, VERB
from lexdb.store.dialects import among, fetch, merge_many
from lexdb.store.numbering import Longs, SharedWords, Values
from lexdb.store.quoting import lines_before, quotations, texts
from lexdb.store.tables import best_examples
from lexdb.store.tally import CUES, Batch, run_starts

Key = tuple[str, str, str]

IDEAL_BYTES = 60
#: How far from its verb a stored sentence is cut.
STORED_CONTEXT_BYTES = 80
_FAR = 1023
_MAX_LOOSE = 100_000
_VERBS_AT_ONCE = 5000
_JOINED_BYTES = 200_000
_HASH_BITS = 39
_PLACES = (SENTENCE_START, START, END, SENTENCE_END)


def merit(uses: NDArray[np.int32]) -> Longs:
    """Rank uses, given as columns: the clearest, then a sentence of a handy length, then an early verb."""
    misfit = np.minimum(abs(uses[SENTENCE_END] - uses[SENTENCE_START] - IDEAL_BYTES), _FAR)
    delay = np.minimum(uses[START] - uses[SENTENCE_START], _FAR)
    return np.asarray(uses[CLARITY].astype(np.int64) << 20 | (_FAR - misfit) << 10 | _FAR - delay)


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
        winners = {}
        for text, (key, worth, chunk, line, *places) in _in_their_texts(connection, rows, version):
            worth = worth << _HASH_BITS | _hashes(text, places[0], places[3])
            won = np.flatnonzero((worth > best[key]) | (worth == best[key]) & (line < best_line[key]))
            won = won[np.lexsort((line[won], -worth[won], key[won]))]
            won = won[run_starts(key[won])]
            best[key[won]], best_line[key[won]] = worth[won], line[won]
            quoted = quotations(text, np.transpose(places)[won], STORED_CONTEXT_BYTES)
            figures = np.transpose([key, worth, chunk, line])[won].tolist()
            for (number, *figure), (sentence, start, end) in zip(figures, quoted, strict=True):
                winners[number] = *keys[number], *figure, start, end, sentence
        change = ", ".join(f"{c.name} = {{new}}.{c.name}" for c in best_examples.c if not c.primary_key)
        if winners:
            merge_many(connection, best_examples, sorted(winners.values()), change)


def _in_their_texts(connection: Connection, rows: Longs, version: str) -> Iterator[tuple[bytes, list[Longs]]]:
    """A contest's rows by text, with their lines before their places. Short texts are joined."""
    rows = rows[:, np.argsort(rows[2], kind="stable")]
    found = texts(connection, rows[2, run_starts(rows[2])].tolist(), version)
    for group in grouped(((one, len(one[2])) for one in found), _JOINED_BYTES):
        chunk_ids, first_lines, pieces = zip(*group, strict=True)
        text, offsets = b"".join(pieces), np.cumsum([0, *map(len, pieces[:-1])])
        first, last = np.searchsorted(rows[2], [chunk_ids[0], chunk_ids[-1] + 1])
        key, worth, chunk, *places = rows[:, first:last]
        owner = np.searchsorted(chunk_ids, chunk)
        places = [place + offsets[owner] for place in places]
        above, lines = np.split(lines_before(text, np.append(offsets, places[1])), [len(offsets)])
        yield text, [key, worth, chunk, (first_lines - above)[owner] + lines, *places]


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


def forget(connection: Connection, chunk_ids: Iterable[int]) -> set[Key]:
    """Delete the examples that came from these chunks, and return their keys."""
    c = best_examples.c
    theirs = among(connection, c.chunk_id, chunk_ids)
    lost = set(fetch(connection, select(c.verb, c.frame, c.marker).where(theirs)))
    connection.execute(delete(best_examples).where(theirs))
    return lost
