"""A document read to its end and held aside, so that it can be stored whole or not at all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile

from lexdb.corpus.chunks import Chunk, Fingerprint, cut
from lexdb.corpus.document import Document
from lexdb.store.packing import compress, decompress

_IN_MEMORY = 4 << 20


def storable(path: str) -> str:
    """A file's name need not be valid Unicode, but a database's text must be."""
    return path.encode(errors="backslashreplace").decode().replace("\0", "")


@dataclass(frozen=True)
class Piece:
    """A chunk, compressed."""

    digest: str
    start: int
    line: int
    size: int
    words: int
    data: bytes


class Spool:
    """Takes little memory whatever the document's size: the rest goes to a temporary file."""

    def __init__(self, document: Document, stamp: str | None, chunk_bytes: int, reader: str) -> None:
        self.path = storable(document.name)
        self.format, self.kind, self.stamp = document.format, document.kind, stamp
        self._chunk_bytes, self._reader = chunk_bytes, reader
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._index: list[tuple[str, int, int, int, int, int]] = []
        fingerprint = Fingerprint(self.kind)
        try:
            for chunk in cut(document.blocks, chunk_bytes):
                fingerprint.add(chunk)
                p = self.piece(chunk)
                self._index.append((p.digest, p.start, p.line, p.size, p.words, self._file.write(p.data)))
        except BaseException:
            self.close()
            raise
        self.fingerprint, self.length = str(fingerprint), fingerprint.length
        self.stored_bytes = self._file.tell()

    def close(self) -> None:
        self._file.close()

    def piece(self, chunk: Chunk) -> Piece:
        data = compress(chunk.text, self._reader)
        return Piece(chunk.digest, chunk.start, chunk.line, len(chunk.text), chunk.words, data)

    def pieces(self) -> Iterator[Piece]:
        self._file.seek(0)
        for digest, start, line, size, words, stored in self._index:
            yield Piece(digest, start, line, size, words, self._file.read(stored))

    def chunks(self, stops: Sequence[int] = ()) -> Iterable[Chunk]:
        return cut((decompress(piece.data) for piece in self.pieces()), self._chunk_bytes, stops)

    def extends(self, fingerprint: str, length: int) -> bool:
        """Whether this text goes on from the one with that fingerprint and length."""
        if length >= self.length:
            return False
        opening = Fingerprint(self.kind, length)
        for chunk in self.chunks():
            opening.add(chunk)
            if opening.length == length:
                break
        return str(opening) == fingerprint
