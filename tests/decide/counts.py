"""Made-up evidence, and decisions in words."""

from typing import NamedTuple

import numpy as np

from lexdb.decide.evidence import Evidence
from lexdb.decide.settings import STATUSES, Settings
from lexdb.decide.testing import decide
from lexdb.frames import FRAMES


class Finding(NamedTuple):
    count: int
    verb_count: int
    error_rate: float
    p_value: float
    confidence: float
    status: str


def evidence(**verbs):
    """Each verb has counts by "frame" or "frame:marker", or by that and its cue bits. "" is no frame."""
    rows = []
    for verb, counts in verbs.items():
        for key, count in counts.items():
            name, cue = (key, 0) if isinstance(key, str) else key
            frame, _, marker = name.partition(":")
            rows.append((verb, (*FRAMES, "").index(frame), marker, cue, count))
    names, markers = sorted(verbs), sorted({row[2] for row in rows} | {""})
    numbers = [(names.index(v), frame, markers.index(m), 0, cue, count) for v, frame, m, cue, count in rows]
    return Evidence(names, markers, *np.array(numbers, np.int64).reshape(-1, 6).T)


def findings(counts, reader="parser", **settings):
    """Findings by "verb frame" and "verb frame:marker"."""
    decision, named = decide(counts, reader, Settings(**settings)), {}
    for found in (decision.frames, decision.markers):
        for verb, frame, marker, *figures, status in zip(*vars(found).values(), strict=True):
            name = f"{counts.verbs[verb]} {FRAMES[frame]}:{counts.markers[marker]}".rstrip(":")
            named[name] = Finding(*figures, STATUSES[status])
    return named


def accepted(counts, reader="parser", **settings):
    return {
        name for name, found in findings(counts, reader, **settings).items() if found.status == "accepted"
    }
