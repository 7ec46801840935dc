import os

import pytest

from lexdb import Lexicon
from lexdb.explore import snapshot_file
from lexdb.readers.registry import load_reader
from tests.commands import rows
from tests.contents import count


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    with Lexicon(tmp_path_factory.mktemp("reference") / "a.db") as lexicon:
        assert "Wikipedia" in lexicon.reference().notes[0]
        yield lexicon


def test_it_is_small_and_from_the_shipped_reader():
    assert os.path.getsize(snapshot_file.REFERENCE) <= 5_000_000
    version = snapshot_file.read(snapshot_file.REFERENCE, only=["cues"]).reader_version
    assert version == load_reader("parser").version, "rebuild it with `python -m benchmarks.reference`"


def test_it_answers_every_question(reference):
    assert "np_inf" in [row["frame"] for row in reference.show("persuade", corpora="reference")]
    options = {"corpora": "reference"}
    tell, donate = reference.bias(["tell", "donate"], **options)
    assert tell["dative_low"] > 0.5 > donate["dative_high"]
    assert "wine" in [row["word"] for row in reference.fillers("drink", "object", **options)]
    assert "sip" in [row["similar"] for row in reference.similar("drink", **options)]
    cases = [("put", "book", "on", "table"), ("reported", "increase", "in", "sales")]
    assert [row["attachment"] for row in reference.attach(cases, **options)] == ["V", "N"]


def test_it_is_pooled_with_a_users_text_only_on_request(reference, texts):
    alone = count(reference, "sleep", "intrans", "reference")
    reference.learn(texts["lab"], jobs=1)
    assert reference.decide(only_if_changed=True)[0]["corpora"] == "main"
    assert reference.reference()[0]["verbs"] < 10
    assert reference.bias(["sleep"])[0]["count"] == 30
    reference.decide(corpora=["main", "reference"])
    assert {row["frame"]: row["count"] for row in reference.show("sleep")}["intrans"] == alone + 30


def test_annotate_needs_no_database(tmp_path):
    wrong = "We discussed about the problem. I suggested him to go home."
    right = "We discussed the problem. I persuaded him to leave. They zorbled about the yard."
    table = rows("annotate", "-", input=f"{wrong}\n\n{right}\n", cwd=tmp_path)
    assert [(row["verb"], row["frame"]) for row in table if row["flag"]] == [
        ("discuss", "pp"),
        ("suggest", "np_inf"),
    ]
    assert [row["sentence"][row["start"] : row["end"]] for row in table[:3]] == [
        "discussed",
        "suggested",
        "go",
    ]
    assert list(tmp_path.iterdir()) == []
