"""The published formats, on made-up entries."""

import shutil

import pytest

from lexdb.errors import InputError
from lexdb.gold.reading import read_gold


def frames_of(dictionary, verb):
    """An optional frame ends in a question mark."""
    return {frame + "?" * optional for word, frame, optional in dictionary.entries if word == verb}


def oald_line(spelling, tags, patterns=""):
    return f"{spelling:23}{'w@d':23}{tags:23}1{patterns:58}\n"


OALD = [
    oald_line("blick", "J0%,K6%", "2A,2C,6A,15A,15B,17A"),
    oald_line("blicked", "Jc%,Jd%", "2A,2C,6A,15A,15B,17A"),
    oald_line("dax", "K7$"),
    oald_line("saw", "Jc*,J5%", "2A,6A,9,18A"),
    oald_line("saws", "Ja%", "2A,6A"),
    oald_line("wug", "H4%", "1,4A,7A,25"),
]


def test_oald_patterns_become_frames(tmp_path):
    (tmp_path / "text710.dat").write_text("".join(OALD))
    dictionary = read_gold(tmp_path / "text710.dat")
    assert dictionary.format == "oald"
    assert {verb for verb, _, _ in dictionary.entries} == {"blick", "saw", "wug"}
    assert frames_of(dictionary, "blick") == {"intrans", "pp?", "np", "np_pp?", "np_prt", "np_inf"}
    assert frames_of(dictionary, "wug") == {"inf", "np_inf?", "np_pred"}
    assert frames_of(dictionary, "saw") == {"intrans", "np"}, (
        "the patterns of 'see' are not those of 'to saw'"
    )
    assert {"prt", "quote"}.isdisjoint(dictionary.frames)
    assert dictionary.notes == ["skipped verb patterns that have no match: 1, such as '1'"]


def test_a_bad_oald_line_is_named(tmp_path):
    (tmp_path / "oald").write_text(OALD[0] + oald_line("wug", "H4%", "six"))
    with pytest.raises(InputError, match="oald, line 2: not an entry"):
        read_gold(tmp_path / "oald")


WORDNET = """\
  1 A licence is indented.
00000100 29 v 02 Blick 0 wug 0 001 @ 00000200 v 0000 02 + 08 00 + 15 02 | to do it; "+ 26 00"
00000200 29 v 03 blick_up 0 rely_on 0 blick_the_wug 0 000 02 + 08 00 + 02 01 | to do it more
"""


def test_wordnet_frames_belong_to_one_word_or_to_all(tmp_path):
    (tmp_path / "data.verb").write_text(WORDNET)
    dictionary = read_gold(tmp_path / "data.verb")
    assert frames_of(dictionary, "blick") == {"np", "prt", "np_prt"}
    assert frames_of(dictionary, "wug") == {"np", "np_pp"}
    assert frames_of(dictionary, "rely") == {"pp?", "np_prt?"}
    assert {("wug", "np_pp", "to"), ("blick", "prt", "up")} <= set(dictionary.markers)
    assert "np_that" not in dictionary.frames
    assert read_gold(tmp_path) == dictionary


def test_a_cut_off_synset_is_named(tmp_path):
    (tmp_path / "data.verb").write_text(WORDNET + "00000300 29 v 01 dax 0 000 02 + 08")
    with pytest.raises(InputError, match=r"data\.verb, line 4: not a synset"):
        read_gold(tmp_path / "data.verb")


def frame_xml(description, *complements):
    syntax = '<NP value="Agent"/><VERB/>' + "".join(complements)
    return f'<FRAME><DESCRIPTION primary="{description}"/><SYNTAX>{syntax}</SYNTAX></FRAME>'


THEME = '<NP value="Theme"/>'
CLAUSE = '<NP value="Topic"><SYNRESTRS><SYNRESTR Value="+" type="that_comp"/></SYNRESTRS></NP>'
VERBNET = f"""<!DOCTYPE VNCLASS SYSTEM "vn_class-3.dtd">
<VNCLASS ID="blick-1"><MEMBERS><MEMBER name="blick"/><MEMBER name="dax_up"/></MEMBERS>
<FRAMES>{frame_xml("NP V NP", THEME)}{frame_xml("NP V PP", '<PREP value="on upon"/>', THEME)}</FRAMES>
<SUBCLASSES><VNSUBCLASS ID="blick-1-1"><MEMBERS><MEMBER name="wug"/></MEMBERS>
<FRAMES>{frame_xml("NP V NP that S", THEME, CLAUSE)}</FRAMES></VNSUBCLASS></SUBCLASSES></VNCLASS>"""


@pytest.fixture
def verbnet(tmp_path):
    (tmp_path / "verbnet").mkdir()
    (tmp_path / "verbnet" / "blick-1.xml").write_text(VERBNET)
    (tmp_path / "verbnet" / "LICENSE").write_text("Not XML.")
    return tmp_path / "verbnet"


def test_verbnet_subclasses_inherit_frames(verbnet):
    dictionary = read_gold(verbnet)
    assert frames_of(dictionary, "blick") == {"np", "pp"}
    assert frames_of(dictionary, "wug") == {"np", "pp", "np_that"}
    assert frames_of(dictionary, "dax") == {"np_prt", "prt"}
    assert {("wug", "pp", "on"), ("wug", "pp", "upon")} <= set(dictionary.markers)
    assert read_gold(verbnet / "blick-1.xml") == dictionary


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
def test_verbnet_in_an_archive(verbnet, tmp_path, kind):
    assert read_gold(shutil.make_archive(tmp_path / "packed", kind, verbnet)) == read_gold(verbnet)


def test_verbnet_loads_no_external_entity(verbnet, tmp_path):
    (tmp_path / "outside").write_text('<MEMBER name="leaked"/>')
    doctype = f'[<!ENTITY outside SYSTEM "{(tmp_path / "outside").as_uri()}">]'
    text = VERBNET.replace('SYSTEM "vn_class-3.dtd"', doctype).replace("<MEMBERS>", "<MEMBERS>&outside;")
    (verbnet / "blick-1.xml").write_text(text)
    assert {verb for verb, _, _ in read_gold(verbnet).entries} == {"blick", "dax", "wug"}


def test_broken_xml_is_named(verbnet):
    (verbnet / "broken.xml").write_text("<VNCLASS>\n<MEMBERS>\n</VNCLASS>")
    with pytest.raises(InputError, match=r"broken\.xml, line 3: not well-formed"):
        read_gold(verbnet)


def test_the_real_verbnet(data):
    dictionary = read_gold(data / "gold" / "verbnet-3.4.tar.gz")
    assert {"np_np", "np_pp"} <= frames_of(dictionary, "give")
    assert {"np_that", "np_inf", "np_wh"} <= frames_of(dictionary, "tell")
    assert {("rely", "pp", "on"), ("accuse", "np_pp", "of")} <= set(dictionary.markers)
