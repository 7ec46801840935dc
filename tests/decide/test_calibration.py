import json

import numpy as np
import pytest
from scipy import special

from lexdb.decide.calibration import calibrate, fit, fit_markers, sample
from lexdb.decide.parameters import shipped
from lexdb.decide.regression import gamma_poisson, logistic
from lexdb.errors import UsageError
from lexdb.frames import FRAMES, THAT
from lexdb.gold.dictionary import Draft
from tests.decide.counts import accepted, evidence, findings


def world(name, verbs):
    """`that` shows in a tenth of the tokens of verbs without it, and in half of those of verbs with it."""
    random, counts, draft = np.random.default_rng(verbs), {}, Draft()
    for number in range(verbs):
        verb, has = f"{name}{number:03}", number % 2
        shares = [0.3, 0.5, 0.18, 0.02] if has else [0.86, 0.1, 0.02, 0.02]
        uses = random.multinomial(300, shares) + 1
        counts[verb] = dict(zip(["np", "that", "pp:on", "pp:in"], uses, strict=True))
        draft.add(verb, "np")
        if has:
            draft.add(verb, "that")
            draft.add(verb, "pp", ["on"])
    return evidence(**counts), draft.finish("table", ["np", "pp", "that"])


def errors(counts, dictionary, **settings):
    learned = {name for name in accepted(counts, **settings) if ":" not in name}
    return len(learned ^ {f"{verb} {frame}" for verb, frame, _ in dictionary.entries})


@pytest.mark.parametrize("test", ["profile", "binomial"])
def test_a_calibration_carries_over_to_other_verbs(test):
    seen, dictionary = world("seen", 200)
    calibration = json.loads(json.dumps(calibrate(seen, "parser", dictionary), allow_nan=False))
    assert "seen" not in json.dumps(calibration)
    assert errors(*world("new", 60), test=test) > 20
    assert errors(*world("new", 60), test=test, calibration=calibration) <= 2


def test_frames_that_the_dictionary_lacks_keep_their_parameters():
    counts, dictionary = world("v", 40)
    weights = np.array(calibrate(counts, "parser", dictionary)["weights"])
    moved = {FRAMES[frame] for frame in np.nonzero(weights != shipped("parser").weights)[0]}
    assert moved == {"np", "pp", "that"}


def test_too_few_verbs_are_refused():
    counts, dictionary = world("v", 5)
    with pytest.raises(UsageError, match=r"needs 20 of the dictionary's verbs.* there are 5"):
        calibrate(counts, "parser", dictionary)
    with pytest.raises(UsageError, match="there are 0"):
        calibrate(evidence(), "parser", dictionary)


def test_a_fresh_fit_learns_frames_nulls_and_markers():
    counts, dictionary = world("seen", 200)
    fitted = fit([sample(counts, dictionary)], fit_markers([counts], dictionary))
    assert fitted.typical[THAT] == pytest.approx(0.5, abs=0.02)
    others, truth = world("new", 60)
    assert errors(others, truth, calibration=fitted.as_json("parser")) == 0
    found = findings(others, calibration=fitted.as_json("parser"))
    assert found["new000 that"].error_rate == pytest.approx(0.1, abs=0.02)
    assert found["new001 pp:on"].confidence > 0.9 > 0.1 > found["new001 pp:in"].confidence


def test_logistic_regression_recovers_its_weights():
    random = np.random.default_rng(0)
    features = random.normal(size=(20_000, 3))
    label = 1.0 * (random.random(20_000) < special.expit(features @ [2, -1, 0]))
    weights = logistic(features, label, np.ones(20_000), np.full(3, -20.0), np.full(3, 0.01))
    assert weights == pytest.approx([2, -1, 0], abs=0.07)


def test_gamma_poisson_regression_recovers_its_rates():
    random = np.random.default_rng(0)
    sources = random.uniform(0, 500, (5000, 2))
    count = random.poisson(sources @ [0.05, 0.01] * random.gamma(2, 1 / 2, 5000))
    assert gamma_poisson(sources, count, np.array([0.003, 0.003, 1])) == pytest.approx(
        [0.05, 0.01, 2], rel=0.1
    )
