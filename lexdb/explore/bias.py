"""Verb bias: the shares of a verb's uses that psycholinguists control for, with 95% intervals."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import special

from lexdb import frames as f
from lexdb.decide.evidence import Evidence
from lexdb.decide.statistics import Flags, Floats
from lexdb.explore import BIASES
from lexdb.intervals import wilson

_FIGURES = "bias", "low", "high", "count", "total"
COLUMNS = "count", "entropy", *(f"{bias}_{figure}" for bias in BIASES for figure in _FIGURES)
_TRANSITIVE = [number for number, frame in enumerate(f.FRAMES) if frame.startswith("np")]


def biases(e: Evidence, passives: str, particles: str) -> dict[str, tuple[Any, ...]]:
    """Each verb's figures, in the order of COLUMNS. A share of no uses is None."""

    def tokens(rows: Flags) -> Floats:
        return np.bincount(e.verb, e.count * rows, len(e.verbs))

    passive, frame = e.voice == f.PASSIVE, e.frame
    plain = (frame != f.NO_FRAME) & ((particles == "include") | ~np.isin(frame, [f.PRT, f.NP_PRT]))
    counted = plain & ~passive if passives == "exclude" else plain
    as_active = counted & ~passive if passives == "intransitive" else counted
    total = tokens(counted)
    double = tokens(as_active & (frame == f.NP_NP))
    with_to = tokens(as_active & (frame == f.NP_PP) & (np.array(e.markers)[e.marker] == "to"))
    shares = {
        "transitive": (tokens(as_active & np.isin(frame, _TRANSITIVE)), total),
        "clause": (tokens(as_active & (frame == f.THAT)), total),
        "dative": (double, double + with_to),
        "passive": (tokens(plain & passive), tokens(plain)),
    }
    frame = np.where(counted & ~as_active, f.INTRANS, frame)
    by_frame = np.array([tokens(counted & (frame == number)) for number in range(f.NO_FRAME)])
    entropy = special.entr(by_frame / np.maximum(total, 1)).sum(axis=0) / np.log(2) + 0.0
    columns = [total.astype(int).tolist(), _where_seen(entropy, total)]
    for count, whole in shares.values():
        columns += [_where_seen(figure, whole) for figure in _share(count, np.maximum(whole, 1))]
        columns += [count.astype(int).tolist(), whole.astype(int).tolist()]
    return dict(zip(e.verbs, zip(*columns, strict=True), strict=True))


def unseen() -> tuple[Any, ...]:
    return tuple(0 if column.endswith(("count", "total")) else None for column in COLUMNS)


def _where_seen(figures: Floats, total: Floats) -> list[float | None]:
    return [figure if n else None for figure, n in zip(figures.tolist(), total.tolist(), strict=True)]


def _share(count: Any, total: Any) -> Iterable[Floats]:
    share, (low, high) = count / total, wilson(count, total)
    return share, np.clip(low, 0, share), np.clip(high, share, 1)
