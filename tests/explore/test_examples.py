import pytest

from lexdb import Lexicon, UsageError
from tests.commands import EXAMPLES, refusal, rows, run
from tests.contents import count


def test_every_count_has_its_sentences(filled, texts):
    found = filled.examples("Gave", "np_pp", "to", limit=None)
    assert len(found) == count(filled, "give", "np_pp", "home") == 15
    lines = texts["home"].read_text().splitlines()
    for row in found:
        assert row["sentence"][row["verb_start"] : row["verb_end"]] == "gave"
        assert row["path"] == str(texts["home"])
        assert lines[row["line"] - 1].startswith("1\tShe")
    assert len({row["line"] for row in found}) == 15


def test_voice_corpus_and_limit(filled):
    assert [row["voice"] for row in filled.examples("give", voice="passive")] == ["passive"] * 5
    assert len(filled.examples("show", "that", corpora="lab", limit=0)) == 30
    assert filled.examples("show", limit=3).notes == ["The clearest 3 of 80 uses."]
    assert filled.examples("give", "wh").notes == ["No such use of give was seen."]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["drnk"], {}, "did you mean drink"),
        (["give", "np_p"], {}, "did you mean np_pp"),
        (["give", "np", "to"], {}, "np has no marker"),
        (["give", "np_pp:to", "for"], {}, "one marker, not for and to"),
        (["give"], {"corpora": "lab"}, "give is not used in lab"),
        (["give"], {"corpora": "garden"}, "there are: home, lab"),
        (["give"], {"voice": "middle"}, "choose from active, passive"),
        (["give"], {"limit": -1}, "limit"),
    ],
)
def test_refusals(filled, arguments, options, message):
    with pytest.raises(UsageError, match=message):
        filled.examples(*arguments, **options)


@pytest.mark.parametrize("reader", ["parser", "brent"])
def test_chunking_changes_nothing(tmp_path, reader):
    answers, more = [], tmp_path / "more.txt"
    more.write_text("I am telling you. We tell them to go. They tell him to zorble. So tell us.\n")
    for size in (200, None):
        with Lexicon(tmp_path / f"{size}.db") as lexicon:
            lexicon.learn(EXAMPLES / "corpus", more, reader=reader, chunk_bytes=size, jobs=1)
            everything = lexicon.examples("tell", limit=None)
            assert (
                len(everything)
                == lexicon.sql("SELECT SUM(count) AS n FROM counts WHERE verb = 'tell'")[0]["n"]
            )
            assert lexicon.examples("tell", limit=2) == everything[:2]
            answers.append(everything)
    assert answers[0] == answers[1]


def test_the_clearest_comes_first_and_text_stays_text(tmp_path):
    text = tmp_path / "notes.txt"
    long = "=SUM(1) When the ship (No. 4) came in at 5, after 12 days \x1b[31mat sea, we greeted them; twice."
    text.write_text(f"{long}\n\nThe mayor greeted them at\nthe door.\n")
    db = "--db", tmp_path / "a.db"
    run("learn", text, *db)
    first, second = rows("examples", "greet", *db)
    assert (first["sentence"], first["line"], second["line"]) == ("The mayor greeted them at the door.", 3, 1)
    sheet = run("examples", "greet", "--format", "csv", *db).stdout
    assert "'=SUM" in sheet
    assert "\x1b" not in sheet


def test_the_command(db):
    found = rows("examples", "rely", "pp", "on", "-n", 2, *db)
    assert found == rows("examples", "rely", "--frame", "pp", "--marker", "on", "-n", 2, *db)
    assert len(found) == 2
    assert "at most one frame" in refusal("examples", "rely", "pp", "--frame", "np", *db)


def test_an_empty_database_says_what_to_do(lexicon):
    with pytest.raises(UsageError, match="lexdb learn"):
        lexicon.examples("give")


def test_a_frame_may_bring_its_marker(filled):
    table = filled.examples("give", "np_pp:To", limit=0)
    assert (len(table), table) == (15, filled.examples("give", "np_pp", "to", limit=0))
