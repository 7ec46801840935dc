"""Counts in, accepted frames and markers out."""

import numpy as np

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
from lexdb.decide.tallies import ALL, Tallies, tally
from lexdb.frames import BRENT_FRAMES, FRAMES, NO_FRAME
from lexdb.memory import release_memory

#: An entry is rejected only below this confidence.
DISBELIEF = 0.2
#: For each operating point, the least confidence and the greatest p-value of an accepted marker.
MARKER_LEVELS = {"precision": (0.5, 0.02), "balance": (0.3, 0.1), "recall": (0.2, 0.3)}
#: A marker is rejected if it is significantly rarer than this many times its rate as an adjunct.
GOVERNED_FACTOR = 3
#: At the balanced point, an entry with this share of the corpus's verb tokens needs a quarter less
#: confidence, and none needs less than half: to miss it would leave much running text unexplained.
FREQUENT = 0.0003
#: The profile test wants a verb's tokens to be the root of the corpus's, over this. Rarer words are too often
#: misprints or no verbs.
RARITY = 400


def decide(evidence: Evidence, reader: str, settings: Settings) -> Decision:
    """Test every frame and marker that was seen with a verb."""
    settings = resolve(settings, reader)
    fitted = Parameters.from_json(settings.calibration) if settings.calibration else shipped(reader)
    tallies = tally(evidence)
    found = markers.contrast(tallies, fitted.adjuncts)
    release_memory()
    frames = _frames(tallies, profile.describe(tallies, fitted.leaks, found), reader, settings, fitted)
    release_memory()
    return Decision(frames, _markers(tallies, found, frames, settings.favour or "", fitted))


def _frames(
    tallies: Tallies, features: profile.Features, reader: str, settings: Settings, fitted: Parameters
) -> Findings:
    verb, frame = tallies.seen
    count, total = tallies.counts[verb, frame], tallies.totals[verb]
    confidence = profile.confidence(tallies, features, fitted.weights)
    if settings.test == "profile":
        rate, p_value = features.null
        accepted = _believed(tallies, confidence, settings)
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


def _believed(tallies: Tallies, confidence: Floats, settings: Settings) -> Flags:
    """What the profile test accepts. One token is never enough."""
    verb, frame = tallies.seen
    count, size = tallies.counts[verb, frame], tallies.totals.sum()
    attested = (count > 1) & (tallies.totals[verb] >= np.sqrt(size) / RARITY)
    if settings.fdr is not None:
        attested[attested] = most_confident(confidence[attested], settings.fdr)
        return np.asarray(attested)
    least = LEAST_CONFIDENCE[settings.favour or ""]
    if settings.favour == "balance":
        least *= 1 - count / (count + FREQUENT * (size + profile.PADDING)) / 2
    return np.asarray(attested & (confidence >= least))


def _error_rates(tallies: Tallies, reader: str, settings: Settings, fitted: Parameters) -> Floats:
    """The plain tests' rate for each frame."""
    if settings.error_rate is not None:
        return np.full(NO_FRAME, settings.error_rate)
    if has_fitted_rates(settings, reader):
        return np.asarray(fitted.bounds[FAVOURS.index(settings.favour or "")])
    return brent.error_rates(tallies.counts[:, :NO_FRAME], tallies.totals)


def _markers(
    tallies: Tallies, found: markers.Contrast, frames: Findings, favour: str, fitted: Parameters
) -> Findings:
    """A marker is accepted only within an accepted frame."""
    verb, frame, marker = tallies.marked
    count, total = tallies.marker_counts, tallies.totals[verb]
    confidence = markers.confidence(tallies, found, fitted.marker_weights)
    learned = np.zeros(tallies.counts.shape, bool)
    learned[frames.verb, frames.frame] = frames.status == ACCEPTED
    least, level = MARKER_LEVELS[favour]
    accepted = (confidence >= least) & (found.p_value <= level) & (found.tokens > 1) & learned[verb, frame]
    against = too_rare(
        found.tokens.round(), found.room.round().astype(np.int64), GOVERNED_FACTOR * found.rate
    )
    rate = found.rate * found.room / tallies.view_totals[verb, ALL]
    return Findings(
        verb, frame, marker, count, total, rate, found.p_value, confidence, _status(accepted, against)
    )


def _status(accepted: Flags, against: Flags) -> Integers:
    return np.select([accepted, against], [ACCEPTED, REJECTED], UNSURE)
