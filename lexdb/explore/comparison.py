"""Which verbs are used differently in two corpora."""

import numpy as np
from scipy import special

from lexdb.decide.evidence import Evidence
from lexdb.decide.statistics import Floats
from lexdb.frames import FRAMES, NO_FRAME
from lexdb.table import Table

COLUMNS = (
    *("verb", "first_count", "second_count", "effect", "p_value", "q_value"),
    *("frame", "first_share", "second_share"),
)
_LEAST_EXPECTED = 5  # rarer frames are pooled, so that the chi-squared approximation holds


def frame_counts(evidence: Evidence) -> Floats:
    """A row for each verb, a column for each frame, and a last column for tokens with no frame."""
    shape = len(evidence.verbs), NO_FRAME + 1
    cells = np.bincount(evidence.verb * shape[1] + evidence.frame, evidence.count, shape[0] * shape[1])
    return cells.astype(float).reshape(shape)


def compare(first: Evidence, second: Evidence, fdr: float, min_count: int) -> Table:
    """The verbs whose frames differ, at a false discovery rate, with the largest effect first.

    The effect is the total variation distance: the share of the verb's uses that would have to change frame.
    """
    verbs, *places = np.intersect1d(np.array(first.verbs, object), np.array(second.verbs, object), True, True)
    counts = np.array([frame_counts(e)[rows] for e, rows in zip((first, second), places, strict=True)])
    tested = (counts.sum(axis=2) >= min_count).all(axis=0)
    verbs, counts = verbs[tested], counts[:, tested]
    totals = counts.sum(axis=2)
    shares = counts / totals[..., None]
    gaps = abs(shares[0] - shares[1])
    effect, frame = gaps.sum(axis=1) / 2, gaps[:, :NO_FRAME].round(12).argmax(axis=1)
    p_value = _homogeneity(counts)
    q_value = _q_values(p_value)
    rows = [
        (
            verbs[v],
            *map(int, totals[:, v]),
            *map(float, (effect[v], p_value[v], q_value[v])),
            FRAMES[frame[v]],
            *shares[:, v, frame[v]].tolist(),
        )
        for v in np.argsort(-effect, kind="stable")
        if q_value[v] <= fdr
    ]
    note = (
        f"{len(rows):,} of the {len(verbs):,} verbs with {min_count:,} or more uses on each side differ, "
        f"at a false discovery rate of {fdr:g}."
    )
    return Table(COLUMNS, rows, [note])


def _homogeneity(counts: Floats) -> Floats:
    """Pearson's chi-squared test for each verb. Rare frames are pooled with the next rarest until enough."""
    totals = counts.sum(axis=2, keepdims=True)
    weights = totals / totals.sum(axis=0)
    cells = np.take_along_axis(counts, np.argsort(counts.sum(axis=0), axis=1, kind="stable")[None], axis=2)
    for column in range(cells.shape[2] - 1):
        thin = cells[..., column].sum(axis=0) * weights.min(axis=0)[:, 0] < _LEAST_EXPECTED
        cells[:, thin, column + 1] += cells[:, thin, column]
        cells[:, thin, column] = 0
    expected = weights * cells.sum(axis=0)
    statistic = ((cells - expected) ** 2 / np.where(expected > 0, expected, 1)).sum(axis=(0, 2))
    freedom = np.count_nonzero(cells.sum(axis=0), axis=1) - 1
    return np.where(freedom > 0, special.chdtrc(np.maximum(freedom, 1), statistic), 1.0)


def _q_values(p_value: Floats) -> Floats:
    """The least false discovery rate at which Benjamini and Hochberg's procedure takes each."""
    order = np.argsort(-p_value)
    q_value = np.empty_like(p_value)
    q_value[order] = np.minimum.accumulate(p_value[order] * len(order) / np.arange(len(order), 0, -1))
    return q_value
