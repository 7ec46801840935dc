import gzip

import pytest

from lexdb.corpus.lists import open_text, read_rows, read_words
from lexdb.errors import InputError
from tests.corpus.saving import saved


@pytest.mark.parametrize(
    "content",
    [
        "verb\tframes\ntell\tnp, that\n",
        'verb,frames\r\n"tell", "np, that"',
        "\ufeffsep=;\r\n;\r\nverb ;frames\r\n\r\n# mine\r\ntell;np, that\r\n;\r\n",
        "verb\tframes\r\ntell\tnp, that\r\n".encode("utf-16"),
        gzip.compress(b"verb|frames\rtell|np, that\r"),
    ],
    ids=range(5),
)
def test_rows_however_saved(tmp_path, content):
    rows = read_rows(saved(tmp_path, "a.csv", content))
    assert [row.cells for row in rows] == [["verb", "frames"], ["tell", "np, that"]]


def test_rows_know_their_lines(tmp_path):
    path = saved(tmp_path, "a.csv", 'Verbs, by me, today\n\na;"b\nc"\nd;e\n')
    assert read_rows(path) == [(1, ["Verbs, by me, today"]), (3, ["a", "b\nc"]), (5, ["d", "e"])]


@pytest.mark.parametrize(
    "content",
    [
        "tell\nask",
        "\ufeff tell \r\n\r\nask\r\n",
        "My list;\nRank;Verb\n1;tell\n2;ask",
        "tell\t9\nask\t3",
        "tell, ask",
    ],
)
def test_words_however_saved(tmp_path, content):
    assert read_words(saved(tmp_path, "a.txt", content)) == ["tell", "ask"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"\n", ": is empty"),
        (b"a\nsaut\xe9\n", ", line 2: .*--encoding"),
        (b'a,b\nc,"d\n', ", line 2: a quoted"),
    ],
)
def test_bad_lists(tmp_path, content, problem):
    with pytest.raises(InputError, match=r"a\.txt" + problem):
        read_rows(saved(tmp_path, "a.txt", content))


def test_open_text(tmp_path):
    with open_text(saved(tmp_path, "a", b"saut\xe9\r\nfry"), "cp1252") as file:
        assert list(file) == ["sauté\n", "fry"]
    with pytest.raises(InputError, match="gone: no such file"):
        open_text(tmp_path / "gone")
