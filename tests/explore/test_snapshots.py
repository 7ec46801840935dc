import json
import zipfile
from dataclasses import replace

import pytest

from lexdb import InputError, Lexicon, UsageError
from lexdb.explore import snapshot_file
from lexdb.store import snapshots
from tests.commands import EXAMPLES, refusal, rows, run
from tests.contents import contents, count


@pytest.fixture(scope="module")
def saved(tmp_path_factory, db):
    """A snapshot of each corpus, and one of both."""
    folder = tmp_path_factory.mktemp("snapshots")
    with Lexicon(db[1]) as lexicon:
        for name, corpora in (("home", "home"), ("lab", "lab"), ("both", None)):
            lexicon.save_snapshot(folder / name, corpora=corpora, credit="Made up.")
    return folder


def counts(lexicon):
    return contents(lexicon) | {"examples": None}


@pytest.mark.parametrize("reader", ["parser", "brent"])
def test_merged_snapshots_equal_the_texts(new_url, tmp_path, reader, monkeypatch):
    monkeypatch.setattr(snapshots, "_ROWS_PER_CHUNK", 100)
    with Lexicon(new_url()) as whole, Lexicon(new_url()) as merged:
        for text in sorted((EXAMPLES / "corpus").iterdir()):
            whole.learn(text, reader=reader, corpus=text.stem, jobs=1)
            whole.save_snapshot(tmp_path / text.stem, corpora=text.stem)
            merged.load_snapshot(tmp_path / text.stem, corpus=text.stem)
        assert counts(merged) == counts(whole)
        for name, lexicon in (("a", whole), ("b", merged)):
            lexicon.save_snapshot(tmp_path / name)
        assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
        assert "only counts" in merged.examples("wait").notes[0]


def test_a_snapshot_counts_once_and_can_be_removed(lexicon, saved, texts):
    lexicon.load_snapshot(saved / "home")
    alone = counts(lexicon)
    assert "already holds" in lexicon.load_snapshot(saved / "home").notes[-1]
    assert lexicon.learn(texts["home"], jobs=1)[0]["unchanged"] == 1
    lexicon.load_snapshot(saved / "home", corpus="copy")
    assert (count(lexicon, "sleep", "intrans", "copy"), lexicon.show("sleep")[0]["count"]) == (40, 40)
    lexicon.load_snapshot(saved / "lab")
    assert count(lexicon, "sleep", "intrans") == 70
    lexicon.remove(saved / "lab")
    lexicon.remove(corpus="copy")
    assert counts(lexicon) == alone


def test_text_is_not_counted_twice_through_a_snapshot(own, saved):
    before = counts(own)
    with pytest.raises(UsageError, match="already brought to 'home'"):
        own.load_snapshot(saved / "home", corpus="shared")
    assert counts(own) == before
    own.load_snapshot(saved / "both", corpus="shared", apart=True)
    assert own.show("sleep")[0]["count"] == count(own, "sleep", "intrans", "shared") == 70


def test_a_later_snapshot_replaces_an_earlier(lexicon, saved):
    lexicon.load_snapshot(saved / "home")
    with pytest.raises(UsageError, match="--replace"):
        lexicon.load_snapshot(saved / "both")
    lexicon.load_snapshot(saved / "both", replace=True)
    assert count(lexicon, "sleep", "intrans") == 70


@pytest.mark.parametrize(
    ("change", "message"), [({"reader": "manning"}, "readers"), ({"reader_version": "0"}, "versions")]
)
def test_readers_and_versions_are_never_mixed(lexicon, saved, tmp_path, change, message):
    snapshot_file.write(replace(snapshot_file.read(saved / "lab"), **change), tmp_path / "other")
    lexicon.load_snapshot(saved / "home")
    with pytest.raises(UsageError, match=message):
        lexicon.load_snapshot(tmp_path / "other")
    assert count(lexicon, "sleep", "intrans") == 40


def test_a_recount_leaves_an_old_snapshot_out(lexicon, saved, texts, tmp_path):
    snapshot_file.write(replace(snapshot_file.read(saved / "lab"), reader_version="0"), tmp_path / "old")
    lexicon.load_snapshot(tmp_path / "old")
    lexicon.learn(texts["home"], jobs=1)
    assert count(lexicon, "sleep", "intrans") == 30
    with pytest.raises(UsageError, match="not counted yet"):
        lexicon.save_snapshot(tmp_path / "partial")
    assert "left out" in lexicon.recount(jobs=1).notes[0]
    assert count(lexicon, "sleep", "intrans") == 40
    lexicon.save_snapshot(tmp_path / "new")
    assert snapshot_file.read(tmp_path / "new").texts == snapshot_file.read(saved / "home").texts


def header(**changes):
    return "header.json", lambda data: json.dumps(json.loads(data) | changes).encode()


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        (*header(format=2), "upgrade lexdb"),
        (*header(words="many"), "bad header"),
        (*header(reader="oracle"), "bad header"),
        ("words.txt", lambda data: data[: data.index(b"\n", 5)], "out of range"),
        ("words.txt", lambda data: data + b"\na", "out of order"),
        ("cues", lambda data: data[:-4] + b"\xff" * 4, "count out of range"),
        ("fillers", lambda data: data[:-4], "damaged"),
    ],
)
def test_wrong_contents_are_refused(saved, tmp_path, member, change, message):
    with zipfile.ZipFile(saved / "home") as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, change(good.read(name)) if name == member else good.read(name))
    with pytest.raises(InputError, match=message):
        snapshot_file.read(tmp_path / "bad")


def test_damage_anywhere_is_refused_or_harmless(saved, tmp_path):
    data, good = (saved / "home").read_bytes(), snapshot_file.read(saved / "home")
    refused = 0
    for place in range(0, len(data), 3):
        for damaged in (data[:place], data[:place] + bytes([data[place] ^ 0x41]) + data[place + 1 :]):
            (tmp_path / "bad").write_bytes(damaged)
            try:
                assert snapshot_file.read(tmp_path / "bad").fingerprint == good.fingerprint
            except InputError:
                refused += 1
    assert refused > len(data) // 2


def test_the_commands(db, tmp_path):
    file, other = tmp_path / "lab.lexdb", ("--db", tmp_path / "b.db")
    run("snapshot", "save", file, "--corpus", "lab", "--credit", "Made up.", *db)
    assert "Made up." in run("snapshot", "load", file, *other).stderr
    assert rows("show", "sleep", *other)[0]["count"] == 30
    assert "is not a snapshot" in refusal("snapshot", "save", other[1], *db)
    assert "No such file" in refusal("snapshot", "load", tmp_path / "missing", *other)
