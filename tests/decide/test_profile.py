import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexdb.decide.against import speaks_against
from lexdb.decide.settings import FAVOURS, TESTS
from lexdb.frames import FRAMES
from lexdb.readers.cues import CONTESTED, CUES, DOUBTFUL, LOOSE, PERSONAL, PLAIN, PRONOUN
from lexdb.readers.registry import READERS
from tests.decide.counts import accepted, evidence, findings

MARKED = {"pp": "pp:on", "np_pp": "np_pp:to", "prt": "prt:up", "np_prt": "np_prt:up"}
SURE, UNSURE = PLAIN | PERSONAL, DOUBTFUL | CONTESTED
#: Other text, so that the verb under test is not the whole corpus.
REST = {f"other{number}": {"np": 3000, "intrans": 1000} for number in range(200)}


@pytest.mark.parametrize("tokens", [5, 200, 10**8])
@pytest.mark.parametrize("cue", [0, SURE])
def test_a_verbs_only_frame_is_accepted(tokens, cue):
    for frame in FRAMES:
        name = MARKED.get(frame, frame)
        assert accepted(evidence(wug={(name, cue): tokens})) == {f"wug {frame}", f"wug {name}"}


@pytest.mark.parametrize("scale", [1, 100, 10**6])
def test_a_real_minority_is_accepted_at_any_size(scale):
    for frame in set(FRAMES) - {"np"}:
        counts = evidence(wug={("np", SURE): 30 * scale, (MARKED.get(frame, frame), SURE): 10 * scale})
        assert {"wug np", f"wug {frame}"} <= accepted(counts)


@pytest.mark.parametrize("scale", [1, 100, 10**5])
def test_steady_noise_stays_out_as_the_corpus_grows(scale):
    counts = evidence(wug={("np", SURE): 970, ("np_np", UNSURE): 15, ("that", UNSURE): 15}, **REST)
    counts = replace(counts, count=counts.count * scale)
    assert {name for name in accepted(counts) if "wug" in name} == {"wug np"}
    assert ("wug np_np" in accepted(counts, error_rate=0.01)) == (scale > 1), "a fixed rate lets it in"


def test_sure_cues_count_for_more_than_doubtful_ones():
    verbs = {"sure": SURE | PRONOUN, "unsure": UNSURE}
    found = findings(evidence(**{verb: {"np": 300, ("np_np", cue): 8} for verb, cue in verbs.items()}))
    assert found["sure np_np"].confidence > 2 * found["unsure np_np"].confidence


def test_the_null_depends_on_the_verb():
    found = findings(evidence(eat={"np": 500, "np_inf": 5}, sleep={"intrans": 500, "np_inf": 5}))
    assert found["eat np_inf"].error_rate > found["sleep np_inf"].error_rate
    assert found["eat np_inf"].p_value > found["sleep np_inf"].p_value


def test_too_little_evidence_is_not_evidence_against():
    found = findings(evidence(rare={"np": 3, "that": 1}, common={"np": 3000, ("that", UNSURE): 1}))
    assert (found["rare that"].status, found["common that"].status) == ("unsure", "rejected")


def test_a_word_seen_twice_is_a_verb_only_in_a_small_corpus():
    assert "wug np" in accepted(evidence(wug={"np": 2}))
    assert "wug np" not in accepted(evidence(wug={"np": 2}, say={"that": 3_000_000}))


def test_a_verbs_spelling_plays_no_part():
    counts = {"np": 90, "np_np": 4, "pp:on": 6}
    found = findings(evidence(give=counts, phosphorylate=counts))
    assert all(found[f"give {name}"] == pytest.approx(found[f"phosphorylate {name}"]) for name in counts)


def test_governed_markers_are_told_from_adjuncts():
    learned = accepted(
        evidence(
            rely={"pp:on": 80, "pp:in": 3, "intrans": 4},
            accuse={"np_pp:of": 50, "np": 40, "np_pp:in": 5},
            give={"np_np": 200, "np": 300, "prt:up": 30, "prt:on": 1},
            sleep={"intrans": 100, ("pp:on", LOOSE): 60, "pp:on": 4, "pp:at": 3},
        )
    )
    assert {name for name in learned if ":" in name} == {"rely pp:on", "accuse np_pp:of", "give prt:up"}


def test_silence_speaks_only_for_a_common_verb():
    assert speaks_against("np_inf", 3, 5000)
    assert speaks_against("pp", 1, 2000, marker=True)
    assert not speaks_against("np_inf", 0, 40)
    assert not speaks_against("np_inf", 100, 5000)


USES = st.tuples(st.sampled_from([*FRAMES, *MARKED.values(), "pp:amid"]), st.integers(0, 2 ** len(CUES) - 1))
COUNTS = st.dictionaries(USES, st.integers(1, 30) | st.integers(1, 10**8), min_size=1, max_size=8)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from("abcd"), COUNTS), st.sampled_from(READERS), st.sampled_from(TESTS))
def test_figures_are_probabilities_and_operating_points_nest(verbs, reader, test):
    counts = evidence(**verbs)
    for name, found in findings(counts, reader, test=test).items():
        assert found.verb_count == sum(verbs[name[0]].values())
        assert all(0 <= figure <= 1 for figure in (found.error_rate, found.p_value, found.confidence))
    strict, balanced, loose = (accepted(counts, reader, test=test, favour=favour) for favour in FAVOURS)
    assert strict <= balanced <= loose


@pytest.mark.parametrize("test", ["profile", "binomial", "llr"])
def test_a_lower_false_discovery_rate_accepts_less(test):
    counts = evidence(**{f"v{n}": {"np": 100, "that": n, "wh": 31 - n} for n in range(1, 31)})
    assert set() < accepted(counts, test=test, fdr=0.02) < accepted(counts, test=test, fdr=0.3)


def test_the_order_of_rows_plays_no_part():
    counts = evidence(a={"np": 9, "pp:on": 7, "pp:in": 2}, b={"that": 5, "prt:up": 3})
    columns = {name: column[::-1] for name, column in vars(counts).items() if isinstance(column, np.ndarray)}
    assert findings(replace(counts, **columns)) == findings(counts)


def test_deciding_imports_nothing_slow():
    code = "import sys, lexdb.decide.testing; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"scipy.stats", "scipy.optimize", "numba"}.isdisjoint(modules.split())
