import pytest

from lexdb import InputError, UsageError
from lexdb.api.annotating import annotate
from tests.commands import rows
from tests.explore.trees import clause, written


@pytest.fixture
def essay(tmp_path):
    uses = clause("discuss", pp="about money"), clause("discuss", that=True), clause("discuss", "tea")
    return written(
        tmp_path / "essay.conllu", *uses, clause("discuss", pp="in town"), clause("sip", pp="about tea")
    )


def test_flags_need_good_evidence(filled, essay):
    table = filled.annotate(essay)
    assert [row["flag"] for row in table] == [
        "discuss has pp:about in 0 of 400 clear uses; usual: np",
        "discuss has that in 0 of 400 clear uses; usual: np",
        *[None] * 4,
    ]
    assert filled.annotate(essay, flags="only") == table[:2]
    assert filled.annotate(essay, flags="only", corpora="lab") == []


def test_a_verdict_can_clear_a_frame(own, essay):
    own.accept("discuss", "that")
    assert [len(own.annotate(essay, flags="only", verdicts=applied)) for applied in (False, True)] == [2, 1]


@pytest.mark.parametrize("reader", ["parser", "manning"])
def test_positions_are_characters_of_the_sentence(tmp_path, reader):
    (tmp_path / "a.txt").write_text("Zoë’s café was\r\nsold. They relied on her.", encoding="utf-8")
    sold, relied = annotate(tmp_path / "a.txt", flags="off", reader=reader)
    assert sold["sentence"][sold["start"] : sold["end"]] == "sold"
    assert (sold["verb"], sold["frame"], sold["voice"]) == ("sell", "np", "passive")
    assert (relied["sentence"], relied["frame"], relied["marker"]) == ("They relied on her.", "pp", "on")


def test_bad_requests(tmp_path, essay):
    with pytest.raises(InputError, match="missing"):
        annotate(tmp_path / "missing.txt")
    with pytest.raises(UsageError, match="parser, manning"):
        annotate(essay, reader="brent")


def test_the_command(db, essay):
    first, _ = rows("annotate", essay, "--flags", "only", *db)
    assert list(first) == ["sentence", "start", "end", "verb", "frame", "marker", "voice", "flag"]


def test_the_command_makes_no_database(essay, tmp_path):
    assert rows("annotate", essay, "--flags", "off", "--db", tmp_path / "none.db")
    assert not (tmp_path / "none.db").exists()
