"""Throwaway PostgreSQL and Redis servers on loopback, for the tests and the benchmarks."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from glob import glob
from itertools import count
from pathlib import Path

import psycopg
import redis


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    folders = [os.environ["PATH"], *sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True)]
    if path := shutil.which(name, path=os.pathsep.join(folders)):
        return path
    raise RuntimeError(f"{name} is not installed: `python3 run.py test` installs it")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60, pause=0.05):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up after {seconds} s")
        time.sleep(pause)
    return value


class Server:
    """Use it in a `with` block. It can be stopped and started again on the same port and files."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="lexdb-")), free_port()
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self, **options):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=output, stderr=output, **options
            )
        wait_until(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def restart(self, **options):
        self.stop()
        self.start(**options)


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # as in a crash: the next start recovers from the log

    def __init__(self, *settings):
        """`settings` are such as "fsync=off"."""
        super().__init__()
        self.settings, self.numbers = settings, count(1)
        options = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [program("initdb"), *options],
            cwd=self.folder,
            user=self.user,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def command(self):
        settings = (
            "listen_addresses=127.0.0.1",
            f"port={self.port}",
            "unix_socket_directories=",
            *self.settings,
        )
        return [program("postgres"), "-D", "data", *(f"--{setting}" for setting in settings)]

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        """The URL of an empty database."""
        name = f"lexdb{next(self.numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    @contextmanager
    def throwaway_databases(self):
        """Give `new_database`, and then drop what it made, before it is written out to disk."""
        made = []
        yield lambda: made.append(self.new_database()) or made[-1]
        with psycopg.connect(self.url(), autocommit=True) as connection:
            for url in made:
                connection.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


class Redis(Server):
    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def answers(self):
        try:
            with redis.Redis.from_url(self.url(), retry=None) as client:
                return client.ping()
        except redis.ConnectionError:
            return False
