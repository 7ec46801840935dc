"""Status, history, pins, backups and the analyst's role."""

import hashlib
import os
import sqlite3
import time
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import select, update

from lexdb import LexdbError, Lexicon, SkippedError, UsageError
from lexdb.ingest import storing
from lexdb.readers.brent import BrentReader
from lexdb.store import dialects, schema
from lexdb.store.database import database_url
from lexdb.store.tables import chunks, metadata
from tests.commands import EXAMPLES, refusal, rows, run
from tests.contents import contents, learned_afresh, tuples
from tests.service.texts import write_texts


@pytest.fixture
def files(tmp_path):
    return write_texts(tmp_path / "texts", 3)


def leave_waiting(lexicon, *files, **options):
    storing.store(lexicon.database, map(str, files), storing.Request(reader="brent", **options))


def backdate(lexicon, seconds, *conditions):
    with lexicon.database.write() as connection:
        connection.execute(update(chunks).where(*conditions).values(changed_at=time.time() - seconds))


def test_status_gives_the_backlog_the_rate_and_the_time_left(lexicon, files):
    lexicon.learn(files[:2], reader="brent")
    leave_waiting(lexicon, files[2])
    first, second, third = lexicon.sql("SELECT id, words FROM chunks ORDER BY id")
    for chunk, age in ((first, 200), (second, 100), (third, 250)):
        backdate(lexicon, age, chunks.c.id == chunk["id"])
    (status,) = lexicon.status()
    assert (status["waiting"], status["waiting_words"]) == (1, third["words"])
    assert (status["words"], status["last_run"]) == (first["words"] + second["words"], 1)
    assert status["words_per_second"] == pytest.approx(second["words"] / 200, rel=0.1)
    assert status["seconds_left"] == pytest.approx(200 * third["words"] / second["words"], rel=0.1)


def test_health_fails_only_when_work_waits_and_nothing_moves(lexicon, files):
    lexicon.learn(files[0], reader="brent")
    backdate(lexicon, 1000)
    assert lexicon.status()[0]["healthy"]  # idle, with nothing to do
    leave_waiting(lexicon, files[1])
    assert lexicon.status()[0]["healthy"]  # the work has only just come
    backdate(lexicon, 1000)
    assert not lexicon.status()[0]["healthy"]
    assert lexicon.status(stalled_after="1h")[0]["healthy"]
    backdate(lexicon, 0, chunks.c.status == "done")
    assert lexicon.status()[0]["healthy"]


def test_the_health_check_is_an_exit_code(tmp_path, files):
    with Lexicon(tmp_path / "lexicon.db") as lexicon:
        leave_waiting(lexicon, *files)
    assert rows("status", "--check", cwd=tmp_path)[0]["waiting"] == 3
    assert "chunks are waiting (3)" in refusal("status", "--check", "--stalled-after", "0.01", cwd=tmp_path)


def test_a_parked_chunk_is_shown_and_retried_without_a_broker(lexicon, files, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(BrentReader, "read", lambda *_: 1 / 0)
        with pytest.raises(SkippedError):
            lexicon.ingest(files[0], reader="brent")
        with pytest.raises(SkippedError, match="parked"):
            lexicon.retry()
    assert f"Parked: {files[0]}, from line 1: ZeroDivisionError" in lexicon.status().notes[0]
    assert lexicon.retry() == [{"requeued": 1, "counted": 1}]
    lexicon.decide()
    assert contents(lexicon) == learned_afresh(files[0], reader="brent")


def test_history_shows_what_each_run_changed_and_how_the_scores_moved(lexicon, files):
    lexicon.gold.add("own", EXAMPLES / "dictionary.tsv")
    lexicon.learn(files, reader="brent")
    before, old = set(tuples(lexicon, "SELECT verb, frame FROM lexicon")), lexicon.evaluate()[-1]["f"]
    lexicon.decide("frequency", cutoff=0.5)
    after, new = set(tuples(lexicon, "SELECT verb, frame FROM lexicon")), lexicon.evaluate()[-1]["f"]
    lexicon.decide()
    assert before - after

    first, second, third = lexicon.history()
    assert (first["accepted"], first["withdrawn"], first["f_change"]) == (len(before), 0, None)
    assert (second["accepted"], second["withdrawn"]) == (len(after - before), len(before - after))
    assert (second["f"], second["f_change"]) == pytest.approx((new, new - old))
    assert (third["entries"], third["gold"]) == (len(after), None)
    assert lexicon.history(limit=2) == [second, third]
    assert {
        (r["verb"], r["frame"]) for r in lexicon.history(2) if r["change"] == "withdrawn"
    } == before - after
    assert {(row["verb"], row["frame"]) for row in lexicon.export(run=1)} == before
    with pytest.raises(UsageError, match="no run has been scored against 'other'"):
        lexicon.history(gold="other")


def test_a_pinned_run_is_kept_whole(lexicon, files):
    lexicon.learn(files[0], EXAMPLES / "corpus")
    views = [{}, {"markers": True, "everything": True}, {"everything": True}]
    cited = [lexicon.export(**view) for view in views]
    assert all(cited)
    pinned = lexicon.pin("paper")
    assert pinned == [{"run": 1, "label": "paper"}]
    assert "run 1 of" in pinned.notes[0]
    lexicon.remove(files[0])
    assert lexicon.export() != cited[0]
    assert [lexicon.export(run="paper", **view) for view in views] == cited
    assert [(row["pinned"], row["label"]) for row in lexicon.history()] == [(True, "paper"), (False, None)]

    for label, cause in (("paper", "run 1 has the label"), ("7", "cannot be a number")):
        with pytest.raises(UsageError, match=cause):
            lexicon.pin(label)
    lexicon.unpin("paper")
    assert lexicon.sql("SELECT * FROM pinned_entries") == []
    with pytest.raises(UsageError, match="only the last run, 2"):
        lexicon.pin(run=1)
    with pytest.raises(UsageError, match="not pinned"):
        lexicon.unpin(2)


def every_row(lexicon):
    with lexicon.database.read() as connection:
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
        }


