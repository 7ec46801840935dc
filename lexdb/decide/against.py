"""When silence is evidence: a verb is seen so often, and a frame so seldom, that it cannot have it."""

from numpy.typing import ArrayLike

from lexdb.decide.statistics import Flags, binomial_head

LEVEL = 0.05
LEAST_SHARE = 0.01


def too_rare(count: ArrayLike, verb_count: ArrayLike, share: ArrayLike) -> Flags:
    """Whether a count is significantly below what `share` of the verb's tokens would give."""
    return binomial_head(count, verb_count, share) < LEVEL


def speaks_against(frame: str, count: int, verb_count: int, *, marker: bool = False) -> bool:
    """Whether `count` uses of a frame, or of one marker in it, are good evidence that the verb lacks it.

    `count` may be 0. Ask only about what the lexicon has not accepted.
    """
    return bool(too_rare(count, verb_count, LEAST_SHARE))
