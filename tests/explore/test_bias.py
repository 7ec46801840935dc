import csv
import math

import pytest
from scipy.stats import binomtest, entropy

from lexdb import Lexicon, UsageError
from tests.commands import EXAMPLES, rows, run


def figures(row, bias):
    return row[f"{bias}_count"], row[f"{bias}_total"]


def test_counts_intervals_and_entropy(filled):
    give, show = filled.bias(["give", "show"])
    assert (figures(give, "transitive"), figures(give, "passive")) == ((50, 50), (5, 50))
    assert give["entropy"] == pytest.approx(entropy([30, 15, 5], base=2))
    assert (figures(show, "clause"), show["clause_bias"]) == ((40, 80), 0.5)
    interval = binomtest(5, 50).proportion_ci(method="wilson")
    assert (give["passive_low"], give["passive_high"]) == pytest.approx(tuple(interval))


def test_a_dative_has_a_person_as_recipient(filled):
    give, donate, sleep = filled.bias(["give", "donate", "sleep"])
    assert figures(give, "dative") == (30, 40)
    assert give["dative_bias"] == pytest.approx(30.15 / 41)
    assert donate["dative_low"] <= donate["dative_bias"] < 0.01
    assert (sleep["dative_bias"], sleep["dative_total"]) == (None, 0)


@pytest.mark.parametrize(
    ("passives", "particles", "transitive", "passive"),
    [
        ("exclude", "exclude", (45, 45), (5, 50)),
        ("intransitive", "exclude", (45, 50), (5, 50)),
        ("transitive", "include", (50, 60), (5, 60)),
    ],
)
def test_how_passives_and_particles_count(filled, passives, particles, transitive, passive):
    (give,) = filled.bias(["give"], passives=passives, particles=particles)
    assert (figures(give, "transitive"), figures(give, "passive")) == (transitive, passive)


def test_each_listed_word_has_a_row_in_order(filled):
    table = filled.bias(["Slept", "zorble", "show", "show"], corpora="lab")
    assert [(row["lemma"], row["count"]) for row in table] == [("sleep", 30), (None, 0), *[("show", 40)] * 2]
    assert table[1]["transitive_bias"] is None
    assert table.notes[-1] == "Never seen as verbs: zorble"
    assert math.copysign(1, table[0]["entropy"]) == 1


def test_answers_follow_the_counts(own, texts):
    assert own.bias(["show"])[0]["count"] == 80
    own.remove(corpus="lab")
    assert own.bias(["show"])[0]["count"] == 40


def test_the_command_reads_a_spreadsheet_and_gives_csv(db, tmp_path):
    items = tmp_path / "items.csv"
    items.write_bytes("item;verb\r\n1;give\r\n2;Show\r\n".encode("utf-8-sig"))
    sheet = run("bias", items, *db).stdout
    assert [row["count"] for row in csv.DictReader(sheet.splitlines())] == ["50", "80"]
    assert run("bias", "--verbs", "-", *db, input="give\nshow\n").stdout == sheet


def test_brents_cues_are_too_few(tmp_path):
    with Lexicon(tmp_path / "a.db") as lexicon:
        lexicon.learn(EXAMPLES / "corpus", reader="brent", jobs=1)
        with pytest.raises(UsageError, match="brent"):
            lexicon.bias(["tell"])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"frames": "np_np"}, ["show", "give"]),
        ({"frames": "np_np,that"}, ["show"]),
        ({"frames": ["PP:On"]}, ["rely"]),
        ({"markers": "to"}, ["give", "donate"]),
        ({"alternation": "dative"}, ["give"]),
        ({"frames": "np", "min_count": 40, "max_count": 60}, ["give", "drink"]),
        ({"bias": "dative", "min_bias": 0.5}, ["show", "give"]),
        ({"bias": "dative", "max_bias": 0.5}, ["donate"]),
        ({"frames": "np_np", "corpora": "lab"}, ["show"]),
        ({"limit": 1}, ["discuss"]),
    ],
)
def test_search_in_reverse(filled, options, expected):
    assert [row["verb"] for row in filled.verbs(**options)] == expected


@pytest.mark.parametrize(
    "options",
    [
        {"frames": "npnp"},
        {"alternation": "x"},
        {"min_bias": 0.5},
        {"bias": "clause", "max_bias": 50},
        {"min_count": 10, "max_count": 2},
    ],
)
def test_bad_searches(filled, options):
    with pytest.raises(UsageError):
        filled.verbs(**options)


def test_the_search_command(db):
    (give,) = rows("verbs", "--frame", "np_np", "--frame", "np_pp:to", "--bias", "passive", *db)
    assert (give["count"], give["matched"], give["share"], give["bias"]) == (60, 15, 0.25, 0.1)
