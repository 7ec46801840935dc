"""The user's choice of test. It is stored in the database, so that scheduled runs keep it."""

from dataclasses import dataclass
from typing import Any

#: Too little evidence and evidence against are different answers.
STATUSES = ("accepted", "unsure", "rejected")
ACCEPTED, UNSURE, REJECTED = range(len(STATUSES))

TESTS = ("profile", "binomial", "llr", "frequency")
FAVOURS = ("precision", "balance", "recall")


@dataclass(frozen=True)
class Settings:
    """`None` leaves a choice to the reader's default."""

    test: str | None = None
    favour: str = "balance"
    alpha: float | None = None  # the significance level of the binomial and llr tests
    error_rate: float | None = None  # one rate for all frames, in place of the reader's own
    cutoff: float | None = None  # the least share that the frequency test accepts
    fdr: float | None = None  # the false discovery rate to hold the accepted frames to
    calibration: dict[str, Any] | None = None  # JSON data from `calibrate`, in place of the shipped fit
