"""Interpolated estimates: level i is `L * relative frequency + (1 - L) * level i - 1`, down to uniform."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.grammar.lexicalised.estimates import Keys, applies, history_key, outcome_key
from lexdb.grammar.lexicalised.steps import CONDITIONS, DISTRIBUTIONS, PREDICTED
from lexdb.grammar.rules import Floats, Ints

#: A history's bucket is the size of its count, and the size of its count per distinct outcome.
_COUNT_SIZES, _RATIO_SIZES = 12, 8
_BUCKETS = _COUNT_SIZES * _RATIO_SIZES
#: The 5 of Collins's `f / (f + 5u)`.
_DIVERSITY = 5.0
#: A bucket with fewer held-out events keeps Collins's formula.
_ENOUGH_EVENTS = 30
_LEAST_WEIGHT, _MOST_WEIGHT = 0.001, 0.9995
_ROUNDS = 25


class Smoothed(NamedTuple):
    """A history's value is 1 - L. An outcome's is L times its relative frequency."""

    keys: Keys
    values: NDArray[np.float32]
    likelihoods: list[float]  # of the held-out steps, before each round of EM and after the last


class _Level(NamedTuple):
    histories: Keys  # sorted, as are the outcomes
    weights: Floats
    buckets: NDArray[np.intp]
    outcomes: Keys
    frequencies: Floats
    owners: NDArray[np.intp]  # each outcome's history


def smooth(steps: Ints, held_out: Ints, sizes: Ints) -> Smoothed:
    """Count `steps`, and fit L on any that are `held_out`. `sizes` counts each kind's outcomes."""
    keys, values, likelihoods = [], [], np.zeros(_ROUNDS + 1 if len(held_out) else 0)
    for kind in range(len(DISTRIBUTIONS)):
        levels = list(_count(kind, steps[applies(kind, steps.T)].T))
        if len(held_out):
            likelihoods += _fit(kind, levels, held_out[applies(kind, held_out.T)].T, 1 / sizes[kind])
        for level in levels:
            keys += [level.histories, level.outcomes]
            values += [1 - level.weights, level.weights[level.owners] * level.frequencies]
    return Smoothed(np.concatenate(keys), np.concatenate(values, dtype=np.float32), likelihoods.tolist())


def _count(kind: int, fields: Ints) -> Iterator[_Level]:
    """A history that was seen once is not extended: a longer one would only repeat it."""
    history = np.full(fields.shape[1], kind, np.int64)
    for first, second in CONDITIONS[kind, : len(DISTRIBUTIONS[kind][1])]:
        if not len(history):
            return
        history = history_key(history, fields[first], fields[second])
        histories, places, seen = np.unique(history, return_inverse=True, return_counts=True)
        keys = outcome_key(history, fields[PREDICTED[kind]])
        outcomes, examples, together = np.unique(keys, return_index=True, return_counts=True)
        owners = places[examples]
        distinct = np.bincount(owners)
        size = np.minimum(np.log2(seen), _COUNT_SIZES - 1).astype(np.intp)
        ratio = np.minimum(np.log2(seen / distinct * 4 / 3), _RATIO_SIZES - 1).astype(np.intp)
        weights = seen / (seen + _DIVERSITY * distinct)
        yield _Level(
            histories, weights, size * _RATIO_SIZES + ratio, outcomes, together / seen[owners], owners
        )
        repeated = seen[places] > 1
        history, fields = history[repeated], fields[:, repeated]


def _fit(kind: int, levels: list[_Level], fields: Ints, uniform: float) -> Floats:
    """Set the levels' weights by EM, and return the log likelihoods. Arrays are (level, event)."""
    frequencies, weights, buckets = _evidence(kind, levels, fields)
    seen = weights > 0

    def sums(values: Floats | NDArray[np.bool_]) -> Floats:
        return np.bincount(buckets[seen], values[seen], len(levels) * _BUCKETS).astype(np.float64)

    events = sums(seen)
    fitted, free = sums(weights) / np.maximum(events, 1), seen & (events[buckets] >= _ENOUGH_EVENTS)
    likelihoods = np.zeros(_ROUNDS + 1)
    for turn in range(_ROUNDS + 1):
        used = fitted.clip(_LEAST_WEIGHT, _MOST_WEIGHT)
        total, stopped, reached = _expectations(frequencies, np.where(free, used[buckets], weights), uniform)
        likelihoods[turn] = np.log(total).sum()
        fitted = sums(stopped) / np.maximum(sums(reached), 1e-300)
    for number, level in enumerate(levels):
        places = number * _BUCKETS + level.buckets
        np.copyto(level.weights, used[places], where=events[places] >= _ENOUGH_EVENTS)
    return likelihoods


def _evidence(kind: int, levels: list[_Level], fields: Ints) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """Each event's relative frequency, weight and bucket. The weight is 0 where the history is unseen."""
    history, rows = np.full(fields.shape[1], kind, np.int64), []
    for number, (level, (first, second)) in enumerate(zip(levels, CONDITIONS[kind], strict=False)):
        history = history_key(history, fields[first], fields[second])
        place, seen = _find(level.histories, history)
        outcome, together = _find(level.outcomes, outcome_key(history, fields[PREDICTED[kind]]))
        bucket = number * _BUCKETS + level.buckets[place]
        rows.append((level.frequencies[outcome] * together, level.weights[place] * seen, bucket))
    frequencies, weights, buckets = map(np.array, zip(*rows, strict=True))
    return frequencies, weights, buckets


def _find(keys: Keys, wanted: Keys) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    places = np.searchsorted(keys, wanted) % len(keys)
    return places, keys[places] == wanted


def _expectations(frequencies: Floats, weights: Floats, uniform: float) -> tuple[Floats, Floats, Floats]:
    """Each event's probability, and the chances that its back-off stopped at, and reached, each level."""
    passed = np.cumprod(1 - weights[::-1], axis=0)[::-1]
    shares = weights * frequencies
    shares[:-1] *= passed[1:]
    reached = np.cumsum(shares, axis=0) + passed[0] * uniform
    return reached[-1], shares / reached[-1], reached / reached[-1]
