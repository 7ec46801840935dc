"""Two versions of a reader are never pooled."""

from dataclasses import replace

import pytest

from lexdb import UsageError
from lexdb.ingest import counting
from lexdb.readers import registry
from lexdb.readers.reading import COUNT
from lexdb.store import backlog
from lexdb.store.dialects import Lock
from tests.commands import EXAMPLES
from tests.contents import contents, learned_afresh

FERRY, HARBOUR = sorted((EXAMPLES / "corpus").iterdir())


class OlderReader:
    """Gives other counts than today's reader does."""

    version = "older"

    def __init__(self, reader):
        self.reader = reader

    def read(self, text):
        reading = self.reader.read(text)
        uses = reading.uses[::2].copy()
        uses[:, COUNT] = 2
        return replace(reading, uses=uses)


@pytest.fixture
def upgraded(lexicon, monkeypatch):
    """A database that an older reader filled."""
    older = OlderReader(registry.load_reader("parser"))
    with monkeypatch.context() as patch:
        patch.setattr(registry, "_load", lambda *_: older)
        lexicon.learn(FERRY, chunk_bytes=1000)
    return lexicon


def test_new_text_waits_for_a_recount(upgraded):
    before = contents(upgraded)
    assert any("lexdb recount" in note for note in upgraded.learn(HARBOUR).notes)
    assert contents(upgraded) == before
    upgraded.recount()
    assert contents(upgraded) == learned_afresh(FERRY, HARBOUR)
    assert len(upgraded.sql("SELECT DISTINCT version FROM increments")) == 1


def test_the_old_counts_answer_until_the_last_chunk_is_read(upgraded):
    before, version = contents(upgraded), registry.load_reader("parser").version
    with upgraded.database.write(Lock.COUNTS, Lock.CHUNKS) as connection:
        backlog.start_recount(connection, version)
        jobs = backlog.jobs(connection, [chunk for chunk, *_ in backlog.waiting(connection)][1:])
        backlog.commit(connection, version, [counting.read_job("parser", job) for job in jobs])
    upgraded.decide()
    assert contents(upgraded) == before
    assert upgraded.recount()[0]["chunks"] == 1
    assert contents(upgraded) == learned_afresh(FERRY)


def test_removal_subtracts_what_the_older_reader_added(upgraded):
    upgraded.remove(FERRY)
    assert not any(contents(upgraded).values())
    upgraded.learn(HARBOUR)
    assert contents(upgraded) == learned_afresh(HARBOUR)


def test_a_database_has_one_reader(lexicon):
    lexicon.learn(FERRY, reader="brent")
    with pytest.raises(UsageError, match="read by 'brent'"):
        lexicon.learn(HARBOUR, reader="parser")
    assert lexicon.learn(HARBOUR)[0]["reader"] == "brent"


def test_the_text_of_a_snapshot_that_was_left_out_can_be_learned(upgraded, tmp_path):
    upgraded.save_snapshot(tmp_path / "counts")
    upgraded.remove(FERRY)
    upgraded.load_snapshot(tmp_path / "counts")
    assert any("left out" in note for note in upgraded.recount().notes)
    upgraded.learn(FERRY)
    assert contents(upgraded) == learned_afresh(FERRY)
