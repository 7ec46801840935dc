"""Reading stored texts back, and quoting from them."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from lexdb.corpus.document import UNIT_END, WRAP
from lexdb.grouping import grouped
from lexdb.store.dialects import among, fetch
from lexdb.store.numbering import Longs
from lexdb.store.overlapping import overlapped
from lexdb.store.packing import decompress, unpack
from lexdb.store.tables import chunk_texts, chunks, increments

Text = tuple[int, int, bytes]  # a chunk's id, its first line, and the text that its uses point into
Quotation = tuple[str, int, int]  # a sentence, and its verb's start and end in characters
_Packed = tuple[int, int, str, bytes]  # a chunk's id, first line and kind, and the data that holds its text

#: How far from its verb a sentence is cut.
CONTEXT_BYTES = 300
_FETCH_BYTES = 6 << 20


def texts(connection: Connection, chunk_ids: Sequence[int], version: str) -> Iterator[Text]:
    """The chunks' texts, in the order of their ids."""
    return chain.from_iterable(overlapped(_opened, _packed_texts(connection, chunk_ids, version), ahead=1))


def _packed_texts(connection: Connection, chunk_ids: Sequence[int], version: str) -> Iterator[list[_Packed]]:
    c, place = chunks.c, select(chunks.c.id, chunks.c.line, chunks.c.kind)
    plain = place.add_columns(chunk_texts.c.data).join(chunk_texts).where(c.kind == "text")
    parsed = place.add_columns(increments.c.data).join(increments).where(c.kind != "text")
    query = select(c.id, c.size).where(among(connection, c.id, chunk_ids)).order_by(c.id)
    sizes: list[tuple[int, int]] = fetch(connection, query)
    for group in grouped(sizes, _FETCH_BYTES):
        wanted = among(connection, c.id, group)
        rows = fetch(connection, plain.where(wanted))
        yield sorted(rows + fetch(connection, parsed.where(wanted, increments.c.version == version)))


def _opened(rows: list[_Packed]) -> list[Text]:
    return [
        (chunk, line, decompress(data) if kind == "text" else unpack(data).text)
        for chunk, line, kind, data in rows
    ]


def lines_before(text: bytes, places: NDArray[np.integer]) -> Longs:
    letters = np.frombuffer(text, np.uint8)
    controls = np.flatnonzero(letters < ord(" "))
    breaks = controls[(letters[controls] == UNIT_END[0]) | (letters[controls] == WRAP[0])]
    return np.searchsorted(breaks, places)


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
