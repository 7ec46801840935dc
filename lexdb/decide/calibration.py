"""Fitting the tests to a dictionary."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from lexdb.decide import markers, profile
from lexdb.decide.evidence import Evidence
from lexdb.decide.parameters import Parameters, shipped
from lexdb.decide.regression import gamma_poisson, logistic
from lexdb.decide.settings import ALPHAS
from lexdb.decide.statistics import Floats, Integers, binomial_tail
from lexdb.decide.tallies import Tallies, tally
from lexdb.errors import UsageError
from lexdb.frames import BRENT_FRAMES, FRAMES, ING, NO_FRAME, NP_PRT, PRT, QUOTE
from lexdb.gold.dictionary import Dictionary

HAS, LACKS, UNKNOWN = 1, 0, -1
#: A frame that the dictionary cannot express is judged by its own counts, as this like frame would be.
TWINS = {PRT: NP_PRT, QUOTE: ING}
#: How hard the weights on a verb's features and on an entry's are held to their prior: in the regression for
#: all frames together, and in a frame's own.
POOLED, PER_FRAME, INTERCEPT = (100.0, 10.0), (30.0, 20.0), 0.3
#: A verb with this many tokens is common. Fitting needs LEAST_VERBS of the dictionary's with FEW tokens.
COMMON, FEW, LEAST_VERBS = 50, 10, 20
#: Where fitting the false cues starts: the rate from each source, and the gamma's shape.
LEAK, SHAPE = 0.003, 1.0
#: The typical share of a frame that no common verb has.
TYPICAL = 0.05
#: For each operating point, the chance of being right above which a plain test should accept an entry.
WORTH_HAVING = (0.8, 0.47, 0.22)
#: The error rates tried for the plain tests. Of two that do equally well, the higher is taken.
RATES = np.geomspace(0.5, 0.0001, 38).round(4)


class Sample(NamedTuple):
    """A corpus's counts beside what a dictionary says."""

    tallies: Tallies
    labels: Integers  # verbs by frames: HAS, LACKS or UNKNOWN


class Examples(NamedTuple):
    """The entries that were seen and that the dictionary judges, from all samples."""

    features: Floats
    frame: Integers
    label: Floats
    weight: Floats
    tokens: Integers
    total: Integers

    def of(self, frame: int) -> "Examples":
        rows = self.frame == frame
        return Examples._make(column[rows] for column in self)


def calibrate(evidence: Evidence, reader: str, dictionary: Dictionary) -> dict[str, Any]:
    """Move the shipped parameters towards a dictionary, as far as it warrants, and return them as JSON.

    Frames that the dictionary cannot express keep theirs, and so does the test on markers.
    """
    known = sample(evidence, dictionary)
    frames = [f for f in range(NO_FRAME) if (known.labels[:, f] != UNKNOWN).any()]
    if reader == "brent":
        frames = [f for f in frames if FRAMES[f] in BRENT_FRAMES]
    verbs = int(((known.labels[:, frames] != UNKNOWN).any(axis=1) & (known.tallies.totals >= FEW)).sum())
    if verbs < LEAST_VERBS:
        raise UsageError(
            f"calibrating needs {LEAST_VERBS} of the dictionary's verbs with {FEW} or more tokens, "
            f"and there are {verbs}: learn more text, or use a larger dictionary"
        )
    fitted = deepcopy(shipped(reader))
    examples = _examples([known], fitted)
    for frame in frames:
        _fit_frame(fitted, frame, examples.of(frame), known)
    return fitted.as_json(reader)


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
    largest = samples[0]
    leaks = np.array([_leaks(largest, frame) for frame in range(NO_FRAME)])
    typical, bounds = np.full(NO_FRAME, TYPICAL), np.full((len(ALPHAS), NO_FRAME), RATES[-1])
    adjuncts = markers.adjunct_rates(largest.tallies)
    fitted = Parameters(leaks, np.empty(0), typical, bounds, adjuncts, marker_weights)
    examples = _examples(samples, fitted)
    fitted = replace(fitted, weights=_pooled_weights(examples))
    for frame in range(NO_FRAME):
        if frame not in TWINS:
            _fit_frame(fitted, frame, examples.of(frame), largest)
    for silent, twin in TWINS.items():
        like = examples.of(twin)
        like.features[:, : profile.WHOLE_FEATURES] = fitted.weights[silent] = 0
        _fit_frame(fitted, silent, like, largest)
        typical[silent], leaks[silent] = typical[twin], leaks[twin]
        leaks[silent, [silent, twin]] = leaks[twin, [twin, silent]]
    return fitted


