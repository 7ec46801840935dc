"""Counts in, accepted frames and markers out."""

import numpy as np

from lexdb.decide import brent
from lexdb.decide.against import too_rare
from lexdb.decide.evidence import Decision, Evidence, Findings
from lexdb.decide.settings import ACCEPTED, REJECTED, UNSURE, Settings, resolve
from lexdb.decide.statistics import benjamini_hochberg, binomial_tail, llr_tail
from lexdb.frames import BRENT_FRAMES, FRAMES, NO_FRAME


def decide(evidence: Evidence, reader: str, settings: Settings) -> Decision:
    """Test every frame and marker that was seen with a verb."""
    settings = resolve(settings, reader)
    table = np.zeros((len(evidence.verbs), NO_FRAME + 1), np.int64)
    np.add.at(table, (evidence.verb, evidence.frame), evidence.count)
    totals, counts = table.sum(axis=1), table[:, :NO_FRAME]
    verb, frame = np.nonzero(counts)
    m, n = counts[verb, frame], totals[verb]
    rates = brent.error_rates(counts, totals) if reader == "brent" else np.full(NO_FRAME, 0.02)
    rate = rates[frame] if settings.error_rate is None else np.full(len(m), settings.error_rate)
    p = (llr_tail if settings.test == "llr" else binomial_tail)(m, n, rate)
    if settings.cutoff is not None:
        accepted = m / n >= settings.cutoff
    elif settings.fdr is not None:
        accepted = benjamini_hochberg(
            p, settings.fdr, len(totals) * len(BRENT_FRAMES if reader == "brent" else FRAMES)
        )
    else:
        accepted = p < (settings.alpha or 0.02)
    status = np.select([accepted, too_rare(m, n, np.minimum(2 * rate, 1))], [ACCEPTED, REJECTED], UNSURE)
    frames = Findings(verb, frame, np.zeros_like(verb), m, n, rate, p, 1 - p, status)

    marked = evidence.marker > 0
    shape = (len(totals), NO_FRAME, len(evidence.markers))
    keys = np.ravel_multi_index(
        (evidence.verb[marked], evidence.frame[marked], evidence.marker[marked]), shape
    )
    keys, row = np.unique(keys, return_inverse=True)
    verb, frame, marker = np.unravel_index(keys, shape)
    m, n = np.bincount(row, evidence.count[marked]).astype(np.int64), totals[verb]
    rate = np.full(len(m), 0.03)
    p = binomial_tail(m, n, rate)
    status = np.select([p < 0.02, too_rare(m, n, rate)], [ACCEPTED, REJECTED], UNSURE)
    return Decision(frames, Findings(verb, frame, marker, m, n, rate, p, 1 - p, status))
