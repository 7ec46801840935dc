"""What goes into the hypothesis tests and what comes out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Evidence:
    """Pooled counts: parallel arrays, a row for each verb, frame, marker, voice and cue that was seen.

    `verb` and `marker` index the two sorted lists, and `markers[0]` is "". A verb's token count is the
    sum of its rows, those with NO_FRAME included.
    """

    verbs: list[str]
    markers: list[str]
    verb: NDArray[np.int64]
    frame: NDArray[np.int64]
    marker: NDArray[np.int64]
    voice: NDArray[np.int64]
    cue: NDArray[np.int64]
    count: NDArray[np.int64]


@dataclass(frozen=True)
class Findings:
    """Tested hypotheses as parallel arrays, a row for each that was seen at least once. All are finite."""

    verb: NDArray[np.int64]
    frame: NDArray[np.int64]
    marker: NDArray[np.int64]  # 0 in a finding about a frame as a whole
    count: NDArray[np.int64]
    verb_count: NDArray[np.int64]
    error_rate: NDArray[np.float64]  # the rate expected of a verb without the frame
    p_value: NDArray[np.float64]
    confidence: NDArray[np.float64]  # the chance that the entry is right
    status: NDArray[np.int64]  # an index into lexdb.decide.settings.STATUSES


@dataclass(frozen=True)
class Decision:
    frames: Findings
    markers: Findings