def _leaks(known: Sample, frame: int) -> Floats:
    """Fit a frame's false cues on the verbs that lack it."""
    lacking = profile.sources(known.tallies)[known.labels[:, frame] == LACKS]
    others = np.delete(lacking, frame, axis=1)
    prior = np.array([LEAK] * others.shape[1] + [SHAPE])
    return np.insert(gamma_poisson(others, lacking[:, frame], prior), frame, 0)


def _examples(samples: Sequence[Sample], fitted: Parameters) -> Examples:
    """The samples show the same verbs again and again, so each weighs less than 1."""
    pieces = []
    for tallies, labels in samples:
        features = profile.describe(tallies, fitted.leaks, markers.contrast(tallies, fitted.adjuncts))
        rows = labels[tallies.seen] != UNKNOWN
        verb, frame = (column[rows] for column in tallies.seen)
        both = np.hstack([features.whole[verb] * profile.ELSEWHERE[frame], features.own[rows]])
        weight = np.full(len(verb), len(samples) ** -0.5)
        counts = tallies.counts[verb, frame], tallies.totals[verb]
        pieces.append(Examples(both, frame, 1.0 * labels[verb, frame], weight, *counts))
    return Examples._make(map(np.concatenate, zip(*pieces, strict=True)))


def _stiffness(strengths: tuple[float, float], size: int, intercepts: int) -> Floats:
    own = size - profile.WHOLE_FEATURES - intercepts
    return np.repeat([*strengths, INTERCEPT], [profile.WHOLE_FEATURES, own, intercepts])


def _pooled_weights(examples: Examples) -> Floats:
    """One regression for all frames, with an intercept for each. It is the prior of each frame's own."""
    features = np.hstack([examples.features[:, :-1], np.eye(NO_FRAME)[examples.frame]])
    size = features.shape[1]
    weights = logistic(
        features, examples.label, examples.weight, np.zeros(size), _stiffness(POOLED, size, NO_FRAME)
    )
    return np.column_stack([np.tile(weights[:-NO_FRAME], (NO_FRAME, 1)), weights[-NO_FRAME:]])


def _fit_frame(fitted: Parameters, frame: int, examples: Examples, largest: Sample) -> None:
    """Move a frame's weights, error bounds and typical share in `fitted` towards the examples."""
    features, _, label, weight, count, total = examples
    if not len(label):
        return
    stiffness = _stiffness(PER_FRAME, features.shape[1], 1)
    fitted.weights[frame] = logistic(features, label, weight, fitted.weights[frame], stiffness)

    # The bound for an operating point is the one that lets through the entries most worth having.
    # The regression's chances stand in for the labels, which are noisier, and rare verbs count for less.
    chance, say = special.expit(features @ fitted.weights[frame]), total / (total + COMMON)
    pairs, place = np.unique([count, total], axis=1, return_inverse=True)
    worth = [np.bincount(place, say * (chance - least)) for least in WORTH_HAVING]
    accepted = binomial_tail(pairs[0], pairs[1], RATES[:, None]) < ALPHAS["balance"]
    fitted.bounds[:, frame] = RATES[(worth @ accepted.T).argmax(axis=1)]

    tallies, labels = largest
    having = (labels[:, frame] == HAS) & (tallies.totals >= COMMON)
    shares = tallies.counts[having, frame] / tallies.totals[having]
    fitted.typical[frame] = np.median([*shares, fitted.typical[frame]])


def _marker_labels(evidence: Evidence, tallies: Tallies, dictionary: Dictionary) -> Integers:
    """Whether a dictionary names each preposition seen. It is silent on an entry where it names none."""
    named = set(dictionary.markers)
    judged = {(verb, frame) for verb, frame, _ in named}
    words = [markers.SAME.get(word, word) for word in evidence.markers]
    keys = (
        (evidence.verbs[verb], FRAMES[frame], words[marker])
        for verb, frame, marker in zip(*tallies.marked, strict=True)
    )
    labels = np.array([key in named if key[:2] in judged else UNKNOWN for key in keys], int)
    return np.where(markers.is_preposition(tallies.marked[1]), labels, UNKNOWN)


def fit_markers(samples: Sequence[Evidence], dictionary: Dictionary) -> Floats:
    """The weights that tell governed prepositions. The first sample is the largest."""
    tallied = list(map(tally, samples))
    adjuncts = markers.adjunct_rates(tallied[0])
    features = np.concatenate([markers.features(t, markers.contrast(t, adjuncts)) for t in tallied])
    label = np.concatenate([_marker_labels(e, t, dictionary) for e, t in zip(samples, tallied, strict=True)])
    rows, size = label != UNKNOWN, features.shape[1]
    return logistic(features[rows], label[rows] * 1.0, np.ones(rows.sum()), np.zeros(size), np.ones(size))
