from itertools import product

import numpy as np
import pytest
from typer.testing import CliRunner

from lexdb.cli import app
from lexdb.errors import InputError, UsageError
from lexdb.readers.annotation import annotate
from lexdb.readers.parser.model import SHIPPED
from lexdb.readers.parser.reader import ParserReader
from lexdb.readers.parser.training.examples import ARC, TAG, make_examples
from lexdb.readers.parser.training.treebanks import train
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees.conllu import load_conllu

NOUNS = ("dog", "cook", "child", "pilot")


def conllu(*rows):
    """Rows of form, tag, head, relation and perhaps MISC."""
    lines = []
    for number, row in enumerate(rows, 1):
        form, tag, head, relation, misc = [*row.split(), "_"][:5]
        lines.append(f"{number}\t{form}\t{form}\t_\t{tag}\t_\t{head}\t{relation}\t_\t{misc}\n")
    return "".join(lines) + "\n"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "trees"
    folder.mkdir()
    pairs = list(product(NOUNS, NOUNS))
    start = "The DT 2 det", "{0} NN 3 nsubj"
    gave = conllu(*start, "gave VBD 0 root", "us PRP 3 iobj", "a DT 6 det", "{1} NN 3 obj", ". . 3 punct")
    saw = "(S (NP-SBJ (DT The) (NN {0})) (VP (VBD saw) (NP (DT a) (NN {1}))) (. .))\n"
    (folder / "a-train.conllu").write_text("".join(gave.format(*pair) for pair in pairs))
    (folder / "b-train.mrg").write_text("".join(saw.format(*pair) for pair in pairs))
    (folder / "b-test.mrg").write_text("(S (VP (VB cut")
    (folder / "LICENSE.txt").write_text("Free to use.")
    return folder


def test_the_command_learns_from_the_training_splits(folder, tmp_path):
    raw, out = tmp_path / "raw.txt", tmp_path / "model.npz"
    raw.write_text("".join(f"The {'x' * (n % 60 + 1)}{'yzw'[n % 7 % 3]} saw a dog.\n\n" for n in range(2000)))
    result = CliRunner().invoke(
        app, ["train", str(folder), "--text", str(raw), "--out", str(out), "--epochs=60"]
    )
    assert result.exit_code == 0, result.exception
    reader, text = ParserReader(out), b"The pilot gave us a dog. The cook saw a child.\n"
    assert [row[3:5] for row in annotate(reader.read(text), text)] == [("give", "np_np"), ("see", "np")]
    assert reader.version != ParserReader().version


def test_a_hyphenated_word_takes_the_place_of_its_head():
    rows = (
        "well RB 3 advmod SpaceAfter=No",
        "- HYPH 3 punct SpaceAfter=No",
        "fed VBN 4 amod",
        "cats NNS 0 root",
    )
    answers = make_examples(load_conllu(conllu(*rows).encode())).answers
    assert answers[:, [TAG, ARC]].tolist() == [[p.JJ, 1], [p.NNS, 0]]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("LICENSE.txt", "holds no CoNLL-U or Penn trees"),
        ("b-test.mrg", r"b-test\.mrg.*line 1"),
        ("gone", "gone"),
    ],
)
def test_what_is_no_treebank_is_refused(folder, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        train([str(folder / name)], [], tmp_path / "model.npz", 1)
    assert not (tmp_path / "model.npz").exists()


def test_a_file_that_does_not_decode_is_named_once(tmp_path):
    (tmp_path / "old.mrg").write_bytes(b"(S (VB go))\n" * 100_000 + b"(S (VB saut\xe9))\n")
    with pytest.raises(InputError, match="line 100001: byte 0xe9") as error:
        train([str(tmp_path / "old.mrg")], [], tmp_path / "model.npz", 1)
    assert str(error.value).count("old.mrg") == 1


def test_tags_without_trees_are_refused(tmp_path):
    (tmp_path / "tags.conllu").write_text(conllu("We PRP 0 root", "won VBD 0 root"))
    with pytest.raises(InputError, match="no sentence with a whole tree"):
        train([str(tmp_path / "tags.conllu")], [], tmp_path / "model.npz", 1)


@pytest.mark.parametrize("out", ["missing/model.npz", "b-train.mrg", "."])
def test_a_bad_place_for_the_model_is_refused_before_training(folder, out):
    with pytest.raises(UsageError):
        train([str(folder)], [], folder / out, 1)


def test_the_shipped_model_is_small():
    assert SHIPPED.stat().st_size < 15e6


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"table": np.zeros((3, 64), np.int8)}, "damaged"),
        ({"known": np.array([{}])}, "damaged"),
        ({"tags.scales": np.full((2, 64), np.nan, np.float32)}, "damaged"),
        ({"signature": np.array("lexdb parser 0")}, "another version"),
    ],
)
def test_a_wrong_model_is_refused(tmp_path, change, message):
    np.savez(tmp_path / "model.npz", **dict(np.load(SHIPPED)) | change)
    with pytest.raises(InputError, match=message):
        ParserReader(tmp_path / "model.npz")


def test_a_missing_or_cut_off_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read the model"):
        ParserReader(tmp_path / "model.npz")
    (tmp_path / "model.npz").write_bytes(SHIPPED.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        ParserReader(tmp_path / "model.npz")
