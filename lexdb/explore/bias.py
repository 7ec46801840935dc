"""Verb bias: the shares of a verb's uses that psycholinguists control for, with 95% intervals."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexdb import frames as f
from lexdb.decide.evidence import Evidence
from lexdb.explore import BIASES
from lexdb.intervals import wilson

Floats = NDArray[np.float64]

_FIGURES = "bias", "low", "high", "count", "total"
COLUMNS = "count", "entropy", *(f"{bias}_{figure}" for bias in BIASES for figure in _FIGURES)
_TRANSITIVE = [number for number, frame in enumerate(f.FRAMES) if frame.startswith("np")]
#: Most verbs have few datives, so each is given one more, with this chance of a double object.
_USUAL_DATIVE = 0.15


def biases(
    e: Evidence, datives: Mapping[str, tuple[int, int]], passives: str, particles: str
) -> dict[str, tuple[Any, ...]]:
    """Each verb's figures, in the order of COLUMNS. A share of no uses is None."""

    shape = len(e.verbs), f.NO_FRAME + 1, len(f.VOICES)
    cells = np.bincount(np.ravel_multi_index((e.verb, e.frame, e.voice), shape), e.count, np.prod(shape))
    counts = cells.astype(float).reshape(shape)

    def tokens(kinds: NDArray[np.bool_]) -> Floats:
        return np.asarray(counts[:, kinds].sum(axis=1))

    frame, voice = np.indices(shape[1:])
    passive = voice == f.PASSIVE
    plain = (frame != f.NO_FRAME) & ((particles == "include") | ~np.isin(frame, [f.PRT, f.NP_PRT]))
    counted = plain & ~passive if passives == "exclude" else plain
    as_active = counted & ~passive if passives == "intransitive" else counted
    total = tokens(counted)
    double, with_to = np.array([datives.get(verb, (0, 0)) for verb in e.verbs]).reshape(-1, 2).T
    shares = {
        "transitive": (tokens(as_active & np.isin(frame, _TRANSITIVE)), total),
        "clause": (tokens(as_active & (frame == f.THAT)), total),
        "dative": (double, double + with_to),
        "passive": (tokens(plain & passive), tokens(plain)),
    }
    frame = np.where(counted & ~as_active, f.INTRANS, frame)
    by_frame = np.array([tokens(counted & (frame == number)) for number in range(f.NO_FRAME)])
    parts = by_frame / np.maximum(total, 1)
    entropy = 0.0 - (parts * np.log(np.where(parts > 0, parts, 1))).sum(axis=0) / np.log(2)
    columns = [total.astype(int).tolist(), _where_seen(entropy, total)]
    for name, (count, whole) in shares.items():
        share = (count + _USUAL_DATIVE) / (whole + 1) if name == "dative" else count / np.maximum(whole, 1)
        columns += [_where_seen(figure, whole) for figure in (share, *_interval(count, whole, share))]
        columns += [count.astype(int).tolist(), whole.astype(int).tolist()]
    return dict(zip(e.verbs, zip(*columns, strict=True), strict=True))


def unseen() -> tuple[Any, ...]:
    return tuple(0 if column.endswith(("count", "total")) else None for column in COLUMNS)


def _where_seen(figures: Floats, total: Floats) -> list[float | None]:
    return [figure if n else None for figure, n in zip(figures.tolist(), total.tolist(), strict=True)]


def _interval(count: Any, total: Any, share: Floats) -> tuple[Floats, Floats]:
    low, high = wilson(count, np.maximum(total, 1))
    return np.clip(low, 0, share), np.clip(high, share, 1)