def test_a_backup_restores_every_row_and_the_work_goes_on(lexicon, new_url, files, tmp_path):
    lexicon.gold.add("own", EXAMPLES / "dictionary.tsv")
    lexicon.learn(EXAMPLES / "corpus")
    lexicon.evaluate(min_tokens=1)
    lexicon.pin("paper")
    storing.store(lexicon.database, [str(files[0])], storing.Request())
    lexicon.backup(backup := tmp_path / "backup.db")
    assert backup.stat().st_mode & 0o077 == 0
    with Lexicon(new_url()) as restored:
        assert restored.restore(backup)[0]["waiting"] == 1
        assert every_row(restored) == every_row(lexicon)
        restored.learn(files[1])
        assert contents(restored) == learned_afresh(EXAMPLES / "corpus", files[:2])
        with pytest.raises(UsageError, match="not empty"):
            restored.restore(backup)
    with pytest.raises(UsageError, match="never overwrites"):
        lexicon.backup(backup)


def test_an_older_backup_is_restored_and_left_as_it_was(lexicon, tmp_path):
    engine = dialects.make_engine(database_url(old := tmp_path / "old.db"))
    with engine.begin() as connection:
        schema.upgrade(connection, "old", "lexdb_0001")
        connection.exec_driver_sql("INSERT INTO verbs VALUES ('tell', 3)")
    engine.dispose()
    digest = hashlib.sha256(old.read_bytes()).digest()
    lexicon.restore(old)
    assert tuples(lexicon, "SELECT * FROM verbs") == [("tell", 3)]
    assert hashlib.sha256(old.read_bytes()).digest() == digest


def test_a_bad_backup_is_refused(tmp_path, files):
    with Lexicon(tmp_path / "a.db") as source, Lexicon(tmp_path / "b.db") as target:
        source.learn(files, reader="brent")
        source.backup(cut := tmp_path / "cut.db")
        os.truncate(cut, cut.stat().st_size // 2)
        with closing(sqlite3.connect(foreign := tmp_path / "foreign.db")) as other:
            other.execute("CREATE TABLE orders (id)")
        causes = {
            cut: "damaged",
            files[0]: "not a file that",
            tmp_path / "no": "No such",
            foreign: "not lexdb's",
        }
        for path, cause in causes.items():
            with pytest.raises(LexdbError, match=cause):
                target.restore(path)
        assert target.status()[0]["chunks"] == 0
        with pytest.raises(LexdbError, match="cannot write"):
            source.backup(tmp_path / "nowhere" / "backup.db")


def test_the_commands_move_a_lexicon_from_sqlite_to_postgresql(tmp_path, files, postgres):
    with Lexicon(tmp_path / "lexicon.db") as lexicon:
        lexicon.learn(files, reader="brent")
    url = postgres.new_database()
    run("pin", "paper", cwd=tmp_path)
    run("backup", "backup.db", cwd=tmp_path)
    run("restore", "backup.db", "--db", url, cwd=tmp_path)
    assert rows("history", "--db", url)[0]["label"] == "paper"
    run("unpin", "paper", "--db", url)


def test_an_analyst_can_read_everything_and_change_nothing(postgres, files):
    url = postgres.new_database()
    with Lexicon(url) as owner:
        owner.gold.add("own", EXAMPLES / "dictionary.tsv")
        owner.learn(files, reader="brent")
        environment = os.environ | {"LEXDB_ANALYST_PASSWORD": "it's 100% secret"}
        assert rows("analyst", "Ann-1", "--db", url, env=environment) == [{"role": "Ann-1", "new": True}]
        assert owner.analyst("Ann-1", "another") == [{"role": "Ann-1", "new": False}]
        with pytest.raises(UsageError, match="is not an analyst's"):
            owner.analyst("postgres", "another")
        with owner.database.write() as connection:
            connection.exec_driver_sql("CREATE TABLE later AS SELECT 1 AS one")

        with Lexicon(theirs := url.replace("postgres@", "Ann-1@")) as analyst:
            assert contents(analyst) == contents(owner)
            assert analyst.sql("SELECT * FROM later") == [{"one": 1}]
            assert analyst.status()[0]["healthy"]
            assert "not stored" in analyst.evaluate().notes[-1]
            with pytest.raises(LexdbError, match="read-only"):
                analyst.remove(files[0])
    with psycopg.connect(theirs, autocommit=True) as connection:
        connection.execute("SET default_transaction_read_only = off")
        for change in (
            "DELETE FROM entries",
            "TRUNCATE verbs",
            "DROP VIEW lexicon",
            "CREATE TABLE mine (a int)",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                connection.execute(change)


def test_sqlite_has_no_analyst_role(tmp_path):
    with Lexicon(tmp_path / "lexicon.db") as lexicon, pytest.raises(UsageError, match="SQLite has no roles"):
        lexicon.analyst("ann", "secret")
