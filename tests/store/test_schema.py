"""The schema comes from the revisions, and a database that is not ours is left alone."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from lexdb import Lexicon, StoreError
from lexdb.store import dialects, schema, tables
from lexdb.store.database import database_url
from tests.commands import ROOT, run
from tests.contents import contents


def execute(url, *statements, revision=None):
    """Work on a database without lexdb's opening it, and return the names of its relations."""
    engine = dialects.make_engine(database_url(url))
    with engine.begin() as connection:
        dialects.begin(connection, write=True)
        if revision:
            schema.upgrade(connection, url, revision)
        for statement in statements:
            connection.exec_driver_sql(statement)
        names = dialects.relation_names(connection)
    engine.dispose()
    return names


def test_the_tables_agree_with_the_revisions(lexicon):
    assert ScriptDirectory(ROOT / "migrations").get_current_head() == schema.HEAD
    with lexicon.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_an_older_database_is_upgraded_with_its_rows(url):
    entry = "INSERT INTO entries VALUES ('rely', 'pp', 9, 10, 0.1, 0.001, 0.9, 'accepted')"
    assert "verdicts" not in execute(url, entry, revision="lexdb_0001")
    with Lexicon(url) as lexicon:
        assert lexicon.sql("SELECT verb, count FROM reviewed_lexicon") == [{"verb": "rely", "count": 9}]


def test_older_counts_are_converted_and_go_on_counting(url, tmp_path):
    execute(
        url,
        "INSERT INTO corpora VALUES (1, 'main', false)",
        "INSERT INTO part_corpora VALUES (2, 1)",
        "UPDATE state SET last_id = 2",
        "INSERT INTO cue_counts VALUES ('give', 'np_pp', 'to', 1, 8, 2, 3), ('give', 'np', '', 0, 0, 2, 4)",
        """INSERT INTO filler_lists VALUES ('give', 2, '{"1":{"zeal":2,"book":1},"3to":{"dog":3}}')""",
        """INSERT INTO attachment_lists VALUES ('give', 2, '{"0":{"":7},"2":{"to":3}}')""",
        revision="lexdb_0002",
    )
    (tmp_path / "more.txt").write_text("She gave a book.")
    with Lexicon(url) as lexicon:
        lexicon.ingest(tmp_path / "more.txt")
        held = contents(lexicon)
    assert [row[2:] for row in held["observations"]] == [
        ("np", "", "active", 5),
        ("np_pp", "to", "passive", 3),
    ]
    assert [row[2:] for row in held["fillers"][:3]] == [
        ("object", "", "book", 2),
        ("object", "", "zeal", 2),
        ("oblique", "to", "dog", 3),
    ]
    assert {(("0", "give", ""), 8), (("2", "give", "to"), 3)} < set(held["attachments"])


def test_a_failed_upgrade_changes_nothing(url):
    before = execute(url, "CREATE TABLE verdicts (mine INTEGER)", revision="lexdb_0001")
    with pytest.raises(StoreError, match="verdicts"):
        Lexicon(url)
    assert execute(url) == before


@pytest.mark.parametrize(
    ("revision", "statement", "message"),
    [
        (None, "CREATE TABLE customers (name TEXT)", "not lexdb's"),
        ("lexdb_0001", "UPDATE alembic_version SET version_num = '4f2a9c'", "not lexdb's"),
        ("lexdb_0001", "UPDATE alembic_version SET version_num = 'lexdb_9999'", "newer lexdb"),
    ],
)
def test_a_foreign_or_newer_database_is_refused_untouched(url, revision, statement, message):
    before = execute(url, statement, revision=revision)
    with pytest.raises(StoreError, match=message):
        Lexicon(url)
    assert execute(url) == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    path = tmp_path / "novel.txt"
    path.write_text("It was a dark night. " * 50)
    with pytest.raises(StoreError, match=r"novel\.txt.*not a database"):
        Lexicon(path)
    assert path.read_text() == "It was a dark night. " * 50


def test_commands_may_race_to_create_a_database(url):
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda _: run("sql", "SELECT edition FROM state", "--db", url).stdout, range(3))
        assert [answer.split() for answer in answers] == [["edition", "0"]] * 3


def test_alembic_upgrades_from_the_checkout(url):
    command = [sys.executable, "-m", "alembic", "upgrade", "head"]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"LEXDB_URL": url}, check=True)
    assert {"lexicon", "lexicon_markers", "counts", "lexicon_changes", "scores"} <= execute(url)
