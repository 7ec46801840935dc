"""The user's choice of test. It is stored in the database, so that scheduled runs keep it."""

from dataclasses import dataclass, replace
from typing import Any

from lexdb.errors import UsageError

#: Too little evidence and evidence against are different answers.
STATUSES = ("accepted", "unsure", "rejected")
ACCEPTED, UNSURE, REJECTED = range(len(STATUSES))

TESTS = ("profile", "binomial", "llr", "frequency")
FAVOURS = ("precision", "balance", "recall")

#: Each reader's default test and operating point.
DEFAULTS = {
    "parser": ("profile", "balance"),
    "manning": ("binomial", "precision"),
    "brent": ("binomial", "balance"),
}
#: What each operating point means to each test.
LEAST_CONFIDENCE = {"precision": 0.68, "balance": 0.47, "recall": 0.22}
ALPHAS = {"precision": 0.002, "balance": 0.02, "recall": 0.1}
CUTOFFS = {"precision": 0.1, "balance": 0.03, "recall": 0.01}

#: The tests that each number applies to. Given without a test, a number picks the first that fits.
APPLIES_TO = {
    "alpha": ("binomial", "llr"),
    "error_rate": ("binomial", "llr"),
    "cutoff": ("frequency",),
    "fdr": ("profile", "binomial", "llr"),
}

#: The layout of a calibration. One with another number is refused.
CALIBRATION_FORMAT = 2


@dataclass(frozen=True)
class Settings:
    """`None` leaves a choice to the reader's default."""

    test: str | None = None
    favour: str | None = None
    alpha: float | None = None  # the significance level of the binomial and llr tests
    error_rate: float | None = None  # one rate for all frames, in place of the reader's own
    cutoff: float | None = None  # the least share that the frequency test accepts
    fdr: float | None = None  # the false discovery rate to hold the accepted frames to
    calibration: dict[str, Any] | None = None  # JSON data from `calibrate`, in place of the shipped fit


def resolve(settings: Settings, reader: str) -> Settings:
    """Check `settings`, and fill in the test, the operating point and the level that the test needs."""
    _check_choice("reader", reader, tuple(DEFAULTS))
    _check_choice("test", settings.test, TESTS)
    _check_choice("favour", settings.favour, FAVOURS)
    _check_calibration(settings.calibration, reader)
    given = [name for name in APPLIES_TO if getattr(settings, name) is not None]
    test, favour = DEFAULTS[reader]
    fitting = (choice for choice in (test, *TESTS) if all(choice in APPLIES_TO[name] for name in given))
    test = settings.test or next(fitting, test)
    for name in given:
        _check_number(name, getattr(settings, name), test)
    if settings.alpha is not None and settings.fdr is not None:
        raise UsageError("--fdr sets the significance level itself: give it or --alpha, not both")

    alpha, cutoff = settings.alpha, settings.cutoff
    if test == "frequency" and cutoff is None:
        cutoff = CUTOFFS[settings.favour or favour]
    if test in APPLIES_TO["alpha"] and alpha is None and settings.fdr is None:
        # Fitted error rates come in a set for each operating point; other rates leave it to the level.
        alpha = ALPHAS["balance" if has_fitted_rates(settings, reader) else settings.favour or "balance"]
    return replace(settings, test=test, favour=settings.favour or favour, alpha=alpha, cutoff=cutoff)


def has_fitted_rates(settings: Settings, reader: str) -> bool:
    """Whether the error rates come from a calibration, and not from the user or Brent's estimate."""
    return settings.error_rate is None and (reader != "brent" or settings.calibration is not None)


def _check_choice(kind: str, name: str | None, choices: tuple[str, ...]) -> None:
    if name is not None and name not in choices:
        raise UsageError(f"unknown {kind} {name!r}: choose from {', '.join(choices)}")


def _check_number(name: str, value: float, test: str) -> None:
    option = "--" + name.replace("_", "-")
    if not 0 < value < 1:
        raise UsageError(f"{option} must be above 0 and below 1, not {value}")
    if test not in APPLIES_TO[name]:
        tests = " or ".join(APPLIES_TO[name])
        raise UsageError(f"{option} does not apply to the {test} test: use it with --test {tests}")


def _check_calibration(calibration: dict[str, Any] | None, reader: str) -> None:
    if calibration and (calibration.get("format"), calibration.get("reader")) != (CALIBRATION_FORMAT, reader):
        raise UsageError(
            f"the calibration is not for this version's {reader} reader: run `lexdb calibrate` again"
        )
