"""The best example of each verb, frame and marker. The choice depends on the sentences alone."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, select
from xxhash import xxh3_64_intdigest

from lexdb.corpus.document import WRAP
from lexdb.frames import FRAMES
from lexdb.readers.reading import CLARITY, END, FRAME, MARKER, SENTENCE_END, SENTENCE_START, START, VERB
from lexdb.store.dialects import among, among_keys, fetch, merge_many
from lexdb.store.numbering import Longs, SharedWords, Values
from lexdb.store.quoting import Text, lines_before, quotations, texts
from lexdb.store.tables import best_examples
from lexdb.store.tally import CUES, Batch, run_starts

Key = tuple[str, str, str]

IDEAL_BYTES = 60
#: How far from its verb a stored sentence is cut.
STORED_CONTEXT_BYTES = 80
_FAR = 1023
_MAX_LOOSE, _MAX_TIES = 100_000, 800_000
_KEYS_AT_ONCE = 10_000
_MERIT, _LINE = 0, 2  # among the table's figures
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
        self._blocks: list[Longs] = []  # for each batch, rows of key, merit, chunk and the four places
        self._kept = self._loose = 0  # rows that led when last sifted, and rows since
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
        self._blocks.append(
            np.array([key[leading], worth[leading], chunk, *(uses[p][rows] for p in _PLACES)])
        )
        self._loose += len(rows)
        if self._loose >= max(_MAX_LOOSE, self._kept // 2):
            self._sift()

    def is_full(self) -> bool:
        """Repeated sentences all tie."""
        return self._kept >= _MAX_TIES

    def _sift(self) -> None:
        for number, rows in enumerate(self._blocks):
            places, _ = self._best.places(np.ascontiguousarray(rows[0]))
            self._blocks[number] = rows[:, rows[1] == self._best.cells[places]]
        self._kept, self._loose = sum(rows.shape[1] for rows in self._blocks), 0

    def write(self, connection: Connection, version: str) -> None:
        """Store the winners that beat what is stored. Of a sentence's copies, the lowest line wins."""
        self._sift()
        packed = np.sort(self._best.take()[0])
        keys = _Keys(packed, self._vocabulary.words)
        best, sentences = _stored(connection, keys), np.full(len(packed), None)
        for number, rows in enumerate(self._blocks):
            rows[0] = np.searchsorted(packed, rows[0])
            self._blocks[number] = rows[:, rows[1] >= best[_MERIT, rows[0]] >> _HASH_BITS]
        located = starmap(_located, _with_texts(connection, self._blocks, version))
        for text, (key, worth, chunk, line, *places) in located:
            bar = best[_MERIT, key]
            won = np.flatnonzero((worth > bar) | (worth == bar) & (line < best[_LINE, key]))
            if len(won):
                won = won[np.lexsort((line[won], -worth[won], key[won]))]
                won = won[run_starts(key[won])]
                quoted = quotations(text, np.transpose(places)[won], STORED_CONTEXT_BYTES)
                sentences[key[won]], starts, ends = zip(*quoted, strict=True)
                best[:, key[won]] = np.array([worth[won], chunk[won], line[won], starts, ends])
        self._blocks.clear()
        winners = (
            (*name, *figures, sentence)
            for some, names in keys.slices()
            for name, figures, sentence in zip(names, best[:, some].T.tolist(), sentences[some], strict=True)
            if sentence
        )
        change = ", ".join(f"{c.name} = {{new}}.{c.name}" for c in best_examples.c if not c.primary_key)
        if sentences.any():
            merge_many(connection, best_examples, winners, change)


class _Keys:
    """Packed keys, spelt out some at a time."""

    def __init__(self, packed: Longs, words: list[str]) -> None:
        verb, frame, marker, _ = CUES.unpack(packed)
        self._columns, ranks = [], []
        for names, column in ((words, verb), (FRAMES, frame), (words, marker)):
            used, place = np.unique(column, return_inverse=True)
            spelt = np.array([names[number] for number in used.tolist()], object)
            self._columns.append(spelt[place])
            ranks.append(np.argsort(np.argsort(spelt))[place])
        self.order = np.lexsort(ranks[::-1])

    def slices(self) -> Iterator[tuple[Longs, list[Key]]]:
        """The keys' places and the keys, in the order of the table."""
        for first in range(0, len(self.order), _KEYS_AT_ONCE):
            some = self.order[first : first + _KEYS_AT_ONCE]
            yield some, list(zip(*(column[some].tolist() for column in self._columns), strict=True))


def _stored(connection: Connection, keys: _Keys) -> Longs:
    """The table's five figures for each key: a stored example's merit and line, and otherwise -1."""
    c, best = best_examples.c, np.full((5, len(keys.order)), -1)
    for some, names in keys.slices():
        numbers = dict(zip(names, some.tolist(), strict=True))
        theirs = among_keys(connection, c.verb, sorted({verb for verb, _, _ in names}))
        rows = fetch(connection, select(c.verb, c.frame, c.marker, c.merit, c.line).where(theirs))
        if found := [(numbers[row[:3]], *row[3:]) for row in rows if row[:3] in numbers]:
            number, merits, lines = np.transpose(found)
            best[_MERIT, number], best[_LINE, number] = merits, lines
    return best


def _with_texts(
    connection: Connection, blocks: list[Longs], version: str
) -> Iterator[tuple[Longs, list[Text]]]:
    blocks = [rows for rows in blocks if rows.size]
    wanted = [np.unique(rows[2]).tolist() for rows in blocks]
    found = texts(connection, list(chain.from_iterable(wanted)), version)
    return ((rows, list(islice(found, len(ids)))) for rows, ids in zip(blocks, wanted, strict=True))


def _located(rows: Longs, found: list[Text]) -> tuple[bytes, list[Longs]]:
    """A block's texts, joined, and its rows with their whole merits, and their lines before their places."""
    (key, worth, chunk, *places), (chunk_ids, first_lines, pieces) = rows, zip(*found, strict=True)
    text, offsets = b"".join(pieces), np.cumsum([0, *map(len, pieces[:-1])])
    owner = np.searchsorted(chunk_ids, chunk)
    places = [place + offsets[owner] for place in places]
    above, lines = np.split(lines_before(text, np.append(offsets, places[1])), [len(offsets)])
    worth = worth << _HASH_BITS | _hashes(text, places[0], places[3])
    return text, [key, worth, chunk, (first_lines - above)[owner] + lines, *places]


def forget(connection: Connection, chunk_ids: Iterable[int]) -> set[Key]:
    """Delete the examples that came from these chunks, and return their keys."""
    c = best_examples.c
    theirs = among(connection, c.chunk_id, chunk_ids)
    lost = set(fetch(connection, select(c.verb, c.frame, c.marker).where(theirs)))
    connection.execute(delete(best_examples).where(theirs))
    return lost
