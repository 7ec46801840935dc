"""A second opinion on each frame. The network also learns what the rules make of a verb in a right tree.

Where that guess differs from what they make of the parser's own tree, the tree is often wrong.
"""

from dataclasses import replace

import numpy as np

from lexdb import frames as f
from lexdb.readers import reading as r
from lexdb.readers.cues import CONTESTED, DOUBTFUL, PARTICIPLE, PERSONAL
from lexdb.readers.parser.decoding import FRAME_POINTS
from lexdb.readers.parser.layers import Bytes, Ints
from lexdb.readers.parser.outputs import FRAME_COUNT
from lexdb.readers.trees import parsed as p

#: In log odds: a frame is doubtful unless it leads the network's next choice by SURE_LEAD, and gives way to
#: a choice that leads it by OVERRULE. A false double object costs more, so it gives way sooner, and only a
#: tree can give one.
SURE_LEAD, OVERRULE, OVERRULE_NP_NP = 0.5, 2.2, 1.0

#: By frame, NO_FRAME included: its kind of marker, if any, and whether it has an object.
_MARKERS = np.zeros(FRAME_COUNT, np.int8)
_MARKERS[[f.PP, f.NP_PP, f.PRT, f.NP_PRT]] = 1, 1, 2, 2
_HAS_OBJECT = np.array([*(frame.startswith("np") for frame in f.FRAMES), False])


def _overrule(uses: Ints, frames: Ints) -> Ints:
    """The same uses with other frames, and without what the wrong tree said about them."""
    uses[:, r.FRAME] = frames
    uses[:, r.CUE] &= DOUBTFUL | CONTESTED | PARTICIPLE | PERSONAL
    uses[:, [r.CLARITY, r.OBJECT, r.INDIRECT_OBJECT, r.OBLIQUE]] = 0
    uses[_MARKERS[frames] == 0, r.MARKER] = 0
    uses[~_HAS_OBJECT[frames], r.VOICE] = f.ACTIVE
    return uses


def review(reading: r.Reading, parsed: p.Parsed, scores: Bytes) -> r.Reading:
    """Mark the doubtful uses and mend the worst. `scores` has the frames' scores for each verb token."""
    uses, frames = reading.uses, reading.uses[:, r.FRAME]
    scores = scores[np.searchsorted(parsed.tokens[:, p.START], uses[:, r.START])]
    rows = np.arange(len(uses))
    own, scores[rows, frames] = scores[rows, frames], 0
    rivals = scores.argmax(axis=1).astype(np.int32)
    lead = (own.astype(np.int32) - scores[rows, rivals]) / FRAME_POINTS
    is_doubtful = lead < SURE_LEAD
    uses[:, r.CUE] = uses[:, r.CUE] & ~DOUBTFUL | DOUBTFUL * is_doubtful
    uses[is_doubtful, r.CLARITY] //= 2

    lacks_marker = (_MARKERS[rivals] != 0) & (_MARKERS[rivals] != _MARKERS[frames])
    rivals[lacks_marker] = np.where(_HAS_OBJECT[rivals], f.NP, f.INTRANS)[lacks_marker]
    loses = -lead > np.where(frames == f.NP_NP, OVERRULE_NP_NP, OVERRULE)
    uses[loses, r.CUE] |= CONTESTED
    loses &= (rivals != frames) & (rivals != f.NP_NP) & (~lacks_marker | (frames == f.NP_NP))
    uses[loses] = _overrule(uses[loses], rivals[loses])
    return replace(reading, uses=uses[uses[:, r.FRAME] != f.NO_FRAME])
