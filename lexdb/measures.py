"""Precision, recall and F from pooled counts, and how far F might move with other verbs."""

from collections.abc import Iterable, Sequence

_RESAMPLES = 1000


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def f_measure(tp: int, fp: int, fn: int, weight: float = 0.5) -> float:
    """1 / (weight / precision + (1 - weight) / recall)."""
    return ratio(tp, tp + weight * fp + (1 - weight) * fn)


def f_intervals(
    outcomes: Iterable[tuple[str, str, str]], verbs: Sequence[str], frames: Sequence[str], weight: float
) -> list[list[float]]:
    """95% bootstrap intervals over verbs, for each frame and last for all. The same input gives the same."""
    import numpy as np

    row = {verb: number for number, verb in enumerate(verbs)}
    cost = {"tp": (1, 1), "fp": (0, weight), "fn": (0, 1 - weight), "optional": (0, 0)}
    terms = np.zeros((2, len(verbs), len(frames) + 1))
    for verb, frame, outcome in outcomes:
        terms[:, row[verb], frames.index(frame)] = cost[outcome]
    terms[..., -1] = terms.sum(axis=-1)
    random = np.random.default_rng(0)
    draws = [
        np.bincount(random.integers(len(verbs), size=len(verbs)), minlength=len(verbs))
        for _ in range(_RESAMPLES)
    ]
    above, below = np.array(draws, float) @ terms
    bounds = np.quantile(
        np.divide(above, below, out=np.zeros_like(above), where=below > 0), [0.025, 0.975], axis=0
    )
    return list(bounds.T.tolist())
