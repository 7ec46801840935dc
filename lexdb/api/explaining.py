"""Why a run accepted a frame or did not, in words."""

from collections.abc import Mapping
from typing import Any

_CONCLUSIONS = {
    "accepted": "",
    "unsure": " There is too little evidence to say that the verb lacks it.",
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
    if "fdr" in settings:
        level = f"at a false discovery rate of {settings['fdr']:g}"
    elif settings["test"] == "profile":
        level = f"when {settings['favour']} is favoured"
    else:
        level = f"at a level of {settings['alpha']:g}"
    if settings["test"] != "profile":
        return f"By the {settings['test']} test, that is {'' if passed else 'not '}significant {level}."
    return (
        f"Weighed with how clear these uses are and with the verb's other frames, its confidence is "
        f"{min(found['confidence'], 0.99):.0%}, which is {'' if passed else 'not '}enough {level}."
    )
