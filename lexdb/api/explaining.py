"""Why a run accepted a frame or did not, in words."""

import math
from collections.abc import Mapping
from typing import Any

from lexdb.decide.settings import LEAST_CONFIDENCE

_CONCLUSIONS = {
    "accepted": "",
    "unsure": " There is too little evidence to rule it out.",
    "rejected": " So few in so many uses are evidence that the verb lacks it.",
}


def why(found: Mapping[str, Any], verb_count: int, settings: Mapping[str, Any]) -> str:
    """Explain one tested frame, given the settings of the run that tested it."""
    seen = f"Seen in {found['count']:,} of {verb_count:,} {'use' if verb_count == 1 else 'uses'}."
    if not found["count"]:
        return seen + _CONCLUSIONS[found["status"]].replace("So few in so many uses are", "That is")
    passed = found["status"] == "accepted"
    if settings["test"] == "frequency":
        share, verdict = found["count"] / verb_count, "reaches" if passed else "is under"
        test = f"Its share of {share:.1%} {verdict} the cutoff of {100 * settings['cutoff']:g}%."
    else:
        test = f"{_chance(found, verb_count)} {_threshold(found, settings, passed)}"
    return f"{seen} {test}{_CONCLUSIONS[found['status']]}"


def _chance(found: Mapping[str, Any], verb_count: int) -> str:
    expected = found["error_rate"] * verb_count
    about = f"about {expected:,.0f}" if expected >= 1 else "fewer than 1"
    p_value = f"p = {found['p_value']:.2g}" if found["p_value"] >= 0.0001 else "p < 0.0001"
    return f"Misreadings alone would give {about} ({p_value})."


def _threshold(found: Mapping[str, Any], settings: Mapping[str, Any], passed: bool) -> str:
    fdr = f"at a false discovery rate of {settings['fdr']:g}" if "fdr" in settings else None
    if settings["test"] != "profile":
        level = fdr or f"at a level of {settings['alpha']:g}"
        return f"By the {settings['test']} test, that is {'' if passed else 'not '}significant {level}."
    least = LEAST_CONFIDENCE[settings["favour"]]
    if fdr:
        outcome = f"which is {'' if passed else 'not '}enough {fdr}"
    elif not passed and found["count"] == 1 and found["confidence"] >= least:
        outcome = "but one use is never enough"
    else:
        outcome = f"and {least:.0%} is needed"
    confidence = math.floor(100 * min(found["confidence"], 0.99))
    return f"Given the uses' clarity and the verb's other frames, its confidence is {confidence}%, {outcome}."
