import math

import pytest
from scipy.stats import spearmanr

from lexdb import InputError, UsageError
from lexdb.explore import pairs
from tests.commands import refusal, rows, run


def test_log_dice_and_strength(filled):
    wine, tea = filled.fillers("drank", "object", corpora="home")
    assert (wine["word"], wine["count"], wine["share"], tea["word"]) == ("wine", 20, 0.5, "tea")
    assert wine["log_dice"] == pytest.approx(14 + math.log2(2 * 20 / (40 + 40)))
    objects, wines, teas = 600, 40, 70
    divergence = (math.log2(0.5 * objects / wines) + math.log2(0.5 * objects / teas)) / 2
    assert wine["strength"] == pytest.approx(divergence)


def test_slots_and_markers(filled):
    assert [row["slot"] for row in filled.fillers("give", limit=1)] == [
        "subject",
        "object",
        "indirect_object",
        "oblique",
    ]
    assert [(row["word"], row["count"]) for row in filled.fillers("eat", marker="With")] == [("fork", 34)]
    assert filled.fillers("sleep", "object").notes == ["No such filler of sleep was seen."]
    with pytest.raises(UsageError, match="choose from subject"):
        filled.fillers("eat", "adverb")


def test_similar_verbs_with_reasons(filled):
    nearest = filled.similar("sipped")[0]
    assert (nearest["similar"], nearest["reasons"].split("; ")[0]) == ("drink", "object wine")
    there, back, same = filled.similarity([("sip", "drink"), ("drink", "sip"), ("sip", "sip")])
    assert there["similarity"] == back["similarity"] == nearest["similarity"]
    assert same["similarity"] == pytest.approx(1)


def test_rated_pairs_with_coverage(db, tmp_path):
    pairs = tmp_path / "pairs.txt"
    pairs.write_text("word1\tword2\tpos\trating\nsip\tdrink\tV\t8.5\nsip\tsleep\tV\t1\nsip\tzorble\tV\t3\n")
    assert (
        "rho is 1.000 on 2 of 3 rated pairs (coverage 66.7%)" in run("similar", "--pairs", pairs, *db).stderr
    )
    assert rows("similar", "sip", "drink", *db)[0]["similarity"] > 0.5
    assert "give a verb or" in refusal("similar", *db)


def test_counts_alone_attach(filled):
    known, unknown, of = filled.attach(
        [
            ("relied", "bread", "on", "her"),
            ("zorbled", "bread", "on", "her"),
            ("ate", "loaf", "of", "bread"),
        ]
    )
    assert (known["attachment"], of["attachment"]) == ("V", "N")
    assert known["probability"] > unknown["probability"]


def test_labelled_cases_teach(filled):
    train = [("eat", "bread", "with", "butter", "N"), ("eat", "bread", "with", "gusto", "V")] * 20
    table = filled.attach(
        [("ate", "rolls", "with", "butter", "N"), ("ate", "rolls", "with", "gusto", "V")], train=train
    )
    assert table.notes == ["Accuracy 100.0% on 2 cases, from corpus counts and 40 labelled cases."]


def test_the_answers_of_the_cases_asked_are_not_used(filled):
    case, train = ("eat", "bread", "with", "jam"), [("eat", "bread", "with", "fork", "V")]
    assert len({filled.attach([(*case, answer)], train=train)[0]["probability"] for answer in "VN"}) == 1


@pytest.mark.parametrize(
    "content",
    [
        "7 ate 1,000 of bread N\n",
        "ate 1,000 of bread\n",
        'Items,,,,\r\nnoun,verb,by,preposition,object\r\n"1,000",ate,me,of,bread\r\n',
        'ate, "1,000", of, bread\n',
    ],
)
def test_case_files(filled, tmp_path, content):
    (tmp_path / "cases.txt").write_text(content)
    (row,) = filled.attach(tmp_path / "cases.txt")
    assert (row["verb"], row["noun"], row["attachment"]) == ("ate", "1,000", "N")


def test_bad_cases_name_their_line(filled, tmp_path):
    (tmp_path / "cases.txt").write_text(
        "ate bread with forks V\nate bread with jam V\n\nate bread with forks\n"
    )
    with pytest.raises(InputError, match=r"cases\.txt, line 4"):
        filled.attach([("a", "b", "c", "d")], train=tmp_path / "cases.txt")


def test_the_commands(db):
    assert rows("attach", "rely", "bread", "on", "him", *db)[0]["attachment"] == "V"
    assert "four words" in refusal("attach", "eat", "bread", *db)
    assert rows("fillers", "sip", "--slot", "object", *db)[0]["word"] == "wine"


def test_a_string_is_not_taken_for_a_row_of_letters(filled):
    with pytest.raises(InputError, match="pair 1: a pair needs two verbs"):
        filled.similarity(("drink", "sip"))
    assert filled.similarity(["drink sip"]) == filled.similarity([("drink", "sip")])
    assert filled.attach(["eat bread at 12"]) == filled.attach([("eat", "bread", "at", 12)])


def test_rho_is_scipys():
    first, second = [1, 2, 2, 3, 5, 5, 5, 0.5], [2, 1, 4, 4, 9, 3, 7, 0]
    assert pairs.spearman(first, second) == pytest.approx(spearmanr(first, second).statistic)
    assert math.isnan(pairs.spearman([1, 2], [3, 3]))


@pytest.mark.parametrize(
    "content",
    [
        "rating;Verb 2;Verb 1\n7,5;sip;drink\n",
        "My ratings\nid,word1,word2,raters,score\n1,drink,sip,12,7.5\n",
        "word1\tword2\tPOS\tSimLex999\ndrink\tsip\tV\t7.5\n",
    ],
)
def test_a_header_says_where_the_pairs_are(tmp_path, content):
    (tmp_path / "pairs.csv").write_text(content)
    assert pairs.read(tmp_path / "pairs.csv", None) == [("drink", "sip", 7.5)]
