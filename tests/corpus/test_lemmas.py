import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexdb.corpus.lemmas import INFLECTED, lemma

CASES = {
    "VBD": """stared:stare starred:star taped:tape tapped:tap googled:google phosphorylated:phosphorylate
        told:tell overtook:overtake found:find lay:lie saw:see seeded:seed heeded:heed agreed:agree
        tried:try died:die visited:visit invited:invite travelled:travel called:call compelled:compel
        misspelled:misspell reached:reach ached:ache booked:book panicked:panic focused:focus focussed:focus
        added:add echoed:echo co-opted:co-opt signaled:signal upregulated:upregulate retweeted:retweet
        changed:change belonged:belong shed:shed resented:resent developed:develop owed:owe showed:show""",
    "VBG": """hoping:hope hopping:hop singing:sing singeing:singe lying:lie dyeing:dye seeing:see being:be
        putting:put missing:miss rewriting:rewrite skiing:ski texting:text goin':go ending:end""",
    "VBZ": "goes:go has:have tries:try ties:tie passes:pass uses:use watches:watch aches:ache focuses:focus",
    "VBP": """seed:seed heed:heed need:need embed:embed bring:bring found:found lay:lay present:present
        focus:focus are:be 've:have""",
    "NNS": "mice:mouse boxes:box cities:city analyses:analysis firemen:fireman people:people series:series",
    "NN": "news:news building:building",
}


@pytest.mark.parametrize("tag", CASES)
def test_lemmas(tag):
    expected = dict(pair.split(":") for pair in CASES[tag].split())
    assert {form: lemma(form, tag) for form in expected} == expected


@given(st.text("abcdegilnsy-'é", min_size=1, max_size=8), st.sampled_from(INFLECTED))
def test_any_string_has_a_lemma(form, tag):
    assert lemma(form, tag)


def test_lemmas_load_without_numba():
    code = "import sys, lexdb.corpus.lemmas; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
