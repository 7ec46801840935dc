"""Evidence summed for the tests: by verb and frame, and by verb, frame and marker.

Each sum is taken over several views of the tokens, because sure and doubtful cues err at different rates.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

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
    "tight": (0, c.LOOSE | c.CONTESTED),
    "sure": (0, _UNSURE),
    "governed": (c.GOVERNED, _DOUBTED | c.LOOSE),
    "recipient": (c.RECIPIENT, c.CONTESTED),
    "plain": (c.PLAIN, _DOUBTED),
    "plain and sure": (c.PLAIN, _UNSURE),
    "pronoun": (c.PRONOUN, _DOUBTED | c.LOOSE),
    "personal": (c.PERSONAL, _UNSURE),
    "passive": (_PASSIVE, 0),
    "undoubted": (0, _DOUBTED),
    "uncontested": (0, c.CONTESTED),
    "moved": (c.MOVED, 0),
    "participle": (c.PARTICIPLE, 0),
}
ALL, TIGHT, SURE, GOVERNED, RECIPIENT = range(5)

#: The fitted parameters know corpora up to about this many verb tokens. In a larger one, counts are scaled
#: down to that size, but no verb's to fewer than ENOUGH tokens. No verb is taken to have more than PLENTY.
LARGEST_CORPUS, ENOUGH, PLENTY = 3_000_000, 300, 3_000


@dataclass(frozen=True)
class Tallies:
    counts: Integers  # verbs by frames, with a last column for NO_FRAME
    views: Floats  # the same for each view, scaled
    #: The verb, frame and marker of each marker seen, in that order; its count; and its scaled views.
    marked: tuple[Integers, Integers, Integers]
    marker_counts: Integers
    marker_views: Floats
    markers: list[str]

    @cached_property
    def totals(self) -> Integers:
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def view_totals(self) -> Floats:
        """Verbs by views."""
        return np.asarray(self.views.sum(axis=2).T)

    @cached_property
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
    wanted = np.clip(totals * LARGEST_CORPUS / max(totals.sum(), 1), ENOUGH, PLENTY)
    scale = np.minimum(wanted / totals, 1)
    counts, marker_counts = views[ALL].astype(np.int64), marker_views[ALL].astype(np.int64)
    views *= scale[:, None]
    marker_views *= scale[verb]
    return Tallies(counts, views, (verb, frame, marker), marker_counts, marker_views, evidence.markers)


def purity(counts: Floats) -> Floats:
    """From rows of counts by view, the part of each row's tokens that is in each narrower view."""
    return np.asarray(2 * (counts[:, 1:] + 0.5) / (counts[:, [ALL]] + 3))


def _sum_views(place: Integers, places: int, bits: Integers, count: Integers) -> Floats:
    patterns = np.arange(2 * _PASSIVE)
    inside = np.column_stack([patterns & (has | lacks) == has for has, lacks in VIEWS.values()])
    sums = sparse.coo_array((count.astype(float), (place, bits)), (places, len(patterns))) @ inside.astype(
        float
    )
    return np.asarray(sums).reshape(places, len(VIEWS)).T
