"""Evidence summed for the tests: by verb and frame, and by verb, frame and marker.

Each sum is taken over several views of the tokens, because sure and doubtful cues err at different rates.
"""

from dataclasses import dataclass

import numpy as np

from lexdb.decide.evidence import Evidence
from lexdb.decide.statistics import Floats, Integers
from lexdb.frames import NO_FRAME, PASSIVE
from lexdb.readers import cues as c

_PASSIVE = 1 << len(c.CUES)
_DOUBTED = c.DOUBTFUL | c.CONTESTED
_UNSURE = _DOUBTED | c.MOVED | c.LOOSE | c.PARTICIPLE | _PASSIVE

#: The bits that a view's tokens must have, and those that they must lack.
VIEWS = {
    "all": (0, 0),
    "tight": (0, c.LOOSE),
    "sure": (0, _UNSURE),
    "plain": (c.PLAIN, _UNSURE),
    "pronoun": (c.PRONOUN, _DOUBTED | c.LOOSE),
    "personal": (c.PERSONAL, _UNSURE),
    "governed": (c.GOVERNED, _DOUBTED | c.LOOSE),
    "passive": (_PASSIVE, 0),
    "undoubted": (0, _DOUBTED),
    "moved": (c.MOVED, 0),
    "participle": (c.PARTICIPLE, 0),
}
ALL, TIGHT, SURE = range(3)

#: The fitted parameters know corpora up to about this many verb tokens. In a larger one, counts are scaled
#: down to that size, but no verb's to fewer than ENOUGH tokens.
LARGEST_CORPUS, ENOUGH = 3_000_000, 300


@dataclass(frozen=True)
class Tallies:
    counts: Integers  # verbs by frames, with a last column for NO_FRAME
    views: Floats  # the same for each view, scaled
    #: The verb, frame and marker of each marker seen, in that order; its count; and its scaled views.
    marked: tuple[Integers, Integers, Integers]
    marker_counts: Integers
    marker_views: Floats
    markers: list[str]

    @property
    def totals(self) -> Integers:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def seen(self) -> tuple[Integers, Integers]:
        """The verb and frame of each entry that has a count."""
        verb, frame = np.nonzero(self.counts[:, :NO_FRAME])
        return verb, frame


def tally(evidence: Evidence) -> Tallies:
    shape = len(evidence.verbs), NO_FRAME + 1
    cell = evidence.verb * shape[1] + evidence.frame
    bits = evidence.cue | (evidence.voice == PASSIVE) * _PASSIVE
    views = _sum_views(cell, shape[0] * shape[1], bits, evidence.count).reshape(len(VIEWS), *shape)

    rows = evidence.marker > 0
    keys, place = np.unique(cell[rows] * len(evidence.markers) + evidence.marker[rows], return_inverse=True)
    verb, frame, marker = np.unravel_index(keys, (*shape, len(evidence.markers)))
    marker_views = _sum_views(place, len(keys), bits[rows], evidence.count[rows])

    totals = np.maximum(views[ALL].sum(axis=1), 1)
    scale = np.minimum(1, np.maximum(LARGEST_CORPUS / max(totals.sum(), 1), ENOUGH / totals))
    return Tallies(
        views[ALL].astype(np.int64),
        views * scale[:, None],
        (verb, frame, marker),
        marker_views[ALL].astype(np.int64),
        marker_views * scale[verb],
        evidence.markers,
    )


def _sum_views(place: Integers, places: int, bits: Integers, count: Integers) -> Floats:
    return np.array(
        [np.bincount(place, count * (bits & (has | lacks) == has), places) for has, lacks in VIEWS.values()],
        float,
    )
