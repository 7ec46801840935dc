import gzip
import os

import pytest

from lexdb.errors import InputError, UsageError
from lexdb.gold.reading import read_gold

PLAIN = "verb\tframe\toptional\nrely\tpp\tfalse\ntell\tnp\tfalse\ntell\tnp_inf\ttrue\n"
ENTRIES = [("rely", "pp", False), ("tell", "np", False), ("tell", "np_inf", True)]
SAVED = {
    "tsv": PLAIN.encode(),
    "csv": PLAIN.replace("\t", ",").encode(),
    "semicolons, BOM and CRLF": PLAIN.replace("\t", ";").replace("\n", "\r\n").encode("utf-8-sig"),
    "capitals": PLAIN.upper().encode(),
    "title and empty rows": b"My verbs;;\n;;\n" + PLAIN.replace("\t", ";").replace("\nt", "\n;;\nt").encode(),
    "UTF-16": PLAIN.encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode()),
    "other columns": b'Note,Frame,Verb,Optional\n"a, b",pp,rely\n,np,tell,no\n, np_inf , tell ,1\n',
    "repeats": (PLAIN + PLAIN + "tell\tnp\ttrue\n").encode(),
}


def read(tmp_path, content, **options):
    path = tmp_path / "gold.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_gold(path, **options)


@pytest.mark.parametrize("how", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, how):
    dictionary = read(tmp_path, SAVED[how])
    assert (dictionary.format, dictionary.entries) == ("table", ENTRIES)
    assert dictionary.frames == ("np", "pp", "np_inf")


def test_markers(tmp_path):
    dictionary = read(tmp_path, "verb\tframe\tmarker\nrely\tpp\ton, upon\nrely\tintrans\t\n")
    assert dictionary.markers == [("rely", "pp", "on"), ("rely", "pp", "upon")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN + "\ngo\tintrnas\n", "gold.txt, line 6: unknown frame 'intrnas': did you mean intrans"),
        (PLAIN + "go\n", "line 5: the row has no frame"),
        (PLAIN + "\tnp\n", "line 5: the row has no verb"),
        (PLAIN + "go\tnp\tperhaps\n", "line 5: optional must be true or false, not 'perhaps'"),
        ("verb,frame,marker\ngo,np,to\n", "line 2: np takes no marker"),
        ("go,np\n", "no header row with the columns verb and frame"),
        ("verb,frame\n", "no verbs found"),
        ("", "is empty"),
        (b"verb,frame\nsaut\xe9,np\n", "--encoding"),
    ],
)
def test_a_bad_table_gets_one_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(tmp_path, content)
    assert "gold.txt" in str(error.value)
    assert "\n" not in str(error.value)


def test_encoding_and_format_can_be_named(tmp_path):
    dictionary = read(tmp_path, b"verb,frame\nsaut\xe9,np\n", format="csv", encoding="cp1252")
    assert dictionary.entries == [("sauté", "np", False)]
    with pytest.raises(UsageError, match="unknown dictionary format 'comlex'"):
        read(tmp_path, PLAIN, format="comlex")


def test_a_table_from_a_pipe_is_read_whole():
    outlet, inlet = os.pipe()
    os.write(inlet, PLAIN.encode())
    os.close(inlet)
    assert read_gold(f"/dev/fd/{outlet}").entries == ENTRIES
    os.close(outlet)


def test_accents_are_composed_as_in_a_corpus(tmp_path):
    assert read(tmp_path, "verb,frame\nsaute\u0301,np\n").entries == [("saut\xe9", "np", False)]


def test_verbs_that_are_not_words_are_pointed_out(tmp_path):
    (note,) = read(tmp_path, "verb,frame\nco-opt,np\ngive up,prt\nask.,np\n").notes
    assert note.endswith("not being one word: 2, such as 'ask.'")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.tsv: no such file"):
        read_gold(tmp_path / "absent.tsv")


def test_the_real_table(data):
    dictionary = read_gold(data / "gold" / "oald.tsv")
    assert len({verb for verb, _, _ in dictionary.entries}) == 2441
    assert len(dictionary.frames) == 17
