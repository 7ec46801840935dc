"""What the library gives the pages, on both databases."""

import pytest
from scipy.stats import binomtest
from sqlalchemy import event

from lexdb import UsageError
from lexdb.api.explaining import why
from lexdb.decide.settings import LEAST_CONFIDENCE
from lexdb.frames import FRAMES
from lexdb.intervals import wilson
from lexdb.store import entry as entry_store
from lexdb.store.dialects import insert_many, is_sqlite
from lexdb.store.tables import marker_entries, runs, verbs
from tests.commands import EXAMPLES


@pytest.fixture
def learned(lexicon):
    lexicon.learn(EXAMPLES / "corpus", jobs=1)
    return lexicon


def by_frame(entry):
    return {row["frame"]: row for row in entry["frames"]}


def add_rows(lexicon, table, rows):
    with lexicon.database.write() as connection:
        insert_many(connection, table, rows)


@pytest.mark.parametrize(("count", "total"), [(0, 7), (1, 1), (3, 10), (480, 100_000)])
def test_intervals_match_scipy(count, total):
    assert wilson(count, total) == pytest.approx(binomtest(count, total).proportion_ci(method="wilson"))


def test_an_entry_agrees_with_show(learned):
    entry = learned.entry(" TOLD ")
    assert entry["verb"] == "tell"
    assert sorted(by_frame(entry)) == sorted(FRAMES)
    assert sum(row["count"] for row in entry["frames"]) == entry["count"]
    figures = "frame", "count", "share", "p_value", "confidence", "status"
    seen = [row for row in entry["frames"] if row["count"]]
    assert {tuple(row[name] for name in figures) for row in seen} == {
        tuple(row[name] for name in figures) for row in learned.show("tell", everything=True)
    }
    for row in seen:
        example = row["example"]
        assert row["low"] < row["share"] < row["high"]
        assert example["sentence"][example["verb_start"] : example["verb_end"]].lower()[:3] in ("tel", "tol")
        assert example["path"].startswith(str(EXAMPLES))


def test_accepted_markers_are_all_given_and_the_rest_are_cut(learned):
    strays = [("rely", "np_pp", f"stray{n:02}", 1, 99, 0.1, 0.5, 0.1, "unsure") for n in range(20)]
    add_rows(learned, marker_entries, [*strays, ("rely", "np_pp", "with", 1, 99, 0.1, 0.0, 0.9, "accepted")])
    frames = by_frame(learned.entry("rely"))
    assert [row["marker"] for row in frames["np_pp"]["markers"]] == ["with", *(row[2] for row in strays[:5])]
    assert frames["pp"]["markers"][0]["marker"] == "on"
    assert " on " in frames["pp"]["example"]["sentence"]


def test_dictionaries_and_verdicts_stand_beside_the_test(learned, tmp_path):
    rows = [
        "verb,frame,optional",
        "tell,np_that,false",
        "tell,ing,false",
        "tell,np,true",
        "want,np_inf,false",
    ]
    (tmp_path / "gold.csv").write_text("\n".join(rows))
    learned.gold.add("gold", tmp_path / "gold.csv")
    learned.decide(cutoff=0.01)
    learned.reject("tell", "np_that", "a note")
    entry = learned.entry("tell")
    frames, (agreement,) = by_frame(entry), entry["dictionaries"]
    assert (agreement["both"], agreement["dictionary_only"]) == (["np_that"], ["ing"])
    wrong = learned.evaluate(verbs=["tell"], by="wrong")
    assert sorted(agreement["lexicon_only"]) == [row["frame"] for row in wrong]
    assert "np_inf" in agreement["lexicon_only"]
    assert frames["np"]["dictionaries"] == {"gold": "optional"}
    assert [frames["np_that"][key] for key in ("status", "verdict", "note")] == [
        "accepted",
        "reject",
        "a note",
    ]
    assert learned.entry("rely")["dictionaries"][0]["has_verb"] is False


def test_unseen_is_not_ungrammatical_until_the_verb_is_common(learned):
    add_rows(learned, verbs, [("zoom", 100_000), ("zip", 3)])
    assert {row["status"] for row in learned.entry("zip")["frames"]} == {"unsure"}
    assert by_frame(learned.entry("zoom"))["np_that"]["status"] == "rejected"


def test_a_rare_verb_spelt_like_a_form_of_another_can_be_reached(learned):
    add_rows(learned, verbs, [("bear", 500), ("bore", 5)])
    usual, rare = learned.entry("bore"), learned.entry("bore", exact=True)
    assert (usual["verb"], usual["see_also"], usual["usually"]) == ("bear", ["bore"], None)
    assert (rare["verb"], rare["count"], rare["usually"]) == ("bore", 5, "bear")


