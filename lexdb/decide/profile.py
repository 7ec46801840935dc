"""The profile test: a frame is judged by its own counts, and by everything else that its verb does."""

from typing import NamedTuple

import numpy as np
from scipy import special

from lexdb.decide import markers
from lexdb.decide.statistics import Floats, gamma_poisson_tail, root_share, surprise
from lexdb.decide.tallies import ALL, GOVERNED, RECIPIENT, SURE, TIGHT, VIEWS, Tallies, purity
from lexdb.frames import INF, NO_FRAME, NP_INF, NP_PP
from lexdb.intervals import wilson
from lexdb.memory import release_memory

#: How many of the commonest prepositions describe a verb.
PREPOSITIONS = 13
#: How many uses hint at another frame: see `_whole`.
HINTS = 4
#: For each frame, which of a verb's features tell of something else. Its own counts are the entry's features.
ELSEWHERE = np.hstack(
    [*[1 - np.eye(NO_FRAME)] * 3, np.ones((NO_FRAME, len(VIEWS) + PREPOSITIONS + 2 * HINTS))]
)
#: In a frame's weights, so many for the verb's features come before those for the entry's.
WHOLE_FEATURES = ELSEWHERE.shape[1]
#: A verb's frequency is taken as if the corpus had this many more tokens: a few pages make no verb common.
PADDING = 20_000
#: No feature that tells of another frame goes higher, so that an extreme verb is not judged by extrapolation.
CEILING = 2.0


class Null(NamedTuple):
    """For each entry seen: the share that its verb would show without the frame, and the count's p-value."""

    rate: Floats
    p_value: Floats


class Features(NamedTuple):
    whole: Floats  # a row for each verb
    own: Floats  # a row for each entry seen, ending in a 1
    null: Null


def sources(tallies: Tallies) -> Floats:
    """What false cues come from: each verb's tokens by frame, and a constant."""
    return np.column_stack([tallies.views[ALL], np.ones(len(tallies.counts))])


def describe(tallies: Tallies, leaks: Floats, found: markers.Contrast) -> Features:
    null = _null(tallies, leaks)
    own = _own(tallies, null, found)
    release_memory()
    return Features(_whole(tallies), own, null)


def confidence(tallies: Tallies, features: Features, weights: Floats) -> Floats:
    """For each entry seen, the chance that a dictionary would list it.

    It is never below the share of the verb's tokens that the frame surely has; or below that share's square,
    where a prepositional phrase may be an adjunct.
    """
    verb, frame = tallies.seen
    whole, own = np.split(weights, [WHOLE_FEATURES], axis=1)
    odds = (features.whole @ (whole * ELSEWHERE).T)[verb, frame] + (features.own @ own.T)[
        np.arange(len(frame)), frame
    ]
    share, _ = wilson(tallies.views[TIGHT, verb, frame], tallies.view_totals[verb, ALL])
    return np.asarray(
        np.maximum(special.expit(odds), np.where(markers.is_preposition(frame), share**2, share))
    )


def _null(tallies: Tallies, leaks: Floats) -> Null:
    """False cues leak from a verb's other frames (`np_np` from `np`), faster with some verbs than others."""
    verb, frame = tallies.seen
    expected = (sources(tallies) @ leaks[:, :-1].T)[verb, frame]
    count = tallies.views[ALL, verb, frame]
    others = tallies.view_totals[verb, ALL] - count + 1
    return Null(expected / (expected + others), gamma_poisson_tail(count, expected, leaks[frame, -1]))


def _whole(tallies: Tallies) -> Floats:
    """What a verb is like: its frames, its cues, its prepositions and its frequency."""
    totals = tallies.view_totals
    counts, sure = tallies.views[[ALL, SURE], :, :NO_FRAME]
    total = totals[:, [ALL]]
    prepositions = markers.preposition_counts(tallies)
    hints = np.column_stack(
        [
            prepositions[1, :, markers.PREPOSITIONS.index("as")],  # regard it as true: np_pred
            tallies.views[GOVERNED, :, NP_INF],  # believe it to be true: np_pred
            tallies.views[GOVERNED, :, INF],  # seem to be tired: pred
            tallies.views[RECIPIENT, :, NP_PP],  # give it to her: np_np
        ]
    )
    frames = np.hstack([root_share(counts, total), root_share(sure, totals[:, [SURE]]), np.log1p(sure) / 2])
    frequency = np.minimum(tallies.totals / (tallies.totals.sum() + PADDING), 0.01)
    return np.column_stack(
        [
            np.minimum(frames, CEILING),
            root_share(totals[:, 1:], total),
            root_share(prepositions.sum(axis=0)[:, :PREPOSITIONS], total),
            root_share(hints, total),
            np.log1p(hints) / 2,
            np.log(frequency + 1e-5) + 8,
        ]
    )


def _own(tallies: Tallies, null: Null, found: markers.Contrast) -> Floats:
    """How an entry showed itself: how often in each view, how far above its null, and with what markers."""
    verb, frame = tallies.seen
    counts, totals = tallies.views[:, verb, frame].T, tallies.view_totals[verb]
    count, total = counts[:, [ALL]], totals[:, [ALL]]
    best = np.zeros((2, *tallies.counts.shape))
    np.maximum.at(best[0], tallies.marked[:2], surprise(found.p_value))
    np.maximum.at(best[1], tallies.marked[:2], found.tokens)
    return np.column_stack(
        [
            root_share(counts, total),
            root_share(counts[:, 1:], totals[:, 1:]),
            np.log1p(counts) / 2,
            purity(counts),
            np.log((count + 0.3) / (total + 3)) / 2,
            np.log1p(total) / 2,
            surprise(null.p_value),
            np.log(null.rate) / 2,
            best[0, verb, frame],
            root_share(best[1, verb, frame], total[:, 0]),
            np.ones(len(verb)),
        ]
    )
