"""`lexdb treebank` as a user runs it, and model files."""

import io
import json
import zipfile

import numpy as np
import pytest

from lexdb.errors import InputError, UsageError
from lexdb.grammar import models, treebank
from lexdb.grammar.trees import parse_tree
from tests.commands import refusal, rows, run
from tests.grammar import toy


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("treebank")
    (folder / "gold.mrg").write_text("\n".join([*map(str, toy.treebank()), "( (CODE <end>))"]))
    run("treebank", "train", folder / "gold.mrg", "--model", "parent", "--out", folder / "model")
    return folder / "gold.mrg", folder / "model"


def test_train_parse_and_score_give_the_same_on_any_number_of_cores(files):
    gold, model = files
    one, two = (run("treebank", "parse", model, gold, "--from-trees", "--jobs", jobs) for jobs in (1, 2))
    assert one.stdout == two.stdout
    assert "Sentences: 301. Flat trees: 0." in two.stderr
    row = rows("treebank", "score", gold, "-", input=two.stdout)[0]
    assert (row["sentences"], row["skipped"]) == (300, 1)
    assert row["f"] > 90


def test_raw_text_is_tokenized_and_its_brackets_escaped(files):
    done = run("treebank", "parse", files[1], "-", "--log-probability", input="You saw\nthe dog. It (slept).")
    chances, trees = zip(*(line.split("\t") for line in done.stdout.splitlines()), strict=True)
    assert trees[0] == "(TOP (S (NP (PRP You)) (VP (VBD saw) (NP (DT the) (NN dog))) (. .)))"
    assert parse_tree(trees[1]).words() == ["It", "-LRB-", "slept", "-RRB-", "."]
    assert -30 < float(chances[0]) < 0


def test_tokenized_text_gives_a_tree_for_each_line(files, tmp_path):
    (tmp_path / "a.txt").write_text("you saw it . it saw you .\n\ndon't\n")
    parses = treebank.parse(files[1], tmp_path / "a.txt", tokenized=True)
    assert [len(parse.tree.words()) for parse in parses] == [8, 0, 1]


def test_a_bad_tree_among_the_sentences_is_found_on_its_line(files, tmp_path):
    (tmp_path / "a.mrg").write_text("(S\n (NP (PRP you))\n (VP (VBD slept)))\n(S (VP (VB go)\n")
    with pytest.raises(InputError, match=r"a\.mrg, line 4: the tree that starts here is cut off"):
        list(treebank.parse(files[1], tmp_path / "a.mrg"))


def test_show_prints_a_chosen_tree():
    trees = "(A (B b))\n(S (NP-SBJ (PRP I)) (VP (VB go)))"
    done = run("treebank", "show", "-", "--sentence", 2, "--parent", "--style", "brackets", input=trees)
    assert done.stdout == "(TOP (S↑TOP (NP↑S (PRP I)) (VP↑S (VB go))))\n"


def test_mistakes_get_one_line(files, tmp_path):
    gold, model = files
    assert "is not a model" in refusal("treebank", "parse", gold, model)
    assert "cannot write" in refusal("treebank", "train", gold, "--out", tmp_path / "no" / "model")
    with pytest.raises(UsageError, match="only the lexicalised"):
        treebank.parse(model, gold, function_tags=True)
    with pytest.raises(InputError, match="no training tree"):
        treebank.train(parse_tree("( (CODE <end>))"))


def test_a_saved_model_parses_the_same(lexicalised, tmp_path):
    models.save(lexicalised, tmp_path / "model")
    trees = toy.treebank(20, seed=4)
    assert list(treebank.parse(tmp_path / "model", trees)) == list(treebank.parse(lexicalised, trees))


def test_a_damaged_model_is_refused(files, tmp_path):
    whole = files[1].read_bytes()
    for damaged in (b"", whole[:-40], whole[:100] + bytes(8) + whole[108:]):
        (tmp_path / "model").write_bytes(damaged)
        with pytest.raises(InputError, match="is damaged"):
            models.load(tmp_path / "model")


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize(
    ("member", "content", "message"),
    [
        ("header.json", json.dumps({"format": "lexdb grammar", "version": 99}), "version 99.*train it again"),
        ("rules.npy", npy(np.array([{}], object)), "is damaged"),
        ("rules.npy", npy(np.array([[9999, 0, 0, 1]], np.int32)), "is damaged"),
    ],
    ids=["version", "pickle", "range"],
)
def test_an_altered_model_is_refused(files, tmp_path, member, content, message):
    with zipfile.ZipFile(files[1]) as old, zipfile.ZipFile(tmp_path / "model", "w") as new:
        for name in old.namelist():
            new.writestr(name, content if name == member else old.read(name))
    with pytest.raises(InputError, match=message):
        models.load(tmp_path / "model")
