"""Cutting clean text into chunks, and knowing a text again however it was saved."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import xxhash
from numpy.typing import NDArray

from lexdb.corpus.document import UNIT_CUT, UNIT_END, WRAP
from lexdb.kernels import kernel

CHUNK_BYTES = 1 << 20
_SPACE, _HYPHEN, _UNIT_END, _WRAP = b" -" + UNIT_END + WRAP


@dataclass(frozen=True)
class Chunk:
    text: bytes
    start: int  # its first byte in the document's clean text
    line: int  # and its first line, counted from 1
    words: int
    letters: NDArray[np.uint8]  # the text without the spaces and hyphens that wrapping may change

    @property
    def digest(self) -> str:
        return xxhash.xxh3_128_hexdigest(self.text)


class Fingerprint:
    """A digest of the letters of a text, or of its first `limit` letters."""

    def __init__(self, kind: str, limit: int | None = None) -> None:
        self._hash = xxhash.xxh3_128(kind.encode())
        self._limit = limit
        self.length = 0

    def add(self, chunk: Chunk) -> None:
        letters = chunk.letters if self._limit is None else chunk.letters[: self._limit - self.length]
        self._hash.update(letters.data)
        self.length += len(letters)

    def __str__(self) -> str:
        return self._hash.hexdigest()


def cut(blocks: Iterable[bytes], size: int = CHUNK_BYTES, stops: Sequence[int] = ()) -> Iterator[Chunk]:
    """Chunks of whole units, each ending with the unit that takes it to `size` bytes.

    `stops` are rising offsets where an earlier text's chunks ended. Each chunk runs to the next of them
    instead, so that chunks which have not changed come out the same.
    """
    start, line = 0, 1
    for text in _pieces(blocks, size, stops):
        letters = np.empty(len(text) + 1, np.uint8)
        length, words, lines = _survey(np.frombuffer(text, np.uint8), letters)
        yield Chunk(text, start, line, words, letters[:length])
        start, line = start + len(text), line + lines


def _pieces(blocks: Iterable[bytes], size: int, stops: Sequence[int]) -> Iterator[bytes]:
    ahead = list(reversed(stops))
    held: list[bytes | memoryview] = []
    start = offset = 0  # of the piece being gathered, and of the block
    for block in blocks:
        taken = 0
        while (last := (ahead[-1] if ahead else start + size) - 1 - offset) < len(block):
            end = _unit_end(block, last)
            yield b"".join([*held, memoryview(block)[taken:end]])
            held, taken, start = [], end, offset + end
            while ahead and ahead[-1] <= start:
                ahead.pop()
        held.append(memoryview(block)[taken:])
        offset += len(block)
    if offset > start:
        yield b"".join(held)


def _unit_end(block: bytes, place: int) -> int:
    """The offset after the unit that holds byte `place`."""
    end = block.find(UNIT_END, place) + 1 or len(block)
    return block.find(UNIT_CUT, place, end) + 1 or end


@kernel
def _survey(text: NDArray[np.uint8], letters: NDArray[np.uint8]) -> tuple[int, int, int]:
    """Copy the text's letters. Return how many there are, and its words and lines."""
    length = np.uint64(0)
    for place in range(len(text)):
        byte = text[place]
        letters[length] = byte
        length += np.uint64((byte > _SPACE) & (byte != _HYPHEN))
    words, lines = int(text[0] > _SPACE), 0
    following = text[1:]
    for place in range(len(following)):
        words += (text[place] <= _SPACE) & (following[place] > _SPACE)
    for place in range(len(text)):
        lines += (text[place] == _UNIT_END) | (text[place] == _WRAP)
    return np.int64(length), words, lines  # type: ignore[return-value]
