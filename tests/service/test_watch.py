import gzip
import logging
import os
import threading
import time
from contextlib import contextmanager

import pytest

from lexdb import Lexicon
from lexdb.ingest import storing
from lexdb.service.folder import Folder
from tests.commands import EXAMPLES, refusal
from tests.contents import contents, learned_afresh
from tests.servers import wait_until
from tests.service.cluster import Cluster
from tests.service.texts import text, write_texts


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def local(tmp_path):
    with Lexicon(tmp_path / "lexicon.db") as lexicon:
        yield lexicon


@contextmanager
def watching(lexicon, folder, **options):
    stop = threading.Event()
    options = {"reader": "brent", "settle": 0.05, "decide_every": 0.05, "stop": stop} | options
    thread = threading.Thread(target=lexicon.watch, args=[folder], kwargs=options)
    thread.start()
    try:
        yield
        assert thread.is_alive()
    finally:
        stop.set()
        thread.join()


def await_contents(lexicon, *paths):
    expected = learned_afresh(*paths, reader="brent")
    wait_until(lambda: contents(lexicon) == expected, pause=0.2)


def test_new_and_grown_files_are_learned_and_scored(lexicon, inbox):
    lexicon.gold.add("own", EXAMPLES / "dictionary.tsv")
    (first,) = write_texts(inbox, 1)
    with watching(lexicon, inbox):
        await_contents(lexicon, first)
        before = lexicon.sql("SELECT id, size FROM chunks")
        with first.open("a") as file:
            file.write(added := text("more", 50))
        write_texts(inbox / "later", 2)
        await_contents(lexicon, inbox)
        wait_until(lambda: lexicon.history()[-1]["gold"] == "own")
    held = "chunks JOIN source_chunks ON chunks.id = chunk_id JOIN sources ON sources.id = source_id"
    kept, new = lexicon.sql(f"SELECT chunks.id, size FROM {held} WHERE path = '{first}' ORDER BY start")
    assert [kept] == before
    assert new["size"] <= len(added) + 1


def test_a_file_is_not_offered_until_it_is_still(inbox):
    folder, file = Folder(str(inbox), 0.2, (), ""), inbox / "a.txt"
    for length in range(1, 4):
        file.write_text("word " * length)
        os.utime(file, (0, 0))  # as a copy that keeps times does
        assert folder.finished() == {}
        time.sleep(0.2)
    assert list(folder.finished()) == [str(file)]
    folder.mark_taken([str(file)])
    assert folder.finished() == {}


def test_a_file_is_not_offered_while_its_writer_pauses(inbox):
    folder = Folder(str(inbox), 0, (), "")
    with (inbox / "a.txt").open("w") as file:
        print("We want", file=file, flush=True)
        assert folder.finished() == {}
        assert "a.txt is open for writing" in folder.obstacles.pop()
    assert list(folder.finished()) == [file.name]


def test_downloads_hidden_files_and_the_database_are_left_alone(inbox):
    for name in ("a.txt.part", "b.CRDOWNLOAD", ".c.txt.Xq3", "d.txt~", "lexicon.db", "lexicon.db-journal"):
        (inbox / name).write_text("We want him.")
    os.mkfifo(inbox / "pipe")
    assert Folder(str(inbox), 0, (), str(inbox / "lexicon.db")).finished() == {}


def test_a_file_that_changes_before_it_has_been_read_is_passed_over(local, inbox):
    still, moving = map(str, write_texts(inbox, 2))
    stamps = Folder(str(inbox), 0, (), "").finished()
    with open(moving, "a") as file:
        file.write("They were")
    storing.store(local.database, stamps, storing.Request(reader="brent", stamps=stamps))
    assert local.sql("SELECT path FROM files") == [{"path": still}]


def test_a_bad_file_is_reported_once_and_read_when_it_is_mended(local, inbox, caplog):
    bad, whole = inbox / "cut.txt.gz", gzip.compress(text("cut").encode())
    bad.write_bytes(whole[: len(whole) // 2])
    with watching(local, inbox):
        await_contents(local, write_texts(inbox, 1))
        await_contents(local, write_texts(inbox, 2))
        assert len([message for message in caplog.messages if bad.name in message]) == 1
        bad.write_bytes(whole)
        await_contents(local, inbox)


def test_a_restart_reads_only_what_changed_meanwhile(local, inbox, caplog):
    local.ingest(write_texts(inbox, 3), reader="brent")
    (inbox / "new.txt").write_text(text("new"))
    with caplog.at_level(logging.INFO, "lexdb"), watching(local, inbox):
        await_contents(local, inbox)
    assert [message for message in caplog.messages if message.startswith("Files")] == ["Files: 1 added"]


def test_an_edited_file_can_replace_its_old_text(local, inbox):
    (file,) = write_texts(inbox, 1)
    with watching(local, inbox, replace=True):
        await_contents(local, file)
        file.write_text(text("edited"))
        await_contents(local, file)


def test_the_folder_may_go_and_return(local, inbox, caplog):
    with watching(local, inbox):
        await_contents(local, write_texts(inbox, 1))
        inbox.rename(away := inbox.with_name("away"))
        wait_until(lambda: "is gone" in caplog.text)
        (away / "new.txt").write_text(text("new"))
        away.rename(inbox)
        await_contents(local, inbox)


def test_the_command_outlasts_the_database_and_stops_cleanly(tmp_path, inbox, postgres):
    with Cluster(tmp_path, postgres.new_database()) as cluster:
        watch = cluster.start("watch", inbox, "--reader", "brent", "--settle", "0.1", "--decide-every", "0.1")
        watch.says("Watching")
        postgres.stop()
        try:
            write_texts(inbox, 2)
            watch.says("Trying again")
        finally:
            postgres.start()
        await_contents(cluster.lexicon, inbox)
        watch.terminate()
        watch.succeeds()


def test_a_missing_folder_is_refused(tmp_path):
    assert "nowhere is not a folder" in refusal("watch", "nowhere", cwd=tmp_path)
