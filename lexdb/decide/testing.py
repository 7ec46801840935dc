"""Counts in, accepted frames and markers out."""

import numpy as np
from scipy import special

from lexdb.decide import brent, markers, profile
from lexdb.decide.against import too_rare
from lexdb.decide.evidence import Decision, Evidence, Findings
from lexdb.decide.parameters import Parameters, shipped
from lexdb.decide.settings import (
    ACCEPTED,
    FAVOURS,
    LEAST_CONFIDENCE,
    REJECTED,
    UNSURE,
    Settings,
    has_fitted_rates,
    resolve,
)
from lexdb.decide.statistics import (
    Flags,
    Floats,
    Integers,
    benjamini_hochberg,
    binomial_tail,
    llr_tail,
    most_confident,
)
from lexdb.decide.tallies import Tallies, tally
from lexdb.frames import BRENT_FRAMES, FRAMES, NO_FRAME

#: An entry is rejected only below this confidence.
DISBELIEF = 0.2
#: The least confidence of an accepted marker, for each operating point.
MARKER_CONFIDENCE = {"precision": 0.6, "balance": 0.35, "recall": 0.2}


def decide(evidence: Evidence, reader: str, settings: Settings) -> Decision:
    """Test every frame and marker that was seen with a verb."""
    settings = resolve(settings, reader)
    fitted = Parameters.from_json(settings.calibration) if settings.calibration else shipped(reader)
    tallies = tally(evidence)
    frames = _frames(tallies, reader, settings, fitted)
    return Decision(frames, _markers(tallies, frames, settings.favour or "", fitted))


def _frames(tallies: Tallies, reader: str, settings: Settings, fitted: Parameters) -> Findings:
    verb, frame = tallies.seen
    count, total = tallies.counts[verb, frame], tallies.totals[verb]
    odds = np.einsum("ij,ij->i", profile.features(tallies, fitted.adjuncts), fitted.weights[frame])
    confidence = special.expit(odds)
    if settings.test == "profile":
        rate, p_value = profile.null(tallies, fitted.leaks)
        accepted = (confidence >= LEAST_CONFIDENCE[settings.favour or ""]) & (count > 1)
        if settings.fdr is not None:
            accepted = most_confident(confidence, settings.fdr)
    else:
        rate = _error_rates(tallies, reader, settings, fitted)[frame]
        p_value = (llr_tail if settings.test == "llr" else binomial_tail)(count, total, rate)
        if settings.cutoff is not None:
            accepted = count / total >= settings.cutoff
        elif settings.fdr is not None:
            hypotheses = len(tallies.counts) * len(BRENT_FRAMES if reader == "brent" else FRAMES)
            accepted = benjamini_hochberg(p_value, settings.fdr, hypotheses)
        else:
            accepted = p_value < (settings.alpha or 0)
    against = (confidence < DISBELIEF) & too_rare(count, total, fitted.typical[frame])
    status = _status(accepted, against)
    return Findings(verb, frame, np.zeros_like(verb), count, total, rate, p_value, confidence, status)


def _error_rates(tallies: Tallies, reader: str, settings: Settings, fitted: Parameters) -> Floats:
    """The plain tests' rate for each frame."""
    if settings.error_rate is not None:
        return np.full(NO_FRAME, settings.error_rate)
    if has_fitted_rates(settings, reader):
        return np.asarray(fitted.bounds[FAVOURS.index(settings.favour or "")])
    return brent.error_rates(tallies.counts[:, :NO_FRAME], tallies.totals)


def _markers(tallies: Tallies, frames: Findings, favour: str, fitted: Parameters) -> Findings:
    """A marker is accepted only within an accepted frame."""
    verb, frame, marker = tallies.marked
    count, total = tallies.marker_counts, tallies.totals[verb]
    found = markers.contrast(tallies, fitted.adjuncts)
    confidence = markers.confidence(tallies, found, fitted.marker_weights)
    learned = np.zeros(tallies.counts.shape, bool)
    learned[frames.verb, frames.frame] = frames.status == ACCEPTED
    accepted = (confidence >= MARKER_CONFIDENCE[favour]) & (found.count > 1) & learned[verb, frame]
    against = (confidence < DISBELIEF) & too_rare(count, total, 0.05)
    rate = found.rate * found.room / tallies.views[0].sum(axis=1)[verb]
    return Findings(
        verb, frame, marker, count, total, rate, found.p_value, confidence, _status(accepted, against)
    )


def _status(accepted: Flags, against: Flags) -> Integers:
    return np.select([accepted, against], [ACCEPTED, REJECTED], UNSURE)
