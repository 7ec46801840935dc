"""Each fault strikes real processes at a chosen point, and the counts must end as a clean run's do."""

import os
import signal
from itertools import count

import pytest

from lexdb.store.dialects import Lock
from tests.commands import EXAMPLES, rows
from tests.contents import contents, learned_afresh
from tests.servers import Postgres, Redis, wait_until
from tests.service.chaos import Chaos
from tests.service.cluster import PATIENCE, Cluster, querying
from tests.service.texts import write_texts

SMALL_CHUNKS = "--chunk-bytes", 1000


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with (
        Postgres("fsync=off") as postgres,
        Redis() as redis,
        Cluster(tmp_path_factory.mktemp("cluster"), postgres.new_database(), redis, postgres) as cluster,
    ):
        cluster.start("beat")
        yield cluster


@pytest.fixture
def cluster(running):
    """Two workers and a beat, on a database with no text, which is queried throughout."""
    running.staff(2)
    if running.status()["files"]:
        running.lexicon.remove(corpus="main")
    with querying(running.url):
        yield running


@pytest.fixture
def files(tmp_path):
    return write_texts(tmp_path / "texts", 4)


def enqueue(cluster, files):
    """A message for each file. No producer stays behind, so recovery is up to the service."""
    for file in files:
        cluster.lexicon.ingest(file, reader="brent", chunk_bytes=1000, queue=True, broker=cluster.redis.url())


def assert_clean(cluster, files):
    cluster.await_published()
    expected = learned_afresh(files, reader="brent")
    assert expected["lexicon"]
    assert contents(cluster.lexicon) == expected
    assert cluster.status()["parked"] == 0


def test_a_worker_killed_mid_chunk(cluster, files):
    with cluster.order("hold"):
        enqueue(cluster, files)
        cluster.await_held(2)
        cluster.workers[0].destroy()
    assert_clean(cluster, files)
    assert cluster.lexicon.sql("SELECT MAX(attempts) AS most FROM chunks")[0]["most"] >= 2


def test_a_worker_killed_mid_commit(cluster, files):
    with cluster.blocking("increments") as stopped:  # its chunks are marked done, and not yet counted
        with cluster.order("hold"):
            enqueue(cluster, files)
        wait_until(lambda: stopped() == 2, PATIENCE)
        cluster.workers[0].destroy()
    assert_clean(cluster, files)


def test_a_worker_killed_mid_fold(cluster, files):
    with cluster.blocking("cue_lists") as stopped:  # the word forms are added, and the chunks not yet marked
        with cluster.order("hold"):
            enqueue(cluster, files)
        wait_until(stopped, PATIENCE)
        for worker in cluster.workers:
            worker.destroy()
    cluster.staff(2)
    assert_clean(cluster, files)


def test_a_frozen_worker_that_wakes_after_its_chunks_were_counted(cluster, files):
    with cluster.order("hold"):
        enqueue(cluster, files)
        frozen = cluster.await_held(2)[0]
        with cluster.lexicon.database.write(Lock.CHUNKS):  # so that it is not caught renewing its lease
            os.kill(frozen, signal.SIGSTOP)
    cluster.await_published()
    os.kill(frozen, signal.SIGCONT)
    wait_until(lambda: any(f"[{frozen}] Counted 0 of" in w.output() for w in cluster.workers), PATIENCE)
    assert_clean(cluster, files)


def test_a_worker_frozen_mid_commit_holds_nobody_up(cluster, files):
    with cluster.blocking("increments") as stopped:
        with cluster.order("hold"):
            enqueue(cluster, files[:2])
            frozen = cluster.await_held(2)[0]
        wait_until(lambda: stopped() == 2, PATIENCE)
        os.kill(frozen, signal.SIGSTOP)
    cluster.produce(*files, *SMALL_CHUNKS).succeeds()
    os.kill(frozen, signal.SIGCONT)
    wait_until(lambda: any(f"[{frozen}] Counted 0 of" in w.output() for w in cluster.workers), PATIENCE)
    assert_clean(cluster, files)


def test_a_producer_killed_while_storing_and_while_waiting(cluster, files):
    with cluster.blocking("source_chunks") as stopped:
        producer = cluster.produce(*files, *SMALL_CHUNKS)
        wait_until(stopped, PATIENCE)
        producer.destroy()
    with cluster.order("hold"):
        producer = cluster.produce(*files, *SMALL_CHUNKS)
        cluster.await_held(1)
        producer.destroy()
    cluster.produce(*files, *SMALL_CHUNKS).succeeds()
    assert_clean(cluster, files)


