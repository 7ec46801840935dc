"""Tail probabilities. `count` is m, the tokens with a frame's cue, and `total` is n, all of a verb's."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def binomial_tail(count: ArrayLike, total: ArrayLike, rate: ArrayLike) -> Floats:
    """P(X >= count) for X ~ Binomial(total, rate)."""
    return np.asarray(special.bdtrc(np.subtract(count, 1), total, rate))


def binomial_head(count: ArrayLike, total: ArrayLike, rate: ArrayLike) -> Floats:
    """P(X <= count) for X ~ Binomial(total, rate)."""
    return np.asarray(special.bdtr(count, total, rate))


def log_choose(total: ArrayLike, count: ArrayLike) -> Floats:
    """The logarithm of the binomial coefficient; minus infinity where `count` is out of range."""
    n, m = np.asarray(total), np.asarray(count)
    return np.asarray(special.gammaln(n + 1) - special.gammaln(m + 1) - special.gammaln(n - m + 1))


def signed_root(count: ArrayLike, total: ArrayLike, rate: ArrayLike) -> Floats:
    """The root of the log-likelihood ratio G², negative where the share is below `rate`."""
    m, n = np.asarray(count), np.asarray(total)
    expected = n * np.asarray(rate)
    ratio = 2 * (special.rel_entr(m, expected) + special.rel_entr(n - m, n - expected))
    return np.asarray(np.sign(m - expected) * np.sqrt(np.maximum(ratio, 0)))


def llr_tail(count: ArrayLike, total: ArrayLike, rate: ArrayLike) -> Floats:
    """The one-sided p-value of the log-likelihood ratio test of a share against `rate`."""
    return np.asarray(special.ndtr(-signed_root(count, total, rate)))


def benjamini_hochberg(p_value: Floats, rate: float, hypotheses: int) -> Flags:
    """The discoveries at a false discovery `rate`. Hypotheses beyond those given have p = 1."""
    ranked = np.sort(p_value)
    passing = ranked[ranked * hypotheses <= rate * np.arange(1, len(ranked) + 1)]
    return np.asarray(p_value <= passing.max(initial=-1.0))


def most_confident(confidence: Floats, rate: float) -> Flags:
    """The most entries whose expected share of errors is within `rate`. Ties stand or fall together."""
    doubt, tied = np.unique(1 - confidence, return_counts=True)
    passing = doubt[np.cumsum(doubt * tied) <= rate * np.cumsum(tied)]
    return np.asarray(1 - confidence <= passing.max(initial=-1.0))


def gamma_poisson_tail(count: ArrayLike, mean: ArrayLike, shape: ArrayLike) -> Floats:
    """P(X >= count) for a Poisson count whose `mean` is multiplied by a gamma factor of this `shape`."""
    return np.asarray(special.betainc(count, shape, np.divide(mean, np.add(mean, shape))))


def surprise(p_value: Floats) -> Floats:
    """A p-value on a scale from 0 to about 4, on which ever smaller ones add less and less."""
    return np.asarray(np.log1p(-np.log(np.maximum(p_value, 1e-30))))


def root_share(count: Floats, total: Floats) -> Floats:
    """A share on a scale from 0 to 3 on which small ones matter, drawn towards 0 while the tokens are few."""
    return np.asarray(3 * np.sqrt(count / (total + 3)))
