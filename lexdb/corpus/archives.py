"""The members of zip and tar archives, and which files in an archive or a folder are no part of a corpus."""

import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, cast

from lexdb.corpus.streams import BLOCK, Budget, Stream, as_file, damaged, unpacked
from lexdb.errors import InputError

Members = Iterator[tuple[str, Stream]]

_CLUTTER = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|__MACOSX(?:/|$)|__pycache__(?:/|$)|~\$|desktop\.ini$|#[^/]*#$)"
    r"|(?:~|\.(?:db|sqlite3?)(?:-wal|-shm|-journal)?|\.(?:bak|tmp|part|crdownload))$",
    re.IGNORECASE,
)
_PER_MEMBER = 1 << 12  # what a member costs the budget beside its bytes


def is_clutter(path: str) -> bool:
    """Hidden files, backups, unfinished downloads and databases."""
    return _CLUTTER.search(path) is not None


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(head: bytes) -> bool:
    return head.startswith((b"ustar\0", b"ustar  \0"), 257)


@contextmanager
def seekable(stream: Stream, path: str | None) -> Iterator[IO[bytes]]:
    """The file at `path`, which holds the stream's bytes, or else a temporary copy of them."""
    with open(path, "rb") if path else SpooledTemporaryFile(8 * BLOCK) as file:
        try:
            for block in () if path else stream:
                file.write(block)
        except OSError as error:
            raise InputError(f"cannot be copied to a temporary file ({error.strerror}): set TMPDIR") from None
        yield file


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise damaged("zip", error) from None


def zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, budget: Budget) -> Stream:
    if member.flag_bits & 1:
        raise InputError("is encrypted: unpack it first")
    yield from unpacked("zip", partial(archive.open, member), budget)


def zip_members(archive: zipfile.ZipFile, budget: Budget) -> Members:
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        budget.spend(_PER_MEMBER)
        is_link = member.external_attr >> 28 == 0o12
        if not (member.filename.endswith("/") or is_link or is_clutter(member.filename)):
            yield member.filename, zip_member(archive, member, budget)


def tar_members(stream: Stream, budget: Budget) -> Members:
    """Each can be read only until the next is asked for."""
    try:
        with tarfile.open(fileobj=as_file(stream), mode="r|", bufsize=1 << 16, tarinfo=_Header) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                if member.isfile() and not is_clutter(member.name):
                    file = cast(IO[bytes], archive.extractfile(member))
                    yield member.name.removeprefix("./"), unpacked("tar", file.__enter__, budget)
        for _ in stream:  # a checksum comes last
            pass
    except (tarfile.TarError, ValueError, RecursionError) as error:
        raise damaged("tar", error) from None


class _Header(tarfile.TarInfo):
    """tarfile takes a bad header for the end of the archive, and reads an extended header of any size."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> "_Header":
        try:
            header = super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            raise (error if buf == bytes(tarfile.BLOCKSIZE) else tarfile.ReadError(error)) from None
        if header.size < 0 or (header.size > BLOCK and not header.isfile()):
            raise tarfile.ReadError("a header of impossible size")
        return header
