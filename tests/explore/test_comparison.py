import numpy as np
import pytest
from scipy.stats import chi2_contingency, false_discovery_control

from lexdb import UsageError
from lexdb.decide.evidence import Evidence
from lexdb.explore.comparison import compare
from tests.commands import rows


def evidence(counts):
    verb, frame = np.nonzero(counts)
    zeros = np.zeros_like(verb)
    return Evidence(
        [f"v{n:04}" for n in range(len(counts))], [""], verb, frame, zeros, zeros, zeros, counts[verb, frame]
    )


def test_only_the_verb_that_differs(filled):
    (show,) = filled.compare("home", "lab")
    assert (show["verb"], show["effect"], show["frame"]) == ("show", 0.5, "np_np")
    assert (show["first_share"], show["second_share"]) == (0.75, 0.25)
    assert show["p_value"] == pytest.approx(chi2_contingency([[30, 10], [10, 30]], correction=False).pvalue)


def test_q_values_are_benjamini_and_hochbergs(filled):
    table = filled.compare("home", "lab", fdr=1)
    assert [row["verb"] for row in table] == ["show", "eat", "sleep", "win"][: len(table)]
    expected = false_discovery_control([row["p_value"] for row in table])
    assert [row["q_value"] for row in table] == pytest.approx(expected)


def test_samples_of_one_language_do_not_differ():
    random = np.random.default_rng(1)
    profiles = random.dirichlet(np.full(19, 0.2), 2000)
    first, second = (random.multinomial(random.integers(20, most, 2000), profiles) for most in (60, 3000))
    table = compare(evidence(first), evidence(second), 1, 20)
    assert np.mean([row["p_value"] < 0.05 for row in table]) < 0.06
    assert not compare(evidence(first), evidence(second), 0.05, 20)


def test_nothing_to_test_and_nothing_to_compare(filled):
    assert filled.compare("home", "lab", min_count=1000) == []
    with pytest.raises(UsageError, match="both sides"):
        filled.compare("home", ["home", "lab"])
    with pytest.raises(UsageError, match="--fdr"):
        filled.compare("home", "lab", fdr=5)


def test_the_command(db):
    assert [row["verb"] for row in rows("compare", "lab", "home", *db)] == ["show"]
