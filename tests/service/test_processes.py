"""Starting the service's processes, rightly and wrongly, and sharing one SQLite file."""

import random
import resource
import sqlite3
import sys
from contextlib import closing

import pytest
from celery.app.defaults import SETTING_KEYS
from lexdb.workers.policy import policy

from lexdb import Lexicon, UnreachableError, UsageError
from lexdb.service.settings import seconds
from tests.commands import refusal, run
from tests.contents import contents, learned_afresh
from tests.servers import Postgres, free_port
from tests.service.cluster import PATIENCE, Cluster, querying
from tests.service.texts import write_texts


@pytest.fixture
def files(tmp_path):
    return write_texts(tmp_path / "texts", 4)


def test_celery_knows_every_setting_of_the_policy():
    assert set(policy("redis://localhost")) <= SETTING_KEYS


@pytest.mark.parametrize(
    ("given", "value"), [(5, 5), ("0.5", 0.5), ("90s", 90), ("10m", 600), ("1.5H", 5400)]
)
def test_times(given, value):
    assert seconds(given, "--settle") == value


@pytest.mark.parametrize("given", ["", "0", -1, "soon", "nan", "5 weeks", "400d"])
def test_bad_times(given):
    with pytest.raises(UsageError, match="--settle must be a time"):
        seconds(given, "--settle")


@pytest.mark.parametrize(
    ("broker", "error", "cause"),
    [
        (None, UsageError, "no broker is set"),
        ("127.0.0.1:{}", UsageError, "bad broker URL"),
        ("amqp://me:hunter2@127.0.0.1:{}", UsageError, "bad broker URL"),
        ("redis://:hunter2/x@127.0.0.1:{}/0", UsageError, "bad broker URL"),
        ("redis://:hunter2@127.0.0.1:{}/first", UsageError, "bad broker URL"),
        ("redis://:hunter2@127.0.0.1:{}/0?colour=red", UsageError, "bad broker URL"),
        ("redis://:hunter2@127.0.0.1:{}/0", UnreachableError, "broker redis://127.0.0.1:.*refused"),
    ],
)
def test_nothing_is_stored_without_a_good_broker(tmp_path, files, broker, error, cause):
    with Lexicon(tmp_path / "lexicon.db") as lexicon:
        with pytest.raises(error, match=cause) as raised:
            lexicon.ingest(files, queue=True, broker=broker and broker.format(free_port()))
        assert "hunter2" not in str(raised.value)
        assert lexicon.status()[0]["files"] == 0


def test_a_wrong_password_for_the_broker_is_named(tmp_path, redis_server):
    broker = redis_server.url().replace("//", "//me:hunter2@")
    line = refusal("worker", "--broker", broker, cwd=tmp_path)
    assert "password" in line
    assert "hunter2" not in line


def test_celery_runs_the_same_application_on_sqlite(tmp_path, files, redis_server):
    with Cluster(tmp_path, str(tmp_path / "lexicon.db"), redis_server) as cluster:
        producer = cluster.produce(*files)
        producer.says("No worker is taking chunks")
        celery = sys.executable, "-m", "celery", "-A"
        worker = cluster.spawn("worker", *celery, "lexdb.workers", "worker", "--concurrency", 2)
        beat = cluster.spawn("beat", *celery, "workers", "beat")
        producer.succeeds()
        cluster.await_published()
        assert contents(cluster.lexicon) == learned_afresh(files, reader="brent")
        for process in (worker, beat):
            process.terminate()
            process.succeeds()


def test_workers_of_another_version_decline_until_a_recount(tmp_path, files, redis_server, postgres):
    with Cluster(tmp_path, postgres.new_database(), redis_server) as cluster:
        cluster.lexicon.learn(files[0], reader="brent")
        before = contents(cluster.lexicon)
        with cluster.order("version", "next"):
            cluster.rigged("worker", "--jobs", 1).says("Working for")
            producer = cluster.produce(*files)
            assert producer.wait(PATIENCE) == 1
            assert "a worker has version next of the brent reader" in producer.output()
            assert "lexdb recount" in cluster.lexicon.status().notes[0]
            assert contents(cluster.lexicon) == before
            cluster.rigged("recount", "--queue", "--wait").succeeds()
        assert contents(cluster.lexicon) == learned_afresh(files, reader="brent")
        assert cluster.lexicon.sql("SELECT DISTINCT version FROM increments") == [{"version": "next"}]


def test_two_local_commands_on_one_sqlite_file(tmp_path, files):
    with Cluster(tmp_path, str(tmp_path / "lexicon.db")) as cluster, querying(cluster.url):
        with cluster.order("hold"):  # both are reading the same chunks
            commands = [
                cluster.rigged("learn", *own, "--reader", "brent", "--jobs", 1)
                for own in (files[:3], files[1:])
            ]
            cluster.await_held(2)
        for command in commands:
            command.succeeds()
        assert contents(cluster.lexicon) == learned_afresh(files, reader="brent")


def test_a_full_disk_gives_one_line_and_an_intact_database(tmp_path, files):
    """A limit on the size of files makes the same writes fail, and needs no disk of its own."""
    database, more = tmp_path / "lexicon.db", write_texts(tmp_path / "more", 40)
    with Lexicon(database) as lexicon:
        lexicon.learn(files, reader="brent")
        before, room = contents(lexicon), database.stat().st_size + 20_000

        def fill():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        line = refusal("learn", *more, cwd=tmp_path, preexec_fn=fill)
        assert str(database) in line
        assert "full" in line
        with closing(sqlite3.connect(database)) as raw:
            assert raw.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert contents(lexicon) == before
        run("learn", *more, cwd=tmp_path)
        assert contents(lexicon) == learned_afresh(files, more, reader="brent")


def test_a_full_disk_under_postgresql_gives_one_line_and_an_intact_database(tmp_path, files):
    room = 17 << 20  # a little more than a file of the server's log
    (tmp_path / "large.txt").write_text(random.Random(1).randbytes(room).hex(" ", 4))
    with Postgres("fsync=off") as postgres:
        postgres.restart(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        with Lexicon(url := postgres.new_database()) as lexicon:
            lexicon.learn(files[:2], reader="brent")
            before = contents(lexicon)
            assert "could not extend file" in refusal("learn", tmp_path / "large.txt", "--db", url)
            assert contents(lexicon) == before
            postgres.restart()
            lexicon.learn(files)
            assert contents(lexicon) == learned_afresh(files, reader="brent")
