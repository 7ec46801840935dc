"""Governed prepositions and particles, told from adjuncts.

Any verb is followed by *in* or *on* now and then. A preposition is governed if the verb has it far more often
than verbs at large do in the same position. Phrases of time and measure (*on Tuesday*) are no evidence.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from lexdb.decide.statistics import Flags, Floats, Integers, gamma_poisson_tail
from lexdb.decide.tallies import ALL, TIGHT, Tallies
from lexdb.frames import INTRANS, NP, NP_PP, NP_PRT, PP, PRT

#: The prepositions with a rate of their own as adjuncts. The last stands for all others.
PREPOSITIONS = (
    *("in", "on", "at", "to", "for", "with", "from", "by", "as", "of", "into", "about", "upon", "over"),
    *("through", "against", "under", "like", "after", "before", "during", "between", "without", "within", ""),
)
#: The frames among which a marker's frame is one choice. The verb's other tokens count for ELSEWHERE each.
BARE, WITH_OBJECT = [INTRANS, PP, PRT], [NP, NP_PP, NP_PRT]
ELSEWHERE = 0.1
#: How often a particle is read where there is none.
FALSE_PARTICLES = 0.002
#: The shape of the gamma factor by which verbs differ in their adjuncts.
SHAPE = 1.5
#: In estimating the adjunct rates: the tokens that a verb needs, and the part of verbs taken not to govern.
COMMON, UNGOVERNED = 30, 0.9


class Contrast(NamedTuple):
    """Each marker seen with a verb, set against what adjuncts and misreadings would give."""

    count: Floats
    room: Floats  # the tokens that could have had it
    rate: Floats
    p_value: Floats

    @property
    def surprise(self) -> Floats:
        return np.asarray(np.log1p(-np.log(np.maximum(self.p_value, 1e-30))))


def is_preposition(frame: Integers) -> Flags:
    return np.isin(frame, (PP, NP_PP))


def preposition_numbers(tallies: Tallies) -> Integers:
    """Each marker's place in PREPOSITIONS."""
    places = {word: place for place, word in enumerate(PREPOSITIONS)}
    return np.array([places.get(word, places[""]) for word in tallies.markers], int)[tallies.marked[2]]


def _room(tallies: Tallies) -> Floats:
    """For each verb, the tokens without an object and those with one."""
    counts = tallies.views[ALL]
    near = np.array([counts[:, frames].sum(axis=1) for frames in (BARE, WITH_OBJECT)])
    return np.asarray(near + ELSEWHERE * (counts.sum(axis=1) - near))


def contrast(tallies: Tallies, adjuncts: Floats) -> Contrast:
    verb, frame, _ = tallies.marked
    side = np.isin(frame, WITH_OBJECT).astype(int)
    count, room = tallies.marker_views[TIGHT], _room(tallies)[side, verb]
    rate = np.where(is_preposition(frame), adjuncts[side, preposition_numbers(tallies)], FALSE_PARTICLES)
    p_value = gamma_poisson_tail(count, (room - count + 1) * rate / (1 - rate), SHAPE)
    return Contrast(count, room, rate, np.where(count > 0, p_value, 1))


def adjunct_rates(tallies: Tallies) -> Floats:
    """Each preposition's mean share, with the verbs that use it most held down. It needs no dictionary."""
    verb, frame, _ = tallies.marked
    number, rates = preposition_numbers(tallies), []
    for own, room in zip((PP, NP_PP), _room(tallies), strict=True):
        counts = np.zeros((len(room), len(PREPOSITIONS)))
        rows = frame == own
        np.maximum.at(counts, (verb[rows], number[rows]), tallies.marker_views[TIGHT, rows])
        shares = counts[room >= COMMON] / room[room >= COMMON, None]
        rates.append(np.minimum(shares, np.quantile(shares, UNGOVERNED, axis=0)).mean(axis=0))
    return np.asarray(np.maximum(rates, FALSE_PARTICLES))


def features(tallies: Tallies, found: Contrast) -> Floats:
    """What tells a governed preposition, a row for each marker seen."""
    verb, frame, _ = tallies.marked
    total = tallies.views[ALL].sum(axis=1)[verb]
    return np.column_stack(
        [
            found.surprise,
            np.log1p(found.count),
            3 * np.sqrt(found.count / (found.room + 3)),
            3 * np.sqrt(found.count / (total + 3)),
            frame == NP_PP,
            np.ones(len(verb)),
        ]
    )


def confidence(tallies: Tallies, found: Contrast, weights: Floats) -> Floats:
    """A particle is never an adjunct, so it only has to be more than a misreading."""
    particle = (1 - found.p_value) * found.count / (found.count + 1)
    return np.where(
        is_preposition(tallies.marked[1]), special.expit(features(tallies, found) @ weights), particle
    )
