"""Reading waiting chunks. Workers and local threads call the same `read_jobs`."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import chain
from time import monotonic

from lexdb.grouping import grouped
from lexdb.ingest.threads import Progress, cores, gathered, no_progress
from lexdb.memory import release_memory
from lexdb.readers.registry import load_reader, read_chunk
from lexdb.readers.together import read_together
from lexdb.store import backlog, state
from lexdb.store.backlog import Job, Result
from lexdb.store.database import Database
from lexdb.store.dialects import Lock
from lexdb.store.packing import decompress, pack

FOLD_SECONDS = 300
_TASK_BYTES = 1 << 19  # small chunks go to a thread together
_TOGETHER_BYTES = 200_000  # compressed
_LOAD = 8 << 20  # bytes of increments in one transaction


@dataclass(frozen=True)
class Failure:
    chunk_id: int
    error: str


@dataclass
class Counted:
    chunks: int = 0
    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def waiting_jobs(database: Database, chunk_ids: Sequence[int]) -> list[Job]:
    with database.read() as connection:
        return backlog.jobs(connection, chunk_ids)


def read_job(reader: str, job: Job) -> Result | Failure:
    try:
        reading = read_chunk(reader, job.kind, decompress(job.data))
        return Result(job.chunk_id, pack(reading), None if job.kind == "text" else len(reading.text.split()))
    except Exception as error:  # whatever is wrong with one chunk, the others go on
        return Failure(job.chunk_id, f"{type(error).__name__}: {error}".partition("\n")[0])


def read_jobs(reader: str, jobs: Sequence[Job]) -> list[Result | Failure]:
    groups = grouped(((job, len(job.data)) for job in jobs), _TOGETHER_BYTES)
    return [outcome for group in groups for outcome in _read_together(reader, group)]


def _read_together(reader: str, jobs: Sequence[Job]) -> list[Result | Failure]:
    """Short texts are read in one call. If that fails, each is tried alone, to find the one at fault."""
    plain = [job for job in jobs if job.kind == "text"]
    with suppress(Exception):
        readings = read_together(load_reader(reader), [decompress(job.data) for job in plain])
        together = [Result(job.chunk_id, pack(reading)) for job, reading in zip(plain, readings, strict=True)]
        return [*together, *(read_job(reader, job) for job in jobs if job.kind != "text")]
    return [read_job(reader, job) for job in jobs]


def fold(database: Database) -> bool:
    """Fold what has been read into the counts, and say whether they changed."""
    with database.read() as connection:
        if not backlog.fold_is_due(connection):
            return False
    from lexdb.store import folding  # it loads Numba

    with database.write(Lock.COUNTS) as connection:
        changed = folding.fold(connection)
    release_memory()
    return changed


def count_waiting(database: Database, jobs: int | None = None, progress: Progress = no_progress) -> Counted:
    """Read every waiting chunk here, and fold. What an interruption leaves undone still waits."""
    with database.read() as connection:
        reader, waiting = state.current(connection).reader, backlog.waiting(connection)
    counted = Counted()
    if waiting:
        version = load_reader(reader).version
        with database.write() as connection:
            allowed = backlog.claim_version(connection, version)
        if allowed:
            _read_all(database, reader, waiting, jobs or cores(), progress, counted)
        else:
            counted.notices.append(
                f"the counts come from another version of the {reader} reader, so new text is stored and "
                "waits: run `lexdb recount`"
            )
    fold(database)
    return counted


def _read_all(
    database: Database,
    reader: str,
    waiting: list[tuple[int, int, int]],
    jobs: int,
    progress: Progress,
    counted: Counted,
) -> None:
    def read(chunk_ids: list[int]) -> Iterator[list[Result | Failure]]:
        yield read_jobs(reader, waiting_jobs(database, chunk_ids))

    def weigh(results: list[Result | Failure]) -> int:
        return sum(len(result.data) for result in results if isinstance(result, Result))

    version, words = load_reader(reader).version, {chunk: words for chunk, _, words in waiting}
    done, total = 0, sum(words.values())
    progress("counting", done, total)
    tasks = grouped(((chunk, size) for chunk, size, _ in waiting), _TASK_BYTES)
    for first in tasks:
        if done:  # the readers rest during a fold, so that its memory does not add to theirs
            fold(database)
        with closing(gathered(read, _for_a_while(first, tasks), jobs, weigh, _LOAD)) as loads:
            for load in loads:
                results = [result for part in load for result in part]
                _commit(database, version, results, counted)
                done += sum(words[result.chunk_id] for result in results)
                progress("counting", done, total)
    progress("counting", total, total)


def _for_a_while(first: list[int], rest: Iterator[list[int]]) -> Iterator[list[int]]:
    deadline = monotonic() + FOLD_SECONDS
    for task in chain([first], rest):
        yield task
        if monotonic() > deadline:
            return


def _commit(database: Database, version: str, results: list[Result | Failure], counted: Counted) -> None:
    with database.write() as connection:
        counted.chunks += backlog.commit(connection, version, [r for r in results if isinstance(r, Result)])
    for failure in (result for result in results if isinstance(result, Failure)):
        with database.write() as connection:
            place = backlog.park(connection, failure.chunk_id, failure.error)
        counted.errors.append(f"{place}: {failure.error}; the chunk is parked until `lexdb retry`")
