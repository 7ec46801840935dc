import pytest

from lexdb import InputError, Lexicon, UsageError
from tests.commands import refusal, rows, run
from tests.explore.conftest import fill
from tests.explore.trees import clause, written

DICTIONARY = "verb,frame\nshow,np_np\nshow,np\nsleep,intrans\ndiscuss,np\ndiscuss,that\nyawn,intrans\n"


@pytest.fixture
def reviewed(own, tmp_path):
    (tmp_path / "small.csv").write_text(DICTIONARY)
    own.gold.add("small", tmp_path / "small.csv")
    return own


def keys(table):
    return [(row["verb"], row["frame"]) for row in table]


def test_both_directions_with_evidence(reviewed):
    table = reviewed.review()
    assert keys(table) == [("show", "that"), ("discuss", "that"), ("show", "np")]
    assert [row["only_in"] for row in table] == ["corpus", "dictionary", "dictionary"]
    assert (table[0]["count"], table[1]["count"], table[1]["verb_count"]) == (40, 0, 400)
    assert "showed that" in table[0]["example"]
    assert reviewed.review(only_in="corpus") == table[:1]
    assert ("give", "np_np") in keys(reviewed.review(new_verbs=True))
    assert keys(reviewed.review(corpora="lab", min_tokens=1)) == [("show", "that"), ("show", "np")]


def test_verdicts_outlive_runs_and_apply_only_on_request(reviewed, tmp_path):
    reviewed.reject("Showed", "that", "a misreading")
    reviewed.accept("yawn", "intrans")
    reviewed.learn(written(tmp_path / "more.conllu", clause("show", that=True) * 50), jobs=1)
    reviewed.recount(jobs=1)
    assert keys(reviewed.verdicts()) == [("show", "that"), ("yawn", "intrans")]
    assert ("show", "that") not in keys(reviewed.review())
    assert reviewed.review(everything=True)[0]["note"] == "a misreading"
    assert (reviewed.evaluate()[-1]["fp"], reviewed.evaluate(verdicts=True)[-1]["fp"]) == (1, 0)
    assert (len(reviewed.verbs("that")), len(reviewed.verbs("that", verdicts=True))) == (1, 0)

    reviewed.accept("show", "that")
    assert reviewed.verdicts()[0]["verdict"] == "accept"
    reviewed.forget("show", "that")
    with pytest.raises(UsageError, match="no verdict"):
        reviewed.forget("show", "that")
    with pytest.raises(UsageError, match="did you mean show"):
        reviewed.accept("shwo", "that")


@pytest.mark.parametrize(
    ("last", "message"),
    [("show;np;maybe", "unknown verdict"), ("show;nq;accept", "unknown frame"), ("show;that;reject", "both")],
)
def test_a_bad_sheet_records_nothing(reviewed, tmp_path, last, message):
    (tmp_path / "sheet.csv").write_text(f"Verb;Frame;Verdict\nshow;that;accept\n{last}\n")
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        reviewed.import_verdicts(tmp_path / "sheet.csv")
    assert reviewed.verdicts() == []


def test_the_round_trip_through_a_spreadsheet(texts, tmp_path):
    db, sheet = ("--db", tmp_path / "a.db"), tmp_path / "sheet.csv"
    sheet.write_text(DICTIONARY)
    with Lexicon(db[1]) as lexicon:
        fill(lexicon, texts).gold.add("small", sheet)
    header, first, *others = run("review", "--format", "csv", *db).stdout.splitlines()
    edited = [header, first.removesuffix(",,") + ',Accept ,"\'=see café, p. 2"', *others]
    sheet.write_bytes("\r\n".join(edited).encode("utf-8-sig"))
    run("review", "import", sheet, *db)
    run("review", "reject", "discuss", "that", *db)
    assert [(row["verdict"], row["note"]) for row in rows("review", "verdicts", *db)] == [
        ("reject", None),
        ("accept", "=see café, p. 2"),
    ]
    assert "after `verdicts`" in refusal("review", *db, "verdicts")


@pytest.mark.parametrize("frames", ["np that", "NP, that,", ["np,that"]])
def test_frames_are_parted_by_commas_or_spaces(reviewed, frames):
    assert [row["frame"] for row in reviewed.evaluate(frames=frames, by="Frame")] == ["np", "that", "all"]
    assert keys(reviewed.review(frames=frames)) == [("show", "that"), ("discuss", "that"), ("show", "np")]


def test_a_slip_in_a_list_of_verbs_is_named(reviewed):
    for ask in (reviewed.evaluate, reviewed.review):
        assert "Not in small, and so with no right frames: shows" in ask(verbs=["sleep", "shows"]).notes
        with pytest.raises(UsageError, match="list of verbs is empty"):
            ask(verbs=[])


def test_a_review_of_no_verbs_says_why(reviewed):
    assert "lower --min-tokens" in reviewed.review(min_tokens=1000).notes[1]


def test_options_are_not_ignored(db):
    assert "after `verdicts`" in refusal("review", "--format", "csv", "verdicts", *db)
    assert "--all" in refusal("export", "--all", "--format", "dictionary", *db)
    assert "--treebank" in refusal("evaluate", "--by", "verb", "--treebank", "trees", *db)


def test_an_infinitive_is_found_in_one_corpus_too(filled):
    assert keys(filled.show("to sleep", corpora="lab")) == [("sleep", "intrans")]