def test_every_entry_takes_the_same_queries_in_one_transaction(learned):
    add_rows(learned, verbs, [("zoom", 100_000)])
    learned.gold.add("example", EXAMPLES / "dictionary.tsv")
    events = []
    event.listen(learned.database.engine, "before_cursor_execute", lambda *_: events.append("query"))
    event.listen(learned.database.engine, "checkout", lambda *_: events.append("transaction"))
    for verb in ("tell", "told", "rely", "zoom"):
        events.clear()
        learned.entry(verb)
        assert events == ["transaction", *["query"] * 8]


def test_a_run_published_midway_does_not_show(learned, monkeypatch):
    if is_sqlite(learned.database.engine):
        pytest.skip("on SQLite the writer waits for the reader")
    before, holdings = learned.entry("tell"), entry_store.holdings
    with monkeypatch.context() as patch:
        patch.setattr(entry_store, "holdings", lambda *given: learned.decide(cutoff=0.9) and holdings(*given))
        assert learned.entry("tell") == before
    assert learned.entry("tell")["frames"] != before["frames"]


def test_a_frame_lists_its_verbs_in_pages(learned):
    wanted = learned.sql("SELECT verb FROM lexicon WHERE frame = 'np' ORDER BY count DESC, verb")
    pages = [learned.frame("NP", limit=3, offset=offset) for offset in range(0, len(wanted), 3)]
    assert [row["verb"] for page in pages for row in page["verbs"]] == [row["verb"] for row in wanted]
    assert pages[0]["total"] == len(wanted) > 3
    assert {row["frame"]: row["verbs"] for row in learned.overview()["frames"]}["np"] == len(wanted)
    assert "rely" in [row["verb"] for row in learned.frame("pp", "On", order="typicality")["verbs"]]
    with pytest.raises(UsageError, match="unknown order"):
        learned.frame("np", order="size")


def test_search(learned):
    named = {
        "Persuaded": ("persuade", None),
        "to tell": ("tell", None),
        "relies on": ("rely", None),
        "NP-that": (None, "np_that"),
        "np np": (None, "np_np"),
        "%": (None, None),
        "": (None, None),
    }
    assert {text: tuple(map(learned.search(text).get, ("verb", "frame"))) for text in named} == named
    assert "persuade" in learned.search("persaude")["verbs"]
    assert "persuade" in learned.search("pe")["verbs"]
    assert learned.search("np_taht")["frames"][0] == "np_that"
    assert learned.search("%")["verbs"] == []


def test_trends_keep_scopes_apart_and_thin_a_long_history(learned):
    learned.gold.add("example", EXAMPLES / "dictionary.tsv")
    pooled = learned.evaluate(min_tokens=1)[-1]
    learned.evaluate(min_tokens=1, verdicts=True)
    with learned.database.write() as connection:
        first = connection.execute(runs.select()).one()._asdict()
        connection.execute(runs.insert(), [first | {"id": number} for number in range(2, 1001)])
    trends = learned.trends()
    assert [series["verdicts"] for series in trends["scores"]] == [False, True]
    assert trends["scores"][0]["points"] == [
        {"run": 1} | {name: pytest.approx(pooled[name]) for name in ("precision", "recall", "f")}
    ]
    numbers = [row["run"] for row in trends["runs"]]
    assert (numbers[0], numbers[-1]) == (1, 1000)
    assert 100 < len(numbers) <= 201


@pytest.mark.parametrize(
    ("settings", "status", "reason"),
    [
        ({"test": "frequency", "cutoff": 0.03}, "accepted", "Its share of 5.0% reaches the cutoff of 3%."),
        ({"test": "frequency", "cutoff": 0.1}, "rejected", "is under the cutoff of 10%. So few in so many"),
        (
            {"test": "binomial", "alpha": 0.02},
            "accepted",
            "about 4 (p = 0.0075). By the binomial test, that is sig",
        ),
        (
            {"test": "llr", "fdr": 0.01},
            "unsure",
            "not significant at a false discovery rate of 0.01. There is too",
        ),
        (
            {"test": "profile", "favour": "recall"},
            "accepted",
            f"80%, and {LEAST_CONFIDENCE['recall']:.0%} is",
        ),
        (
            {"test": "profile", "favour": "recall", "fdr": 0.1},
            "unsure",
            "80%, which is not enough at a false",
        ),
    ],
)
def test_reasons_follow_the_test(settings, status, reason):
    found = {"count": 10, "error_rate": 0.02, "p_value": 0.0075, "confidence": 0.8, "status": status}
    assert why(found, 200, settings).startswith("Seen in 10 of 200 uses. ")
    assert reason in why(found, 200, settings)
