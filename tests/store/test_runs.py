"""Runs, and the questions asked of them."""

import pytest

from lexdb import Lexicon, UsageError
from tests.commands import EXAMPLES
from tests.contents import contents, learned_afresh, tuples

FERRY, HARBOUR = sorted((EXAMPLES / "corpus").iterdir())


@pytest.fixture
def two(lexicon):
    lexicon.learn(FERRY, corpus="story")
    lexicon.learn(HARBOUR, corpus="notes")
    return lexicon


def test_the_export_is_the_lexicon_view(two):
    assert two.export() == two.sql("SELECT * FROM lexicon ORDER BY verb, count DESC, frame")
    assert two.export(markers=True) == two.sql("SELECT * FROM lexicon_markers ORDER BY 1, 2, count DESC, 3")
    assert "rely (" in two.dictionary()


def test_the_chosen_test_and_pool_are_kept(two, tmp_path):
    two.decide("frequency", cutoff=0.4, corpora="story")
    (tmp_path / "more.txt").write_text("She wanted to go.")
    two.learn(tmp_path / "more.txt", corpus="story")
    assert [(run["test"], run["corpora"]) for run in two.decide()] == [("frequency", "story")]
    assert min(row["share"] for row in two.export()) >= 0.4
    assert [(run["test"], run["corpora"]) for run in two.decide(defaults=True)] == [
        ("profile", "notes, story")
    ]


def test_bad_settings_change_nothing(two):
    for options in ({"test": "chi"}, {"alpha": 2.0}, {"corpora": ["stroy"]}):
        with pytest.raises(UsageError):
            two.decide(**options)
    assert two.decide(only_if_changed=True)[0]["run"] == 2


def test_a_past_run_is_rebuilt_from_its_changes(two):
    accepted = {}
    for cutoff in (0.1, 0.6, 0.3):
        run = two.decide("frequency", cutoff=cutoff)[0]["run"]
        accepted[run] = tuples(two, "SELECT verb, frame FROM lexicon")
    for run, expected in accepted.items():
        assert sorted((row["verb"], row["frame"]) for row in two.export(run=run)) == expected


def test_asking_about_one_corpus_publishes_nothing(two):
    before = contents(two)
    alone = learned_afresh(HARBOUR)["lexicon"]
    assert sorted(tuple(row.values())[:4] for row in two.export(corpora="notes")) == alone
    shown = sorted(tuple(row.values())[:4] for row in two.show("Told", corpora=["notes"]))
    assert shown == [row for row in alone if row[0] == "tell"]
    assert contents(two) == before


def test_a_verb_is_found_from_any_form(two):
    for word in ("Told", "TELLS", "telling", " to tell"):
        assert {row["verb"] for row in two.show(word)} == {"tell"}
    with pytest.raises(UsageError, match="did you mean promise"):
        two.show("promiss")


def test_an_example_points_at_its_verb_and_line(two):
    examples = two.sql("SELECT * FROM examples WHERE verb = 'tell'")
    assert examples
    for row in examples:
        form = row["sentence"][row["verb_start"] : row["verb_end"]]
        assert form.lower() in ("tell", "told")
        with open(row["path"]) as file:
            assert form in file.readlines()[row["line"] - 1]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM entries",
        "SELECT 1; DELETE FROM entries",
        "COMMIT; DELETE FROM entries",
        "WITH gone AS (DELETE FROM entries RETURNING verb) SELECT * FROM gone",
        "SELECT * INTO other FROM entries",
        "DROP VIEW lexicon",
        "PRAGMA user_version = 7",
        "ATTACH ':memory:' AS other",
        "VACUUM",
    ],
)
def test_sql_cannot_write(lexicon, statement):
    with lexicon.database.write() as connection:
        connection.exec_driver_sql(
            "INSERT INTO entries VALUES ('rely', 'pp', 9, 10, 0.1, 0.1, 0.9, 'accepted')"
        )
    with pytest.raises(UsageError):
        lexicon.sql(statement)
    assert lexicon.sql("SELECT verb, 'a%b :c' AS x FROM lexicon WHERE verb LIKE 'r%';") == [
        {"verb": "rely", "x": "a%b :c"}
    ]


@pytest.mark.parametrize("location", [":memory:", "sqlite://"])
def test_a_database_may_be_temporary(location):
    with Lexicon(location) as lexicon:
        lexicon.learn(FERRY, jobs=2)
        assert contents(lexicon) == learned_afresh(FERRY)
