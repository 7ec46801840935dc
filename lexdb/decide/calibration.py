"""Fitting the tests to a dictionary."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from lexdb.decide import markers, profile
from lexdb.decide.evidence import Evidence
from lexdb.decide.parameters import Parameters, shipped
from lexdb.decide.regression import gamma_poisson, logistic
from lexdb.decide.settings import ALPHAS, LEAST_CONFIDENCE
from lexdb.decide.statistics import Floats, Integers, binomial_tail
from lexdb.decide.tallies import Tallies, tally
from lexdb.errors import UsageError
from lexdb.frames import BRENT_FRAMES, FRAMES, NO_FRAME, NP_PRT, PRT, QUOTE, THAT
from lexdb.gold.dictionary import Dictionary

HAS, LACKS, UNKNOWN = 1, 0, -1
#: A frame that the dictionary cannot express is judged by its own counts, as this like frame would be.
TWINS = {PRT: NP_PRT, QUOTE: THAT}
#: How hard weights are held to their prior: those of all frames together, and a frame's on each kind of feature.
POOLED, WHOLE, OWN, INTERCEPT = 3.0, 25.0, 8.0, 0.3
#: A verb with this many tokens is common. Fitting needs LEAST_VERBS of the dictionary's with FEW tokens.
COMMON, FEW, LEAST_VERBS = 50, 10, 20
#: Where fitting the false cues starts: the rate from each source, and the gamma's shape.
LEAK, SHAPE = 0.003, 1.0
#: The error rates tried for the plain tests.
RATES = np.geomspace(0.0001, 0.5, 38).round(4)


class Sample(NamedTuple):
    """A corpus's counts beside what a dictionary says."""

    tallies: Tallies
    labels: Integers  # verbs by frames: HAS, LACKS or UNKNOWN


def calibrate(evidence: Evidence, reader: str, dictionary: Dictionary) -> dict[str, Any]:
    """Move the shipped parameters towards a dictionary, as far as its entries warrant, and return them as JSON.

    Frames that the dictionary cannot express keep theirs, and so does the test on markers.
    """
    known = sample(evidence, dictionary)
    frames = [f for f in range(NO_FRAME) if (known.labels[:, f] != UNKNOWN).any()]
    if reader == "brent":
        frames = [f for f in frames if FRAMES[f] in BRENT_FRAMES]
    verbs = int(((known.labels[:, frames] != UNKNOWN).any(axis=1) & (known.tallies.totals >= FEW)).sum())
    if verbs < LEAST_VERBS:
        raise UsageError(
            f"calibrating needs {LEAST_VERBS} of the dictionary's verbs with {FEW} or more tokens in the corpus, "
            f"and there are {verbs}: learn more text, or use a larger dictionary"
        )
    return _refit(shipped(reader), [known], frames).as_json(reader)


def sample(evidence: Evidence, dictionary: Dictionary) -> Sample:
    number = {verb: place for place, verb in enumerate(evidence.verbs)}
    entries = [(number[v], FRAMES.index(f), optional) for v, f, optional in dictionary.entries if v in number]
    verb, frame, optional = np.array(entries, int).reshape(-1, 3).T
    labels = np.full((len(number), NO_FRAME), UNKNOWN)
    labels[np.ix_(np.unique(verb), np.isin(FRAMES, dictionary.frames))] = LACKS
    labels[verb, frame] = np.where(optional, UNKNOWN, HAS)
    return Sample(tally(evidence), labels)


def fit(samples: Sequence[Sample], marker_weights: Floats) -> Parameters:
    """Fit the frames' parameters afresh. The first sample is the largest; the others teach what size does."""
    adjuncts = markers.adjunct_rates(samples[0].tallies)
    features, frame, label, weight = _examples(samples, adjuncts)
    own = np.column_stack([features[:, profile.WHOLE_FEATURES : -1], np.eye(NO_FRAME)[frame]])
    pooled = logistic(own, label, weight, np.zeros(own.shape[1]), np.full(own.shape[1], POOLED))
    weights = np.zeros((NO_FRAME, features.shape[1]))
    weights[:, profile.WHOLE_FEATURES : -1], weights[:, -1] = pooled[:-NO_FRAME], pooled[-NO_FRAME:]
    for silent, twin in TWINS.items():
        rows, part = frame == twin, slice(profile.WHOLE_FEATURES, None)
        weights[silent, part] = logistic(
            features[rows, part], label[rows], weight[rows], weights[twin, part], _stiffness(features)[part]
        )
    leaks = np.tile([*[LEAK] * (NO_FRAME + 2), SHAPE], (NO_FRAME, 1))
    typical, bounds = np.full(NO_FRAME, 0.05), np.full((len(ALPHAS), NO_FRAME), 0.02)
    start = Parameters(leaks, weights, typical, bounds, adjuncts, marker_weights)
    fitted = _refit(start, samples, [f for f in range(NO_FRAME) if f not in TWINS])
    for silent, twin in TWINS.items():
        fitted.leaks[silent], fitted.typical[silent] = fitted.leaks[twin], fitted.typical[twin]
        fitted.leaks[silent, [silent, twin]] = fitted.leaks[twin, [twin, silent]]
        fitted.bounds[:, silent] = fitted.bounds[:, twin]
    return fitted


