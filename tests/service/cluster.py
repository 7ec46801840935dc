"""Real lexdb processes on throwaway servers, and the things that can go wrong with them."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from itertools import count

import psycopg
import redis
from lexdb.workers.broker import Broker
from lexdb.workers.policy import CHUNKS

from lexdb import Lexicon, UnreachableError
from lexdb.service.outages import patiently
from tests.commands import LEXDB, ROOT
from tests.servers import wait_until

PATIENCE = 120  # seconds
BRISK = {"LEXDB_LEASE": "2", "LEXDB_SWEEP_EVERY": "0.5", "LEXDB_DECIDE_EVERY": "1"}


class Process(subprocess.Popen):
    """In a group of its own, with its output in a file."""

    def __init__(self, command, log, environment):
        self.log = log
        with log.open("w") as output:
            super().__init__(
                list(map(str, command)),
                stdout=output,
                stderr=output,
                env=os.environ | environment,
                cwd=ROOT,
                start_new_session=True,
            )

    def output(self):
        return self.log.read_text()

    def says(self, words):
        wait_until(lambda: self.poll() is not None or words in self.output(), PATIENCE)
        assert words in self.output()

    def succeeds(self):
        assert self.wait(PATIENCE) == 0, self.output()

    def destroy(self):
        """kill -9, with its children."""
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self.wait()


class Cluster:
    """Use it in a `with` block, which ends every process that it started."""

    def __init__(self, folder, url, redis_server=None, postgres=None, settings=BRISK):
        self.folder, self.url, self.redis, self.postgres = folder, url, redis_server, postgres
        self.environment = {"LEXDB_URL": url, **settings}
        if redis_server:
            self.environment["LEXDB_BROKER_URL"] = redis_server.url()
        self.lexicon, self.processes, self.numbers = Lexicon(url), [], count(1)
        self.workers = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.destroy()
        self.lexicon.close()

    def spawn(self, name, *command):
        process = Process(command, self.folder / f"{next(self.numbers)}-{name}.log", self.environment)
        self.processes.append(process)
        return process

    def start(self, *arguments):
        return self.spawn(arguments[0], LEXDB, *arguments)

    def rigged(self, *arguments):
        return self.spawn(arguments[0], sys.executable, "-m", "tests.service.rigged", self.folder, *arguments)

    def staff(self, workers):
        """Start workers in place of the dead, as a supervisor would."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        self.workers += [self.rigged("worker", "--jobs", 1) for _ in range(workers - len(self.workers))]

    def produce(self, *arguments):
        return self.start("ingest", *arguments, "--reader", "brent", "--queue", "--wait")

    @contextmanager
    def order(self, name, text=""):
        """Give the rigged readers an order."""
        (self.folder / name).write_text(text)
        try:
            yield
        finally:
            (self.folder / name).unlink()

    def await_held(self, readers):
        """The ids of the processes that are stopped in the middle of a batch."""
        for stale in self.folder.glob("held-*"):
            stale.unlink()
        wait_until(lambda: len(list(self.folder.glob("held-*"))) >= readers, PATIENCE)
        return [int(path.name.removeprefix("held-")) for path in self.folder.glob("held-*")]

    def status(self):
        return patiently(self.lexicon.status)[0]

    def await_published(self):
        """Wait for the service itself to count everything and to publish it."""

        def published():
            now = self.status()
            misplaced = "SELECT id FROM chunks WHERE status = 'done' AND COALESCE(counted_in, 0) <> part_id"
            return (
                not now["waiting"] and not self.lexicon.sql(misplaced) and self.status()["last_run_current"]
            )

        wait_until(published, PATIENCE, pause=0.1)

    def client(self):
        return redis.Redis.from_url(self.redis.url())

    def queued(self):
        with self.client() as client:
            return client.llen(CHUNKS)

    def empty_redis(self):
        with self.client() as client:
            client.flushall()

    def double_messages(self):
        """Put a copy beside each queued message, so that two workers take them at once."""
        with self.client() as client:
            messages = client.rpop(CHUNKS, 10_000) or []
            for message in messages:
                client.lpush(CHUNKS, message, message.replace(b'"delivery_tag": "', b'"delivery_tag": "2'))
        return len(messages)

    def send(self, batches):
        with closing(Broker.at(self.redis.url())) as broker:
            broker.send(batches)

    @contextmanager
    def blocking(self, table):
        """Stop every transaction at its first write to a table. Yields a test for whether one is stopped."""
        with psycopg.connect(self.url) as connection:
            connection.execute(f"LOCK TABLE {table} IN SHARE MODE")
            stopped = f"SELECT COUNT(*) FROM pg_locks WHERE NOT granted AND relation = '{table}'::regclass"
            yield lambda: connection.execute(stopped).fetchone()[0]


#: One statement, and so one snapshot. Each figure is 0 if the lexicon is whole.
TORN = """
    SELECT (SELECT COUNT(*) FROM lexicon WHERE count > verb_count) AS m_over_n,
           (SELECT COUNT(*) FROM lexicon)
               - COALESCE((SELECT entries FROM runs ORDER BY id DESC LIMIT 1), 0) AS entries_astray,
           (SELECT COALESCE(SUM(count), 0) FROM verbs)
               - COALESCE((SELECT tokens FROM runs ORDER BY id DESC LIMIT 1), 0) AS tokens_astray,
           (SELECT COUNT(*) FROM counts JOIN verb_counts USING (corpus, verb)
            WHERE counts.count > verb_counts.count OR counts.count < 1) AS counts_over_n
"""


@contextmanager
def querying(url, pause=0.1):
    """Query all the while, and yield the list of answers. None of them may show a torn lexicon."""
    answers, stop = [], threading.Event()

    def ask():
        while not stop.wait(pause):
            try:
                answers.extend(lexicon.sql(TORN))
            except UnreachableError:
                pass
            except Exception as error:
                answers.append({"error": error})

    with Lexicon(url) as lexicon:
        thread = threading.Thread(target=ask)
        thread.start()
        try:
            yield answers
        finally:
            stop.set()
            thread.join()
    assert [answer for answer in answers if any(answer.values())] == []
