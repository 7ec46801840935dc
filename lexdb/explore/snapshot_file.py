"""The snapshot file: a zip archive of a JSON header, a vocabulary, and three matrices of counts.

A matrix is little-endian int32, a column at a time. All but the counts are the steps from row to row.
"""

import json
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from lexdb.errors import InputError, UsageError
from lexdb.frames import FRAMES, NO_FRAME, VOICES
from lexdb.readers.cues import SITE_KINDS
from lexdb.readers.registry import READERS
from lexdb.store.numbering import Longs
from lexdb.store.snapshots import MATRICES, WORD_COLUMNS, Snapshot
from lexdb.store.tally import CUE_BITS

FORMAT = 1
MAX_BYTES = 2 << 30  # once unpacked
MAX_COUNT = np.iinfo(np.int32).max
MAX_WORD_BYTES = 1000
REFERENCE = str(files("lexdb") / "data" / "reference.lexdb")

_HEADER = {"reader": str, "reader_version": str, "words": int, "texts": list, "credit": str}
_BOUNDS = {
    "frame": NO_FRAME + 1,
    "voice": len(VOICES),
    "cue": 1 << CUE_BITS,
    "slot": 4,
    "site": SITE_KINDS,
    "count": MAX_COUNT + 1,
}
_DAMAGE = zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, KeyError, ValueError, RuntimeError


def write(snapshot: Snapshot, path: str) -> None:
    """The file appears whole or not at all, and the same counts always give the same bytes."""
    header = {"format": FORMAT, **{name: getattr(snapshot, name) for name in _HEADER}, "frames": FRAMES}
    members = {
        "header.json": json.dumps(header).encode(),
        "words.txt": "\n".join(snapshot.vocabulary).encode(),
    }
    for name, matrix in snapshot.matrices.items():
        if matrix.max(initial=0) > MAX_COUNT:
            raise UsageError(f"a snapshot holds no count above {MAX_COUNT:,}: save the corpora one by one")
        members[name] = np.vstack([np.diff(matrix[:-1], prepend=0), matrix[-1]]).astype("<i4").tobytes()
    try:
        with TemporaryDirectory(dir=Path(path).parent) as folder:
            with zipfile.ZipFile(draft := Path(folder, "draft"), "w") as archive:
                for name, data in members.items():
                    archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_LZMA)
            os.replace(draft, path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def check_replaceable(path: str) -> None:
    """A slip of the hand must not put a snapshot in place of a database or a text."""
    try:
        read(path)
    except InputError:
        raise UsageError(f"{path} exists and is not a snapshot: choose another name") from None


def read(path: str, only: Iterable[str] = MATRICES) -> Snapshot:
    """Read and check a snapshot, with all its matrices or `only` some."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path}: a snapshot may unpack to {MAX_BYTES >> 30} GiB at most")
            return _snapshot(archive, path, only)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not a lexdb snapshot ({error})") from None


def _snapshot(archive: zipfile.ZipFile, path: str, only: Iterable[str]) -> Snapshot:
    header = json.loads(archive.read("header.json"))
    _require(isinstance(header, dict), "no header")
    if header["format"] != FORMAT:
        raise InputError(f"{path} is in snapshot format {header['format']}, not {FORMAT}: upgrade lexdb")
    _require(all(type(header[name]) is kind for name, kind in _HEADER.items()), "a bad header")
    labels = [header["reader_version"], *header["texts"]]
    _require(all(isinstance(s, str) and s.isprintable() and len(s) < 200 for s in labels), "a bad header")
    _require(header["reader"] in READERS and 0 <= header["words"] < 1 << 50, "a bad header")
    vocabulary = archive.read("words.txt").decode().split("\n")
    _require(vocabulary[0] == "" and all(a < b for a, b in pairwise(vocabulary)), "words out of order")
    _require(
        all(len(word.encode()) <= MAX_WORD_BYTES and "\0" not in word for word in vocabulary), "a bad word"
    )
    matrices = {name: _matrix(archive.read(name), name, len(vocabulary)) for name in only}
    _require(matrices["cues"].size > 0, "no counts")
    return Snapshot(**{name: header[name] for name in _HEADER}, vocabulary=vocabulary, matrices=matrices)


def _matrix(data: bytes, name: str, words: int) -> Longs:
    matrix = np.frombuffer(data, "<i4").reshape(len(MATRICES[name]), -1).astype(np.int64)
    np.cumsum(matrix[:-1], axis=1, out=matrix[:-1])
    for column, values in zip(MATRICES[name], matrix, strict=True):
        least, bound = column in ("verb", "count"), words if column in WORD_COLUMNS else _BOUNDS[column]
        _require(bool(np.all((least <= values) & (values < bound))), f"a {column} out of range in {name}")
    return matrix


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
