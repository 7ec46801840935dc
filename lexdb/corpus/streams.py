"""Bytes from a file, standard input or a URL, decompressed. A stream is an iterator of blocks."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import chain
from typing import IO, Any

from lexdb.errors import InputError

Stream = Iterator[bytes]

BLOCK = 1 << 20
STDIN = "-"
#: What is unpacked from one file may come to FREE_EXPANSION bytes, plus MAX_EXPANSION times what was read.
FREE_EXPANSION, MAX_EXPANSION = 256 << 20, 200
MAX_NESTING = 8  # layers of compression and archives

_COMPRESSED = re.compile(
    rb"(\x1f\x8b)|(BZh[1-9][1\x17][Ar][YE][&8])|(\xfd7zXZ\0)|(\x28\xb5\x2f\xfd|P\*M\x18)"
)
_CODECS = (("gzip", "isal.igzip"), ("bzip2", "bz2"), ("xz", "lzma"), ("Zstandard", "pyzstd"))
_URL = re.compile(r"([a-z][a-z0-9+.-]+://)([^/?#]*@)?", re.IGNORECASE)


@dataclass
class Budget:
    """How much more may be unpacked from a location."""

    left: int = FREE_EXPANSION

    def earning(self, packed: Stream) -> Stream:
        for block in packed:
            self.left += MAX_EXPANSION * len(block)
            yield block

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise InputError(
                f"expands to more than {MAX_EXPANSION} times its size, which is the limit: unpack it first"
            )


class _File(io.RawIOBase):
    def __init__(self, stream: Stream) -> None:
        self._stream, self._held = stream, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._held:
            self._held = memoryview(next(filter(None, self._stream), b""))
        size = min(len(buffer), len(self._held))
        buffer[:size], self._held = self._held[:size], self._held[size:]
        return size


def as_file(stream: Stream) -> IO[bytes]:
    return io.BufferedReader(_File(stream), 1 << 16)


def blocks_of(file: IO[bytes]) -> Stream:
    while block := file.read(BLOCK):
        yield block


def gathered(pieces: Iterable[bytes]) -> Stream:
    """Small pieces joined into blocks. No piece is split."""
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size >= BLOCK // 4:
            yield b"".join(held)
            held, size = [], 0
    if size:
        yield b"".join(held)


def peek(stream: Stream) -> tuple[bytes, Stream]:
    """The first block, and the whole stream again."""
    head = next(stream, b"")
    return head, chain([head], stream)


def is_url(location: str) -> bool:
    return _URL.match(location) is not None


def shown(location: str) -> str:
    """A location as messages give it: never with a password."""
    return "<stdin>" if location == STDIN else _URL.sub(r"\1", location, count=1)


def named(name: str, error: InputError) -> InputError:
    """The error with the file's name in front. Streams and formats do not know it."""
    problem = str(error)
    separator = "," if problem.startswith(("line ", "row ")) else ":"
    return InputError(" ".join(f"{name}{separator} {problem}".splitlines()))


def naming(name: str, stream: Stream) -> Stream:
    try:
        yield from stream
    except InputError as error:
        raise named(name, error) from None


def read(location: str) -> Stream:
    """The bytes at a location, as they are stored."""
    try:
        if location == STDIN:
            # Unbuffered: Python cannot exit while a thread waits on the buffered one.
            yield from gathered(blocks_of(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)))
        elif is_url(location):
            from lexdb.corpus.urls import download

            yield from download(location)
        else:
            with open(location, "rb", buffering=0) as file:
                yield from gathered(blocks_of(file))
    except FileNotFoundError:
        raise InputError("no such file or folder") from None
    except OSError as error:
        raise InputError(f"cannot be read: {(error.strerror or str(error)).lower()}") from None


def unpacked(what: str, opener: Callable[[], IO[bytes]], budget: Budget) -> Stream:
    """The blocks of a compressed file or an archive's member."""
    try:
        with opener() as file:
            for block in blocks_of(file):
                budget.spend(len(block))
                yield block
    except InputError:
        raise
    except Exception as error:  # each library has errors of its own for damaged data
        raise damaged(what, error) from None


def damaged(what: str, error: Exception) -> InputError:
    return InputError(f"the {what} data is cut off or damaged ({error})")


def decompressed(stream: Stream, budget: Budget) -> tuple[bytes, Stream]:
    """The first block and the stream, without its compression, which its first bytes tell."""
    for _ in range(MAX_NESTING):
        head, stream = peek(stream)
        found = _COMPRESSED.match(head)
        if not found or not found.lastindex:
            return head, stream
        stream = _inflated(*_CODECS[found.lastindex - 1], stream, budget)
    raise InputError(f"is compressed {MAX_NESTING} times over, which is the limit")


def contents(location: str) -> Stream:
    """The bytes at a location, decompressed."""
    budget = Budget()
    yield from decompressed(budget.earning(read(location)), budget)[1]


def _inflated(what: str, module: str, stream: Stream, budget: Budget) -> Stream:
    codec = import_module(module)
    return unpacked(what, lambda: codec.open(as_file(stream)), budget)
