"""The profile test: a frame is judged by its own counts, and by everything else that its verb does."""

from typing import NamedTuple

import numpy as np

from lexdb.decide import markers
from lexdb.decide.statistics import Floats, gamma_poisson_tail
from lexdb.decide.tallies import ALL, SURE, VIEWS, Tallies
from lexdb.frames import NO_FRAME

#: How many of the features, the first, describe the verb as a whole.
WHOLE_FEATURES = 2 * NO_FRAME + len(VIEWS) - 1


class Null(NamedTuple):
    """For each entry seen: the share that its verb would show without the frame, and the count's p-value."""

    rate: Floats
    p_value: Floats


def sources(tallies: Tallies) -> Floats:
    """What false cues come from: each verb's tokens by frame, and a constant."""
    return np.column_stack([tallies.views[ALL], np.ones(len(tallies.counts))])


def null(tallies: Tallies, leaks: Floats) -> Null:
    """False cues leak from a verb's other frames (`np_np` from `np`), faster with some verbs than others."""
    verb, frame = tallies.seen
    counts = tallies.views[ALL]
    expected = (sources(tallies) @ leaks[:, :-1].T)[verb, frame]
    count = counts[verb, frame]
    others = counts.sum(axis=1)[verb] - count + 1
    return Null(expected / (expected + others), gamma_poisson_tail(count, expected, leaks[frame, -1]))


def _root_share(count: Floats, total: Floats) -> Floats:
    """A share on a scale where small ones matter, drawn towards 0 while the tokens are few."""
    return np.asarray(3 * np.sqrt(count / (total + 3)))


def _whole(tallies: Tallies) -> Floats:
    """What a verb is like: a row for each."""
    totals = tallies.views.sum(axis=2).T
    counts, sure, total = tallies.views[ALL, :, :NO_FRAME], tallies.views[SURE, :, :NO_FRAME], totals[:, :1]
    return np.hstack([_root_share(counts, total), np.log1p(sure) / 2, _root_share(totals[:, 1:], total)])


def _own(tallies: Tallies, adjuncts: Floats) -> Floats:
    """How an entry showed itself: a row for each that was seen."""
    verb, frame = tallies.seen
    counts, total = tallies.views[:, verb, frame].T, tallies.views[ALL].sum(axis=1)[verb, None]
    found = markers.contrast(tallies, adjuncts)
    best = np.zeros((2, *tallies.counts.shape))
    np.maximum.at(best[0], tallies.marked[:2], found.surprise)
    np.maximum.at(best[1], tallies.marked[:2], found.count)
    return np.column_stack(
        [
            _root_share(counts, total),
            np.log1p(counts) / 2,
            np.log((counts[:, :1] + 0.3) / (total + 3)) / 2,
            np.log1p(total) / 2,
            best[0, verb, frame],
            _root_share(best[1, verb, frame], total[:, 0]),
        ]
    )


def features(tallies: Tallies, adjuncts: Floats) -> Floats:
    """A row for each entry seen: its verb's features, its own, and a 1."""
    verb, _ = tallies.seen
    return np.column_stack([_whole(tallies)[verb], _own(tallies, adjuncts), np.ones(len(verb))])