@pytest.mark.parametrize("fault", ["empty", "restart"])
def test_redis_loses_its_messages(cluster, files, fault):
    with cluster.order("hold"):
        enqueue(cluster, files)
        cluster.await_held(2)
        assert cluster.queued()
        cluster.empty_redis() if fault == "empty" else cluster.redis.restart()
    assert_clean(cluster, files)
    with cluster.order("hold"):  # neither worker has gone deaf
        enqueue(cluster, more := write_texts(files[0].parent.with_name("more"), 4))
        cluster.await_held(2)
    assert_clean(cluster, files + more)


def test_postgresql_restarts_and_no_chunk_is_blamed(cluster, files):
    with cluster.order("hold"):
        producer = cluster.produce(*files, *SMALL_CHUNKS)
        cluster.await_held(1)
        wait_until(lambda: cluster.status()["files"] == len(files))
        cluster.postgres.stop()
    producer.says("Trying again")
    cluster.postgres.start()
    producer.succeeds()
    assert_clean(cluster, files)


def test_every_message_is_delivered_twice_at_once(cluster, files):
    with cluster.order("hold"):
        enqueue(cluster, files[:2])
        cluster.await_held(2)
        enqueue(cluster, files[2:])
        assert cluster.double_messages()
    assert_clean(cluster, files)


def test_two_beats_publish_each_change_once(cluster, files):
    second = cluster.start("beat", "--decide-every", "0.1", "--evaluate-every", "0.1")
    second.says("Will evaluate")
    cluster.lexicon.gold.add("own", EXAMPLES / "dictionary.tsv")
    enqueue(cluster, files)
    assert_clean(cluster, files)
    wait_until(lambda: cluster.lexicon.history(limit=1)[0]["gold"] == "own", PATIENCE)
    second.terminate()
    second.succeeds()
    assert cluster.lexicon.sql("SELECT 1 FROM runs GROUP BY edition, corpora::text HAVING COUNT(*) > 1") == []


def test_two_producers_with_the_same_files(cluster, files):
    with cluster.blocking("state"):
        producers = [cluster.produce(*files), cluster.produce(*files, *SMALL_CHUNKS)]
        waiting = "SELECT pid FROM pg_locks WHERE NOT granted"
        wait_until(lambda: len(cluster.lexicon.sql(waiting)) >= 2, PATIENCE)
    for producer in producers:
        producer.succeeds()
    assert_clean(cluster, files)


def test_a_removal_during_ingestion(cluster, files):
    with cluster.order("hold"):
        enqueue(cluster, files)
        cluster.await_held(2)
        leased = "SELECT path FROM sources JOIN source_chunks ON sources.id = source_id JOIN chunks"
        path = cluster.lexicon.sql(f"{leased} ON chunks.id = chunk_id WHERE leased_until > 0")[0]["path"]
        cluster.lexicon.remove(path)
    assert_clean(cluster, [file for file in files if str(file) != path])


@pytest.mark.parametrize(("order", "error"), [("deadly", "worker died"), ("faulty", "cannot read this")])
def test_a_bad_chunk_is_parked_while_the_rest_finish(cluster, tmp_path, order, error):
    files, bad = write_texts(tmp_path / "texts", 4), tmp_path / "bad.txt"
    bad.write_text("We want to visit the basilisk.\n")
    with cluster.order(order, "basilisk"):
        producer = cluster.produce(files[0], bad, *files[1:])
        assert producer.wait(PATIENCE) == 1
    assert f"{bad}, from line 1" in producer.output()
    cluster.await_published()
    assert contents(cluster.lexicon) == learned_afresh(files, reader="brent")
    (parked,) = cluster.lexicon.status(parked=True)
    assert (parked["path"], parked["attempts"]) == (str(bad), 3)
    assert error in parked["error"]

    retried = rows("retry", "--wait", env=os.environ | cluster.environment)
    assert retried[0]["requeued"] == 1
    assert_clean(cluster, [*files, bad])


def test_one_of_each_fault_in_a_seeded_order(cluster, tmp_path):
    loads = (write_texts(tmp_path / str(number), 3) for number in count())
    chaos = Chaos(cluster, loads, seed=1, options=("--chunk-bytes", 100))
    with cluster.order("slow", "30"):
        chaos.run(len(chaos.faults))
    for beat in chaos.beats:
        beat.destroy()
    assert_clean(cluster, chaos.kept)
