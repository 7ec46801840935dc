"""The stored form of a chunk's text and of its increments.

Increments are one Zstandard frame holding a header of int32s (the format, the sizes of the vocabulary and
the text, and each matrix's row count), the vocabulary joined by line feeds, the text, and the matrices.
A matrix is a flag for each byte of a row, then, for each flagged byte, that byte of every row.
"""

import struct
import threading
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import zstandard
from numpy.typing import NDArray

from lexdb.errors import StoreError
from lexdb.readers.reading import (
    ATTACHMENT_COLUMNS,
    END,
    SENTENCE_END,
    SENTENCE_START,
    START,
    USE_COLUMNS,
    Reading,
)

FORMAT = 1
FILLER_COLUMNS = 5  # verb, slot, marker, word, count
_WIDTHS = (USE_COLUMNS, ATTACHMENT_COLUMNS, FILLER_COLUMNS)
_HEADER = struct.Struct("<6i")
#: The slower the reader, the more time a long text's compression is worth.
LEVELS = {"parser": 6, "manning": 3, "brent": 1}
_QUICK, _SHORT_TEXT = 1, 1 << 16
_OWN_BLOCK = 2000  # a longer piece gets a block, and so a code table, to itself

Matrix = NDArray[np.int32]


@dataclass(frozen=True)
class Increments(Reading):
    """A reading to store. A snapshot has no tokens to take fillers from, and lists them apart."""

    fillers: Matrix = field(default_factory=lambda: np.zeros((0, FILLER_COLUMNS), np.int32))


@dataclass(frozen=True)
class Unpacked:
    """Stored increments. The matrices are in column order, and the uses in the order of their sentences."""

    lines: bytes  # the vocabulary, with a line feed after each word
    text: bytes
    uses: Matrix
    attachments: Matrix
    fillers: Matrix

    @cached_property
    def words(self) -> list[str]:
        return self.lines.decode().split("\n")[:-1]


class _Codecs(threading.local):
    def __init__(self) -> None:
        levels = {_QUICK, *LEVELS.values()}
        self.compressors = {n: zstandard.ZstdCompressor(level=n, write_checksum=True) for n in levels}
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def compress(text: bytes, reader: str) -> bytes:
    return _codecs.compressors[LEVELS[reader] if len(text) > _SHORT_TEXT else _QUICK].compress(text)


def decompress(data: bytes) -> bytes:
    try:
        return _codecs.decompressor.decompress(data)
    except zstandard.ZstdError as error:
        raise StoreError(f"stored data is damaged ({error}): restore it from a backup") from None


def pack(reading: Reading) -> bytes:
    fillers = reading.fillers if isinstance(reading, Increments) else np.zeros((0, FILLER_COLUMNS), np.int32)
    matrices = (_relative(reading.uses), reading.attachments, fillers)
    words = "\n".join(reading.words).encode()
    pieces = [_HEADER.pack(FORMAT, len(words), len(reading.text), *map(len, matrices)), words, reading.text]
    for matrix in matrices:
        pieces += _planes(matrix)
    if len(reading.uses) < _OWN_BLOCK:
        return _codecs.compressors[_QUICK].compress(b"".join(pieces))
    stream = _codecs.compressors[_QUICK].compressobj(size=sum(map(len, pieces)))
    blocks = [stream.compress(piece) + stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for piece in pieces]
    return b"".join([*blocks, stream.flush()])


def unpack(packed: bytes) -> Unpacked:
    data = decompress(packed)
    version, word_bytes, text_bytes, *heights = _HEADER.unpack_from(data)
    if version != FORMAT:
        raise StoreError(f"increments are in format {version}, from a newer lexdb: upgrade lexdb")
    text_start = _HEADER.size + word_bytes
    place = text_start + text_bytes
    lines, text = data[_HEADER.size : text_start] + b"\n", data[text_start:place]
    matrices = []
    for height, width in zip(heights, _WIDTHS, strict=True):
        columns = np.zeros((width, height), "<i4")
        if height:
            kept = np.frombuffer(data, bool, 4 * width, place).reshape(width, 4)
            planes = np.frombuffer(data, np.uint8, height * np.count_nonzero(kept), place + kept.size)
            by_byte = columns.view(np.uint8).reshape(width, height, 4).transpose(0, 2, 1)
            by_byte[kept] = planes.reshape(-1, height)
            place += kept.size + planes.size
        matrices.append(columns.T)
    uses, attachments, fillers = matrices
    return Unpacked(lines, text, _absolute(uses), attachments, fillers)


def _planes(matrix: Matrix) -> list[bytes]:
    if not len(matrix):
        return []
    rows = np.ascontiguousarray(matrix, "<i4")
    kept = np.bitwise_or.reduce(rows, axis=0).view(np.uint8) != 0
    planes = rows.view(np.uint8).T[kept]
    return [kept.tobytes(), *(map(bytes, planes) if len(rows) >= _OWN_BLOCK else [planes.tobytes()])]


def _has_places(uses: Matrix) -> bool:
    return len(uses) > 0 and bool(uses[0, SENTENCE_END])


def _relative(uses: Matrix) -> Matrix:
    """Turn offsets into small steps, which compress well."""
    if not _has_places(uses):
        return uses
    steps = uses[np.argsort(uses[:, START], kind="stable")]
    steps[:, SENTENCE_END] -= steps[:, END]
    steps[:, END] -= steps[:, START]
    steps[:, START] -= steps[:, SENTENCE_START]
    steps[1:, SENTENCE_START] -= steps[:-1, SENTENCE_START].copy()
    return steps


def _absolute(uses: Matrix) -> Matrix:
    if len(uses) and uses[0, END]:
        np.cumsum(uses[:, SENTENCE_START], out=uses[:, SENTENCE_START])
        uses[:, START] += uses[:, SENTENCE_START]
        uses[:, END] += uses[:, START]
        uses[:, SENTENCE_END] += uses[:, END]
    return uses
