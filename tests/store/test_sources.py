"""Ingesting only adds; `replace` and `remove` subtract exactly."""

import gzip
import random

import pytest

from lexdb import SkippedError, UsageError
from lexdb.ingest import counting, storing
from tests.commands import EXAMPLES
from tests.contents import contents, count, learned_afresh, tuples

FERRY, HARBOUR = sorted((EXAMPLES / "corpus").iterdir())
WANT = "She wanted to go home.\n\n"
HOPE = "They hoped to win the game.\n\n"
TREE = "( (S (NP-SBJ (PRP We)) (VP (VBD won) (NP (PRP it))) (. .)) )\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "text.txt"


def test_the_same_text_changes_nothing_however_it_is_saved(lexicon, tmp_path):
    copy = tmp_path / "copy.txt.gz"
    copy.write_bytes(gzip.compress(b"\xef\xbb\xbf" + FERRY.read_bytes().replace(b"\n", b"\r\n")))
    lexicon.learn(FERRY)
    (summary,) = lexicon.learn(FERRY, copy)
    assert (summary["files"], summary["unchanged"], summary["run"]) == (2, 2, 1)
    assert contents(lexicon) == learned_afresh(FERRY)
    lexicon.remove(FERRY)
    assert contents(lexicon) == learned_afresh(FERRY), "the copy still holds the text"


def test_a_text_in_two_corpora_counts_in_each_and_once_in_the_pool(lexicon, file):
    file.write_text(WANT * 9)
    lexicon.learn(file, corpus="a")
    lexicon.learn(file, corpus="b")
    assert count(lexicon, "want", "inf", "a") == count(lexicon, "want", "inf", "b") == 9
    assert tuples(lexicon, "SELECT * FROM verbs WHERE verb = 'want'") == [("want", 9)]
    lexicon.remove(corpus="a")
    assert contents(lexicon) == learned_afresh(file, corpus="b")


def test_a_grown_file_costs_only_its_new_part(lexicon, file):
    file.write_text(WANT * 40)
    lexicon.learn(file, chunk_bytes=100)
    old = tuples(lexicon, "SELECT id FROM chunks")
    file.write_text(WANT * 40 + HOPE)
    lexicon.learn(file, chunk_bytes=100)
    assert tuples(lexicon, "SELECT id FROM chunks")[:-1] == old
    assert contents(lexicon) == learned_afresh(file)


def test_a_file_that_grows_in_the_middle_of_a_word(lexicon, file):
    for text in ("They hoped. She wan", "They hoped. She wanted to", "They hoped. She wanted to go.\n"):
        file.write_text(text)
        lexicon.learn(file)
        assert contents(lexicon) == learned_afresh(file)


def test_other_text_under_a_known_path_is_added_beside_unless_it_replaces(lexicon, file):
    file.write_text(WANT)
    lexicon.learn(file)
    file.write_text(HOPE)
    assert any("--replace" in note for note in lexicon.learn(file).notes)
    assert count(lexicon, "want", "inf") == count(lexicon, "hope", "inf") == 1
    lexicon.learn(file, replace=True)
    assert contents(lexicon) == learned_afresh(file)


def test_a_replacement_swaps_only_after_a_complete_read(lexicon, file):
    file.write_text(WANT)
    lexicon.learn(file)
    before = contents(lexicon)
    file.write_bytes(HOPE.encode() + b"caf\xe9")
    with pytest.raises(SkippedError, match="--encoding"):
        lexicon.learn(file, replace=True)
    file.write_text(HOPE)
    storing.store(lexicon.database, [str(file)], storing.Request(replace=True))
    counting.fold(lexicon.database)
    assert contents(lexicon) == before, "the new text is stored but not yet read"
    lexicon.learn(file)
    assert contents(lexicon) == learned_afresh(file)


def test_removal_takes_the_text_and_refills_the_examples(lexicon):
    lexicon.learn(EXAMPLES / "corpus")
    lexicon.remove(FERRY)
    assert contents(lexicon) == learned_afresh(HARBOUR)
    lexicon.remove(EXAMPLES)
    for table in (
        "chunk_texts",
        "increments",
        "cue_lists",
        "slot_lists",
        "site_lists",
        "examples",
        "lexicon",
        "corpora",
    ):
        assert lexicon.sql(f"SELECT * FROM {table}") == []


def test_removal_of_what_is_not_there_is_refused(lexicon):
    lexicon.learn(FERRY)
    for paths, options in (([FERRY, str(FERRY)[:-4]], {}), ([], {"corpus": "mian"}), ([], {})):
        with pytest.raises(UsageError):
            lexicon.remove(paths, **options)
    assert contents(lexicon) == learned_afresh(FERRY)


def test_a_treebank_with_a_bad_tree_is_refused_whole(lexicon, tmp_path):
    file = tmp_path / "trees.mrg"
    file.write_text(TREE * 50 + "(S (VP (VB go)\n")
    with pytest.raises(SkippedError, match=r"trees\.mrg.*line 51"):
        lexicon.learn(file, chunk_bytes=200)
    file.write_text(TREE * 50)
    assert lexicon.learn(file)[0]["words"] <= 150
    assert count(lexicon, "win", "np") == 50


def test_any_history_ends_where_a_fresh_database_does(lexicon, tmp_path):
    choose = random.Random(7)
    paragraphs, held = HARBOUR.read_text().split("\n\n"), {}
    for step in range(25):
        path = tmp_path / f"{choose.randrange(3)}.txt"
        action = choose.choice(["grow", "replace", "remove"]) if path in held else "replace"
        if action == "remove":
            lexicon.remove(path)
            del held[path]
            continue
        new = "".join(f"{choose.choice(paragraphs)} Item {step}.\n\n" for _ in range(3))
        held[path] = held[path] + new if action == "grow" else new
        path.write_text(held[path])
        request = storing.Request(replace=action == "replace", chunk_bytes=400)
        storing.store(lexicon.database, [str(path)], request)
        choose.choice([counting.count_waiting, counting.fold])(lexicon.database)
    lexicon.learn(held)
    assert contents(lexicon) == learned_afresh(held)


def test_an_earlier_state_of_a_grown_file_counts_once_in_the_pool(lexicon, file, tmp_path):
    for text in (WANT * 5, WANT * 5 + HOPE):
        file.write_text(text)
        lexicon.learn(file)
    (tmp_path / "old.txt").write_text(WANT * 5)
    assert lexicon.learn(tmp_path / "old.txt")[0]["unchanged"] == 1
    lexicon.learn(tmp_path / "old.txt", corpus="old")
    assert count(lexicon, "want", "inf", "old") == 5
    assert tuples(lexicon, "SELECT * FROM verbs WHERE verb = 'want'") == [("want", 5)]


def test_a_text_that_a_snapshot_counts_is_not_counted_again(lexicon, tmp_path):
    lexicon.learn(FERRY)
    lexicon.save_snapshot(tmp_path / "counts")
    lexicon.remove(FERRY)
    lexicon.load_snapshot(tmp_path / "counts")
    before = contents(lexicon)
    lexicon.learn(FERRY, replace=True)
    with pytest.raises(SkippedError, match="snapshot"):
        lexicon.learn(FERRY, corpus="other")
    assert contents(lexicon) == before
