"""Reading files to their ends and storing them as waiting chunks, each file whole or not at all."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field

from lexdb.corpus.chunks import CHUNK_BYTES
from lexdb.corpus.document import Document, Options
from lexdb.corpus.files import documents, locations
from lexdb.errors import InputError, StoreError, UsageError, naming
from lexdb.ingest.threads import Progress, cores, gathered, no_progress
from lexdb.readers.registry import DEFAULT_READER, checked_reader
from lexdb.store import sources, state
from lexdb.store.database import Database
from lexdb.store.dialects import Lock
from lexdb.store.spool import Spool

_LOAD = 8 << 20  # compressed bytes in one transaction
_PER_FILE = 4000  # what a file weighs beside its bytes
_SAMPLE, _SMALL_BYTES, _AHEAD = 100, 10_000, 200
_FINISHED = None  # marks the end of a location's documents


@dataclass(frozen=True)
class Request:
    """Where texts go, and how they are read."""

    corpus: str = state.DEFAULT_CORPUS
    reader: str | None = None
    options: Options = field(default_factory=Options)
    replace: bool = False
    chunk_bytes: int = CHUNK_BYTES
    #: If given, a file is passed over unless it still has this stamp once it has been read.
    stamps: Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        state.checked_name(self.corpus, "corpus")
        checked_reader(self.reader)
        if not 1 <= self.chunk_bytes <= CHUNK_BYTES:
            raise UsageError(f"a chunk's size must be 1 to {CHUNK_BYTES} bytes")


@dataclass
class Stored:
    outcomes: Counter[str] = field(default_factory=Counter)
    formats: Counter[str] = field(default_factory=Counter)
    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def stamp(path: str) -> str | None:
    """A file's size and time of change."""
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return f"{status.st_size} {status.st_mtime_ns}"
    return None


def store(
    database: Database,
    paths: Iterable[str],
    request: Request,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Stored:
    """Store every text under the paths. One that cannot be read is reported, and the others go on."""
    with database.write(Lock.CHUNKS) as connection:
        reader = state.choose_reader(connection, request.reader, DEFAULT_READER)
    stored, found, done = Stored(), [], 0
    for path in paths:
        try:
            found += locations([path])
        except InputError as error:
            stored.errors.append(str(error))
    found = [place for place in found if place.removesuffix("-journal") != database.name]

    # A small file's work is nearly all Python, in which threads only hinder each other.
    places, jobs = (_fetched_ahead(found), 1) if _are_small(found) else (iter(found), jobs or cores())
    loads = gathered(lambda place: _spools(place, request, reader), places, jobs, _weight, _LOAD)
    with closing(loads):
        for load in loads:
            stored.errors += [str(item) for item in load if isinstance(item, InputError)]
            if texts := [item for item in load if isinstance(item, Spool)]:
                _add(database, texts, request, stored)
            done += load.count(_FINISHED)
            progress("storing", done, len(found))
    stored.errors.sort()
    return stored


def _are_small(places: list[str]) -> bool:
    sample = places[:: len(places) // _SAMPLE + 1]
    with suppress(OSError, ValueError):  # such as a URL
        return sum(map(os.path.getsize, sample)) < _SMALL_BYTES * len(sample)
    return False


def _fetched_ahead(places: list[str]) -> Iterator[str]:
    """The disk is asked for many files at once, instead of being waited for at each."""
    for first in range(0, len(places), _AHEAD):
        some = places[first : first + _AHEAD]
        for place in filter(os.path.isfile, some) if hasattr(os, "posix_fadvise") else ():
            with suppress(OSError), open(place, "rb", buffering=0) as file:
                os.posix_fadvise(file.fileno(), 0, _SMALL_BYTES, os.POSIX_FADV_WILLNEED)
        yield from some


def _weight(item: Spool | InputError | None) -> int:
    return _PER_FILE + item.stored_bytes if isinstance(item, Spool) else 0


def _spools(location: str, request: Request, reader: str) -> Iterator[Spool | InputError | None]:
    before = stamp(location)
    try:
        for document in documents(location, request.options):
            try:
                spool = _spool(document, before, request.chunk_bytes, reader)
            except InputError as error:
                yield error
                continue
            if request.stamps is not None and request.stamps.get(location) != stamp(location):
                spool.close()
                break
            yield spool
    except InputError as error:
        yield error
    yield _FINISHED


def _spool(document: Document, stamp: str | None, chunk_bytes: int, reader: str) -> Spool:
    """Trees are tried before they are stored: half a file, and then its mended whole, would count twice."""
    try:
        spool = Spool(document, stamp, chunk_bytes, reader)
    except OSError as error:
        raise StoreError(
            f"{document.name}: cannot write a temporary file ({error.strerror}): free space, or set TMPDIR"
        ) from None
    if document.kind != "text":
        from lexdb.readers.trees.reader import check_trees

        with naming(document.name):
            for chunk in spool.chunks():
                check_trees(chunk.text, document.kind, chunk.line)
    return spool


def _add(database: Database, texts: list[Spool], request: Request, stored: Stored) -> None:
    try:
        with database.write(Lock.CHUNKS) as connection:
            state.choose_reader(connection, request.reader, DEFAULT_READER)
            outcomes = sources.add(connection, request.corpus, texts, request.replace)
    finally:
        for text in texts:
            text.close()
    for text, outcome in zip(texts, outcomes, strict=True):
        if outcome == "withheld":
            stored.errors.append(
                f"{text.path}: a snapshot in another corpus already counts it: remove that first"
            )
            continue
        stored.outcomes[outcome] += 1
        stored.formats[text.format] += 1
        if outcome == "beside" and text.path != "<stdin>":
            stored.notices.append(
                f"{text.path} held other text before, and both are counted; --replace keeps only the new"
            )
