import numpy as np
import pytest
from scipy import stats

from lexdb.decide import brent
from lexdb.decide.settings import Settings, resolve
from lexdb.decide.statistics import benjamini_hochberg, gamma_poisson_tail, llr_tail, most_confident
from lexdb.errors import UsageError
from lexdb.frames import FRAMES, NP, THAT
from tests.decide.counts import accepted, evidence, findings


@pytest.mark.parametrize(
    ("count", "total", "rate", "p_value", "is_accepted"),
    [
        (3, 42, 0.0132, 0.018, True),
        (1, 14, 0.0048, 0.065, False),
        (20, 200, 0.05, 0.0027, True),
        (3, 10, 0.1, 0.0702, False),
    ],
)
def test_worked_values_of_the_binomial_test(count, total, rate, p_value, is_accepted):
    found = findings(evidence(wug={"np": count, "": total - count}), "brent", error_rate=rate)["wug np"]
    assert found[:3] == (count, total, rate)
    assert found.p_value == pytest.approx(p_value, rel=0.02)
    assert found.p_value == pytest.approx(stats.binom.sf(count - 1, total, rate))
    assert (found.status == "accepted") == is_accepted


def test_brents_own_rates_stand_in_for_a_small_corpus():
    found = findings(evidence(wug={"np": 3, "inf": 1, "": 38}), "brent")
    assert (found["wug np"].error_rate, found["wug inf"].error_rate) == (0.0132, 0.0048)


def test_error_rates_are_recovered_without_a_dictionary():
    random, totals = np.random.default_rng(0), np.full(2000, 400)
    counts = np.zeros((2000, len(FRAMES)), int)
    counts[:, NP] = random.binomial(totals, np.repeat([0.01, 0.3], [1400, 600]))
    rates = brent.error_rates(counts, totals)
    assert rates[NP] == pytest.approx(0.01, rel=0.1)
    assert 0 < rates[THAT] < 1e-5


def test_the_expected_histogram_is_hypergeometric():
    histogram = brent.expected_histogram(np.array([7]), np.array([250]))
    assert histogram == pytest.approx(stats.hypergeom.pmf(np.arange(101), 250, 7, 100))


def test_the_likelihood_ratio_is_one_sided():
    both_sides = stats.power_divergence([20, 180], [10, 190], lambda_="log-likelihood").pvalue
    assert llr_tail(20, 200, 0.05) == pytest.approx(both_sides / 2)
    assert llr_tail(1, 2000, 0.05) > 0.999


def test_the_gamma_poisson_tail_is_a_negative_binomial():
    assert gamma_poisson_tail(9, 3.0, 1.5) == pytest.approx(stats.nbinom.sf(8, 1.5, 1.5 / 4.5))


def test_the_frequency_test_cuts_at_a_share():
    counts = evidence(wug={"np": 86, "that": 10, "inf": 4})
    assert accepted(counts, cutoff=0.1) == {"wug np", "wug that"}
    assert accepted(counts, test="frequency") == {"wug np", "wug that", "wug inf"}


def test_false_discoveries_agree_with_scipy():
    p_values = np.random.default_rng(0).random(200) ** 4
    adjusted = stats.false_discovery_control(np.append(p_values, np.ones(100)))[:200]
    assert (benjamini_hochberg(p_values, 0.05, 300) == (adjusted <= 0.05)).all()


def test_the_most_confident_entries_keep_within_a_rate_of_errors():
    assert most_confident(np.array([0.8, 1.0, 0.3, 0.95]), 0.1).tolist() == [True, True, False, True]


@pytest.mark.parametrize(
    ("reader", "settings", "test"),
    [
        ("parser", {}, "profile"),
        ("manning", {}, "binomial"),
        ("parser", {"alpha": 0.01}, "binomial"),
        ("brent", {"cutoff": 0.1}, "frequency"),
    ],
)
def test_the_reader_or_a_number_picks_the_test(reader, settings, test):
    assert resolve(Settings(**settings), reader).test == test


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"test": "chi"}, "unknown test 'chi'"),
        ({"favour": "all"}, "unknown favour"),
        ({"alpha": 2.0}, "--alpha must be above 0 and below 1"),
        ({"fdr": float("nan")}, "--fdr must be above 0"),
        ({"test": "profile", "cutoff": 0.1}, "--cutoff does not apply"),
        ({"alpha": 0.1, "fdr": 0.1}, "not both"),
        ({"calibration": {"format": 0, "reader": "parser"}}, "run `lexdb calibrate` again"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(UsageError, match=message):
        resolve(Settings(**settings), "parser")
