"""The queue's rules, with a list for a broker."""

import time

import pytest

from lexdb import StoreError
from lexdb.ingest import storing
from lexdb.service import queueing, working
from lexdb.store import backlog, leases
from tests.service.texts import write_texts


class Messages(list):
    length = list.__len__
    send = list.extend


def store(lexicon, tmp_path, chunk_bytes):
    paths = map(str, write_texts(tmp_path / "texts", 1))
    storing.store(lexicon.database, paths, storing.Request(reader="brent", chunk_bytes=chunk_bytes))
    return [row["id"] for row in lexicon.sql("SELECT id FROM chunks ORDER BY id")]


def call(lexicon, function, *arguments):
    with lexicon.database.write() as connection:
        return function(connection, *arguments)


def test_small_chunks_share_messages_and_are_sent_once(lexicon, tmp_path):
    ids, queue = store(lexicon, tmp_path, 1), Messages()
    queueing.dispatch(lexicon.database, queue)
    queueing.dispatch(lexicon.database, queue)
    assert len(queue) > 1
    assert queue == [ids[start : start + 500] for start in range(0, len(ids), 500)]


def test_the_queue_is_bounded_and_is_topped_up(lexicon, tmp_path, monkeypatch):
    monkeypatch.setattr(leases, "LONG_BATCH_BYTES", 1)
    ids, queue = store(lexicon, tmp_path, 1), Messages()
    queueing.dispatch(lexicon.database, queue)
    assert queue == [[number] for number in ids[:400]]
    del queue[:300]
    queueing.dispatch(lexicon.database, queue)
    assert queue == [[number] for number in ids[300:700]]


def test_batches_are_long_while_much_waits_and_short_at_the_end(lexicon, tmp_path, monkeypatch):
    monkeypatch.setattr(leases, "BATCH_BYTES", 1)
    ids = store(lexicon, tmp_path, 1)
    batches = call(lexicon, leases.to_send, len(ids), 60)
    assert [number for batch in batches for number in batch] == ids
    assert len(batches[0]) > 5
    assert [len(batch) for batch in batches[-5:]] == [1] * 5


def test_a_lease_keeps_others_off_until_it_runs_out(lexicon, tmp_path):
    ids = store(lexicon, tmp_path, 5000)
    assert call(lexicon, leases.take, ids, 60) == ids
    assert call(lexicon, leases.take, ids, 60) == []
    assert call(lexicon, leases.to_send, 10, 0) == []
    call(lexicon, leases.renew, ids, -1)
    assert call(lexicon, leases.to_send, 10, 60) == [ids]


def test_batches_shrink_with_each_failure_and_then_park(lexicon, tmp_path):
    ids = store(lexicon, tmp_path, 600)
    assert 20 < len(ids) <= 40
    for expected in ([ids], [ids[:20], ids[20:]], [[number] for number in ids]):
        assert call(lexicon, leases.park_exhausted) == []
        assert call(lexicon, leases.to_send, 100, 60) == expected
        assert [call(lexicon, leases.take, batch, -1) for batch in expected] == expected
        assert call(lexicon, leases.take, ids, -1) == []  # the first message, delivered again
    assert call(lexicon, leases.to_send, 100, 60) == []
    assert len(call(lexicon, leases.park_exhausted)) == len(ids)


def test_a_slow_reading_keeps_its_lease(lexicon, tmp_path, monkeypatch):
    ids, read_jobs, taken = store(lexicon, tmp_path, 1 << 20), working.read_jobs, []

    def slowly(*arguments):
        time.sleep(2)
        taken.extend(call(lexicon, leases.take, ids, 60))
        return read_jobs(*arguments)

    monkeypatch.setenv("LEXDB_LEASE", "1.5")
    monkeypatch.setattr(working, "read_jobs", slowly)
    assert working.count_chunks(lexicon.database, ids) == 1
    assert taken == []


def test_a_failure_of_the_database_costs_a_chunk_no_attempt(lexicon, tmp_path, monkeypatch):
    def full(*_):
        raise StoreError("no space left")

    ids = store(lexicon, tmp_path, 1 << 20)
    monkeypatch.setattr(backlog, "commit", full)
    with pytest.raises(StoreError):
        working.count_chunks(lexicon.database, ids)
    assert lexicon.sql("SELECT attempts, leased_until FROM chunks") == [{"attempts": 0, "leased_until": None}]
