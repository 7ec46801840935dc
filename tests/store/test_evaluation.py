"""Scores against values worked out by hand, and against an independent scorer."""

import subprocess
import sys

import pytest

from lexdb import Lexicon, UsageError
from lexdb.frames import FRAMES
from lexdb.store.dialects import insert_many
from lexdb.store.tables import entries, verbs, verdicts
from tests.commands import EXAMPLES, run
from tests.contents import tuples


def prepare(lexicon, tmp_path, learned, listed):
    """Publish exactly the `learned` entries, and store a dictionary of the `listed` rows."""
    lexicon.learn(EXAMPLES / "corpus/harbour.txt")
    with lexicon.database.write() as connection:
        for table in (entries, verbs):
            connection.execute(table.delete())
        insert_many(
            connection, entries, ((*row.split(), 9, 60, 0.1, 0.1, 0.9, "accepted") for row in learned)
        )
        insert_many(connection, verbs, {(row.split()[0], 60) for row in learned})
    (tmp_path / "gold.tsv").write_text("\n".join(["verb frame optional", *listed]).replace(" ", "\t"))
    lexicon.gold.add("gold", tmp_path / "gold.tsv")
    return lexicon


@pytest.fixture
def small(lexicon, tmp_path):
    learned = ["eat np", "eat that", "eat pp", "eat quote", "hope that", "zap np"]
    listed = [
        "eat np false",
        "eat intrans false",
        "eat pp true",
        "hope that false",
        "hope pp false",
        "rely pp false",
    ]
    return prepare(lexicon, tmp_path, learned, listed)


def outcomes(row):
    return row["tp"], row["fp"], row["fn"], row["tn"]


def test_mannings_ten_verbs(lexicon, tmp_path):
    """12 right and 3 wrong, of 29 in the dictionary."""
    names = [f"verb{letter}" for letter in "abcdefghij"]
    cells = [f"{verb} {frame}" for frame in FRAMES[:4] for verb in names]
    prepare(
        lexicon, tmp_path, cells[:12] + cells[29:30] + cells[30:32], [f"{cell} false" for cell in cells[:29]]
    )
    pooled = lexicon.evaluate("gold", names, FRAMES[:4])[-1]
    assert [round(pooled[name], 3) for name in ("precision", "recall", "f")] == [0.8, 0.414, 0.545]
    assert pooled["f_low"] < pooled["f"] < pooled["f_high"]
    by_verb = lexicon.evaluate("gold", names, FRAMES[:4], by="verb")
    assert [sum(row[name] for row in by_verb) for name in ("correct", "incorrect", "listed")] == [12, 3, 29]
    assert lexicon.evaluate("gold", names, FRAMES[:4], weight=1)[-1]["f"] == 0.8


def test_the_default_scope_is_common_verbs_and_shared_frames(small):
    table = small.evaluate()
    assert [row["frame"] for row in table] == ["intrans", "np", "pp", "that", "all"]
    assert outcomes(table[-1]) == (2, 1, 2, 2), "eat pp is optional, so it is none of the four"
    assert (table[-1]["accuracy"], table[-1]["error"]) == (4 / 7, 3 / 7)
    assert table[-1]["baseline_f"] == pytest.approx(6 / 9), "3 right, 2 wrong and 1 missed"


def test_a_listed_verb_with_nothing_learned_is_missed(small):
    assert outcomes(small.evaluate("gold", ["Rely", "zap"], "NP,pp")[-1]) == (0, 1, 1, 2)


def test_the_wrong_and_the_missed(small):
    assert [(row["verb"], row["frame"]) for row in small.evaluate(by="wrong")] == [("eat", "that")]
    assert [(row["verb"], row["frame"]) for row in small.evaluate(by="missed")] == [
        ("eat", "intrans"),
        ("hope", "pp"),
    ]


def test_scores_are_stored_with_their_run_and_verdicts_only_on_request(small):
    with small.database.write() as connection:
        insert_many(
            connection, verdicts, [("eat", "that", "reject", None, 0), ("hope", "pp", "accept", None, 0)]
        )
    for applied in (False, False, True):
        small.evaluate(verdicts=applied)
    small.evaluate(corpora="main", min_tokens=0)
    stored = tuples(small, "SELECT run, verdicts, tp, fp, fn, recall FROM scores WHERE frame = 'all'")
    assert stored == [(1, False, 2, 1, 2, 0.5), (1, True, 3, 0, 1, 0.75)]


def test_token_recall(small, tmp_path):
    eats = "( (S (NP-SBJ (PRP We)) (VP (VBP eat) {}) (. .)) )\n"
    (tmp_path / "held.mrg").write_text(eats.format("(NP (NN rice))") * 3 + eats.format(""))
    pooled = small.evaluate(treebank=tmp_path / "held.mrg")[-1]
    assert (pooled["tokens"], pooled["token_recall"]) == (4, 0.75)


def test_an_unknown_name_is_refused_with_the_known_ones(small):
    with pytest.raises(UsageError, match="there are: gold"):
        small.evaluate("oald")
    with pytest.raises(UsageError, match="did you mean np_inf"):
        small.evaluate(frames="np-inf")


def test_evaluate_agrees_with_the_independent_scorer(url, data):
    with Lexicon(url) as lexicon:
        lexicon.learn(data / "corpus/core/speeches")
        lexicon.gold.add("oald", data / "gold/oald.tsv")
        ours = {
            row["frame"]: outcomes(row)[:3]
            for row in lexicon.evaluate("oald", data / "gold/oald-common-verbs.txt")
        }
    export = run("export", "--format", "tsv", "--db", url).stdout
    report = subprocess.check_output(
        [sys.executable, data.parent / "tools/score.py", "-"], input=export, text=True
    )
    assert ours == {line[0]: tuple(map(int, line[2:7:2])) for line in map(str.split, report.splitlines())}