def _refit(prior: Parameters, samples: Sequence[Sample], frames: Sequence[int]) -> Parameters:
    features, frame, label, weight = _examples(samples, prior.adjuncts)
    fitted = replace(prior, **{name: array.copy() for name, array in vars(prior).items()})
    tallies, labels = samples[0]
    sources, totals = profile.sources(tallies), tallies.totals
    for f in frames:
        rows = frame == f
        fitted.weights[f] = logistic(
            features[rows], label[rows], weight[rows], prior.weights[f], _stiffness(features)
        )
        lacking, others = sources[labels[:, f] == LACKS], np.arange(prior.leaks.shape[1]) != f
        fitted.leaks[f, f] = 0
        fitted.leaks[f, others] = gamma_poisson(
            lacking[:, others[:-1]], lacking[:, f], prior.leaks[f, others]
        )
        having = (labels[:, f] == HAS) & (totals >= COMMON)
        fitted.typical[f] = np.median([*tallies.counts[having, f] / totals[having], prior.typical[f]])
        if rows.any():
            chance = special.expit(features[rows] @ fitted.weights[f])
            fitted.bounds[:, f] = _bounds(samples, f, (chance + label[rows]) / 2)
    return fitted


def _stiffness(features: Floats) -> Floats:
    own = features.shape[1] - profile.WHOLE_FEATURES - 1
    return np.array([WHOLE] * profile.WHOLE_FEATURES + [OWN] * own + [INTERCEPT])


def _examples(samples: Sequence[Sample], adjuncts: Floats) -> tuple[Floats, Integers, Floats, Floats]:
    """The features, frame, label and weight of each entry that was seen and that the dictionary judges."""
    pieces = []
    for tallies, labels in samples:
        verb, frame = tallies.seen
        rows = labels[verb, frame] != UNKNOWN
        pieces.append((profile.features(tallies, adjuncts)[rows], frame[rows], labels[verb, frame][rows]))
    features, frame, label = map(np.concatenate, zip(*pieces, strict=True))
    return features, frame, label.astype(float), np.full(len(label), len(samples) ** -0.5)


def _bounds(samples: Sequence[Sample], frame: int, truth: Floats) -> Floats:
    """For each operating point, the rate with which the binomial test accepts the entries most worth having."""
    pairs = []
    for tallies, labels in samples:
        rows = (tallies.counts[:, frame] > 0) & (labels[:, frame] != UNKNOWN)
        pairs.append([tallies.counts[rows, frame], tallies.totals[rows]])
    count, total = np.concatenate(pairs, axis=1)
    accepted = binomial_tail(count, total, RATES[:, None]) < ALPHAS["balance"]
    worth = truth[:, None] - list(LEAST_CONFIDENCE.values())
    return np.asarray(RATES[::-1][(accepted[::-1] @ worth).argmax(axis=0)])


def marker_labels(evidence: Evidence, tallies: Tallies, dictionary: Dictionary) -> Integers:
    """Whether a dictionary names each preposition seen. It is silent on a verb's frame where it names none."""
    named = set(dictionary.markers)
    judged = {(verb, frame) for verb, frame, _ in named}
    keys = (
        (evidence.verbs[verb], FRAMES[frame], evidence.markers[marker])
        for verb, frame, marker in zip(*tallies.marked, strict=True)
    )
    labels = np.array([key in named if key[:2] in judged else UNKNOWN for key in keys], int)
    return np.where(markers.is_preposition(tallies.marked[1]), labels, UNKNOWN)


def fit_markers(samples: Sequence[Evidence], dictionary: Dictionary) -> Floats:
    """The weights that tell governed prepositions. The first sample is the largest."""
    tallied = list(map(tally, samples))
    adjuncts = markers.adjunct_rates(tallied[0])
    features = np.concatenate([markers.features(t, markers.contrast(t, adjuncts)) for t in tallied])
    label = np.concatenate([marker_labels(e, t, dictionary) for e, t in zip(samples, tallied, strict=True)])
    rows, size = label != UNKNOWN, features.shape[1]
    return logistic(features[rows], label[rows] * 1.0, np.ones(rows.sum()), np.zeros(size), np.ones(size))
