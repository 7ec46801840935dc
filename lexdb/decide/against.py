"""When silence is evidence: a verb is seen so often, and a frame so seldom, that it cannot have it."""

from numpy.typing import ArrayLike

from lexdb.decide.parameters import shipped
from lexdb.decide.statistics import Flags, binomial_head
from lexdb.frames import FRAMES

LEVEL = 0.05
#: A verb that has a frame or a marker is taken to show it in this share of its tokens, or, if it is less, in
#: this part of the share that is typical of the frame.
LEAST_SHARE, PART_OF_TYPICAL = 0.01, 0.5


def too_rare(count: ArrayLike, verb_count: ArrayLike, share: ArrayLike) -> Flags:
    """Whether a count is significantly below what `share` of the verb's tokens would give."""
    return binomial_head(count, verb_count, share) < LEVEL


def speaks_against(frame: str, count: int, verb_count: int, *, marker: bool = False) -> bool:
    """Whether `count` uses of a frame, or of one marker in it, are good evidence that the verb lacks it.

    `count` may be 0. Ask only about what the lexicon has not accepted.
    """
    usual = PART_OF_TYPICAL * shipped("parser").typical[FRAMES.index(frame)]
    return bool(too_rare(count, verb_count, LEAST_SHARE if marker else min(LEAST_SHARE, usual)))
