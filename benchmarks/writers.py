"""Replaying a lexicon's increments from many processes, through the workers' own code but for the reading."""

import multiprocessing
import time
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import func, select

from benchmarks.measuring import report
from lexdb import Lexicon
from lexdb.ingest.counting import fold, read_job
from lexdb.service import queueing, working
from lexdb.store import backlog, state
from lexdb.store.database import Database
from lexdb.store.dialects import fetch
from lexdb.store.tables import chunk_texts, chunks, increments
from tests.contents import tuples

WRITERS = 32
REPEATS = 10
_STEP = 1_000_000  # between a chunk's id and its next copy's
_SAMPLE = 12  # chunks that the reader is timed on
_COPY = f"""
    INSERT INTO chunks (id, kind, digest, start, line, size, words, part_id, status, attempts, changed_at)
    SELECT id + n * {_STEP}, kind, digest, start, line, size, words, part_id, 'waiting', 0, changed_at
    FROM chunks, generate_series(1, {REPEATS}) AS n;
    INSERT INTO chunk_texts
    SELECT chunk_id + n * {_STEP}, data FROM chunk_texts, generate_series(1, {REPEATS}) AS n;
    ANALYZE;
    CHECKPOINT
"""
_COUNTS = "SELECT corpus, verb, frame, count * {} FROM counts"


class Pipe:
    """Stands for the broker."""

    def __init__(self) -> None:
        self.messages = multiprocessing.get_context("fork").Queue()

    def length(self) -> int:
        return self.messages.qsize()

    def send(self, batches: list[list[int]]) -> None:
        for batch in batches:
            self.messages.put(batch)


def reading_rate(database: Database) -> float:
    """One worker's words a second, with nothing to do but read."""
    reader = working.reader_of(database)
    working.warm_up(reader)
    with database.read() as connection:
        texts = select(chunks.c.id, chunks.c.kind, chunk_texts.c.data, chunks.c.words).join(chunk_texts)
        sample = fetch(connection, texts.order_by(chunks.c.digest).limit(_SAMPLE))
    began = time.process_time()
    for *job, _ in sample:
        read_job(reader, backlog.Job(*job))
    return sum(words for *_, words in sample) / (time.process_time() - began)


def write(url: str, queue: Pipe, stored: dict[int, bytes], ready) -> None:
    def replayed(_: str, jobs: list[backlog.Job]) -> list[backlog.Result]:
        return [backlog.Result(job.chunk_id, stored[job.chunk_id % _STEP]) for job in jobs]

    database = Database(url)
    ready.wait()
    with patch.object(working, "read_jobs", replayed):
        for batch in iter(queue.messages.get, None):
            working.work(database, queue, batch)


def replay(learned: Path, url: str) -> None:
    with Lexicon(url) as lexicon:
        lexicon.restore(learned)
        database, rate = lexicon.database, reading_rate(lexicon.database)
        expected = tuples(lexicon, _COUNTS.format(1 + REPEATS))
        with database.write() as connection:
            stored = dict(fetch(connection, select(increments.c.chunk_id, increments.c.data)))
            words = REPEATS * int(connection.scalar(select(func.sum(chunks.c.words))))
            version = working.warm_up(working.reader_of(database))
            connection.exec_driver_sql("UPDATE increments SET version = %s", (version,))
            state.change(connection, counted_version=version, wanted_version=version)
            connection.exec_driver_sql(_COPY)
        database.close()  # no connection may cross the fork

        fork, queue = multiprocessing.get_context("fork"), Pipe()
        ready = fork.Barrier(WRITERS + 1)
        writers = [
            fork.Process(target=write, args=(url, queue, stored, ready), daemon=True) for _ in range(WRITERS)
        ]
        for writer in writers:
            writer.start()
        ready.wait()
        began = time.perf_counter()
        queueing.dispatch(database, queue)
        fold_at_half = True
        while left := lexicon.status()[0]["waiting_words"]:
            assert all(writer.is_alive() for writer in writers)
            if fold_at_half and left < words / 2:
                fold_at_half = not fold(database)
            time.sleep(0.2)
        folding = time.perf_counter()
        fold(database)
        ended = time.perf_counter()
        queue.send([None] * WRITERS)
        for writer in writers:
            writer.join()

        assert tuples(lexicon, _COUNTS.format(1)) == expected, "the counts are not exact"
        database.close()  # the statistics are written when a connection ends
        deadlocks = lexicon.sql("SELECT SUM(deadlocks) AS n FROM pg_stat_database")[0]["n"]
    report("one worker's reading, million words a second", rate / 1e6)
    report(f"{WRITERS} writers: million words replayed", words / 1e6)
    report(f"{WRITERS} writers: deadlocks", deadlocks, most=0)
    report("all the work, seconds", ended - began)
    report("  of which the last fold", ended - folding)
    report("leased, committed and folded: million words a second", words / (ended - began) / 1e6)
    report("  which is the output of this many workers", words / (ended - began) / rate, least=30)
