"""Governed prepositions and particles, told from adjuncts.

Any verb is followed by *in* or *on* now and then. A preposition is governed if the verb has it far more often
than verbs at large do in the same position. Phrases of time and measure (*on Tuesday*) are no evidence.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from lexdb.decide.statistics import Flags, Floats, Integers, gamma_poisson_tail, root_share, surprise
from lexdb.decide.tallies import ALL, TIGHT, Tallies, purity
from lexdb.frames import INTRANS, NP, NP_PP, NP_PRT, PP, PRT

#: The prepositions with a rate of their own as adjuncts. The last stands for all others.
PREPOSITIONS = (
    *("in", "on", "at", "to", "for", "with", "from", "by", "as", "of", "into", "about", "over"),
    *("through", "against", "under", "like", "after", "before", "during", "between", "without", "within", ""),
)
#: Other spellings of a preposition.
SAME = {"upon": "on", "toward": "towards"}
#: Every event has a place, so these must stand out from a rate this many times as high.
LOCATIVES, LOCATIVE_FACTOR = ("in", "on", "at"), 2
#: The frames among which a marker's frame is one choice. The verb's other tokens count for ELSEWHERE each.
BARE, WITH_OBJECT = [INTRANS, PP, PRT], [NP, NP_PP, NP_PRT]
ELSEWHERE = 0.1
#: How often a particle is read where there is none, and how often a word that may be a preposition is.
FALSE_PARTICLE, MISREAD = 0.001, 0.0025
#: The part of a marker's uses in which an object is missed or invented: "put [it] down" read as `prt`.
CROSSED = 0.02
#: The shape of the gamma factor by which verbs differ in their adjuncts.
SHAPE = 1.5
#: In estimating the adjunct rates: the tokens that a verb needs, and the part of verbs taken not to govern.
COMMON, UNGOVERNED = 30, 0.9


class Contrast(NamedTuple):
    """Each marker seen with a verb, set against what adjuncts and misreadings would give."""

    tokens: Floats  # those that are no phrase of time or measure
    room: Floats  # the tokens that could have had it
    rate: Floats
    p_value: Floats


def is_preposition(frame: Integers) -> Flags:
    return np.isin(frame, (PP, NP_PP))


def preposition_numbers(tallies: Tallies) -> Integers:
    """Each marker's place in PREPOSITIONS."""
    places = {word: place for place, word in enumerate(PREPOSITIONS)}
    return np.array([places.get(SAME.get(word, word), places[""]) for word in tallies.markers], int)[
        tallies.marked[2]
    ]


def _room(tallies: Tallies) -> Floats:
    """For each verb, the tokens without an object and those with one."""
    counts = tallies.views[ALL]
    near = np.array([counts[:, frames].sum(axis=1) for frames in (BARE, WITH_OBJECT)])
    return np.asarray(near + ELSEWHERE * (counts.sum(axis=1) - near))


def contrast(tallies: Tallies, adjuncts: Floats) -> Contrast:
    verb, frame, marker = tallies.marked
    side = np.isin(frame, WITH_OBJECT).astype(int)
    count, room = tallies.marker_views[TIGHT], _room(tallies)[side, verb]
    number = preposition_numbers(tallies)
    misread = np.where(number == PREPOSITIONS.index(""), FALSE_PARTICLE, MISREAD)
    _, pair = np.unique(
        (verb * len(tallies.markers) + marker) * 2 + is_preposition(frame), return_inverse=True
    )
    across = np.bincount(pair, count)[pair] - count
    rate = np.where(is_preposition(frame), adjuncts[side, number], misread) + CROSSED * across / room
    rate = np.minimum(rate, 1 / 3)
    p_value = gamma_poisson_tail(count, (room - count + 1) * rate / (1 - rate), SHAPE)
    return Contrast(count, room, rate, np.where(count > 0, p_value, 1))


def preposition_counts(tallies: Tallies) -> Floats:
    """For `pp` and `np_pp`, verbs by PREPOSITIONS."""
    verb, frame, _ = tallies.marked
    counts = np.zeros((2, len(tallies.counts), len(PREPOSITIONS)))
    place = (frame == NP_PP).astype(int), verb, preposition_numbers(tallies)
    np.maximum.at(counts, place, tallies.marker_views[TIGHT] * is_preposition(frame))
    return counts


def adjunct_rates(tallies: Tallies) -> Floats:
    """Each preposition's mean share, with the verbs that use it most held down. It needs no dictionary."""
    rates = []
    for counts, room in zip(preposition_counts(tallies), _room(tallies), strict=True):
        shares = counts[room >= COMMON] / room[room >= COMMON, None]
        rates.append(np.minimum(shares, np.quantile(shares, UNGOVERNED, axis=0)).mean(axis=0))
    factors = np.where(np.isin(PREPOSITIONS, LOCATIVES), LOCATIVE_FACTOR, 1)
    return np.asarray(np.maximum(rates * factors, MISREAD))


def features(tallies: Tallies, found: Contrast) -> Floats:
    """What tells a governed preposition, a row for each marker seen."""
    verb, frame, _ = tallies.marked
    counts = tallies.marker_views.T
    return np.column_stack(
        [
            surprise(found.p_value),
            np.log((found.tokens + 0.3) / (found.room * found.rate + 0.3)),
            np.log1p(found.tokens),
            root_share(found.tokens, found.room),
            root_share(found.tokens, tallies.view_totals[verb, ALL]),
            root_share(found.tokens, tallies.views[ALL, verb, frame]),
            frame == NP_PP,
            purity(counts),
            np.eye(len(PREPOSITIONS), dtype=bool)[preposition_numbers(tallies)],
            np.ones(len(verb)),
        ]
    )


def confidence(tallies: Tallies, found: Contrast, weights: Floats) -> Floats:
    """A particle is never an adjunct, so it only has to be more than a misreading."""
    particle = (1 - found.p_value) * found.tokens / (found.tokens + 1)
    return np.where(
        is_preposition(tallies.marked[1]), special.expit(features(tallies, found) @ weights), particle
    )
