"""Brent's estimate of how often a cue appears with a verb that lacks its frame. It needs no dictionary.

Verbs without the frame pile up at the low end of a histogram of cue counts, in a binomial heap.
The estimate is the mean of the low end that looks most like a binomial.
"""

import numpy as np

from lexdb.decide.statistics import Floats, Integers, log_choose
from lexdb.frames import FRAMES

#: Brent's rates on the Brown corpus. They stand in while a corpus is too small to give its own.
BROWN_RATES = {
    "np": 0.0132,
    "that": 0.0037,
    "inf": 0.0048,
    "np_that": 0.0002,
    "np_inf": 0.0005,
    "np_np": 0.0004,
}
SAMPLE = 100  # the tokens taken from each verb
LEAST_VERBS = 50  # how many verbs must have that many tokens


def error_rates(counts: Integers, totals: Integers) -> Floats:
    """A rate for each frame, from a table of verbs by frames and the verbs' token counts."""
    rates = np.array([BROWN_RATES.get(frame, BROWN_RATES["np"]) for frame in FRAMES])
    common = totals >= SAMPLE
    if common.sum() >= LEAST_VERBS:
        least = 0.5 / totals[common].sum()  # half a cue in all, so that no rate is zero
        for frame in map(FRAMES.index, BROWN_RATES):
            rates[frame] = max(fit_low_end(expected_histogram(counts[common, frame], totals[common])), least)
    return rates


def expected_histogram(counts: Integers, totals: Integers) -> Floats:
    """How many verbs have 0, 1, 2... cues among SAMPLE of their tokens drawn at random."""
    cues, m, n = np.arange(SAMPLE + 1), counts[:, None], totals[:, None]
    chance = np.exp(log_choose(m, cues) + log_choose(n - m, SAMPLE - cues) - log_choose(n, SAMPLE))
    return np.asarray(chance.sum(axis=0))


def fit_low_end(histogram: Floats) -> float:
    """The rate of the binomial that is nearest, in squared error, to the histogram cut off at some point."""
    cues = np.arange(SAMPLE + 1)
    heaps = np.tril(np.tile(histogram, (SAMPLE + 1, 1)))[1:]
    heaps = heaps[heaps.any(axis=1)]
    heaps /= heaps.sum(axis=1, keepdims=True)
    rates = (heaps @ cues / SAMPLE)[:, None]
    binomials = np.exp(log_choose(SAMPLE, cues)) * rates**cues * (1 - rates) ** (SAMPLE - cues)
    return min(float(rates[((heaps - binomials) ** 2).sum(axis=1).argmin(), 0]), 0.5)
