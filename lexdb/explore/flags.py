"""Uses that a lexicon has good evidence against, such as "discuss about" and "suggest him to go".

Only clear uses are compared with clear uses: most of what a corpus shows of a wrong frame is misreading.
"""

from collections.abc import Iterable

import numpy as np

from lexdb import frames as f
from lexdb.decide.against import speaks_against
from lexdb.decide.evidence import Evidence
from lexdb.decide.settings import ACCEPTED, Settings
from lexdb.decide.testing import decide
from lexdb.readers.cues import CONTESTED, DOUBTFUL, LOOSE, MOVED, PARTICIPLE, PRONOUN

#: A verb, a frame, and a marker or "".
Entry = tuple[str, str, str]

#: Any verb may happen in a place, at a time or for a reason, so other prepositions are never flagged.
_PREPOSITIONS = ("about", "from", "into", "of", "on", "to", "with")
#: Any verb of sound or manner may report speech, phrasal verbs are coined freely, and a preposition
#: after an object may be the noun's.
_OPEN_FRAMES = ("quote", "prt", "np_prt", "np_pp")
#: A pattern with more of a verb's clear uses than this is a minor one, not a wrong one: go hiking.
_MINOR = 0.005
_UNCLEAR = MOVED | LOOSE | CONTESTED
_USUAL = 3


class Norms:
    """What is known of each verb: its clear uses, and the entries that are accepted."""

    def __init__(self, evidence: Evidence, accepted: Iterable[Entry]) -> None:
        clear = (evidence.voice == f.ACTIVE) & (evidence.cue & (_UNCLEAR | DOUBTFUL) == 0)
        self._accepted = set(accepted)
        self._counts: dict[str, dict[tuple[str, str], int]] = {verb: {} for verb in evidence.verbs}
        columns = evidence.verb, evidence.frame, evidence.marker, evidence.count
        for verb, frame, marker, count in np.array(columns)[:, clear].T.tolist():
            counts, key = self._counts[evidence.verbs[verb]], (f.FRAMES[frame], evidence.markers[marker])
            counts[key] = counts.get(key, 0) + count

    @classmethod
    def decided(cls, evidence: Evidence, reader: str) -> "Norms":
        """The norms of counts that no run has published."""
        decision = decide(evidence, reader, Settings())
        accepted = (
            (evidence.verbs[verb], f.FRAMES[frame], evidence.markers[marker])
            for found in (decision.frames, decision.markers)
            for verb, frame, marker in np.array([found.verb, found.frame, found.marker]).T[
                found.status == ACCEPTED
            ]
        )
        return cls(evidence, accepted)

    def objection(self, verb: str, frame: str, marker: str, voice: int, cue: int) -> str | None:
        """What speaks against a use, or None."""
        is_unclear = cue & (_UNCLEAR | PARTICIPLE) or cue & (DOUBTFUL | PRONOUN) == DOUBTFUL
        is_open = frame in _OPEN_FRAMES or (frame == "pp" and marker not in _PREPOSITIONS)
        if voice == f.PASSIVE or is_unclear or is_open or (verb, frame, marker) in self._accepted:
            return None
        counts = self._counts.get(verb, {})
        count, total = counts.get((frame, marker), 0), sum(counts.values())
        if count > _MINOR * total or not speaks_against(frame, count, total, marker=bool(marker)):
            return None
        ranked = sorted(counts, key=lambda pattern: (-counts[pattern], pattern))
        usual = [_name(*pattern) for pattern in ranked if (verb, *pattern) in self._accepted][:_USUAL]
        advice = f"; usual: {', '.join(usual)}" if usual else ""
        return f"{verb} has {_name(frame, marker)} in {count:,} of {total:,} clear uses{advice}"


def _name(frame: str, marker: str) -> str:
    return f"{frame}:{marker}" if marker else frame
