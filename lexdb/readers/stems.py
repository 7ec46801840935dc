"""Brent's verb discovery: a word is a verb if a corpus has it both bare and with -ing."""

import re
from collections.abc import Mapping

_VOWELS = re.compile(r"(?:[aeioyà-ÿ]|(?<!q)u)+")
#: What must have dropped an e. One short syllable would double its consonant, so hoping is not from hop;
#: and where nouns end in -th or -nit, their verbs end in -the or -nite.
_SILENT_E = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]|.*(?:ath|loth|sooth|nit)")
_IE = re.compile(r"(?:un|under|over|be)?[dltv]y")


def stems(ing_form: str) -> list[str]:
    """The bare forms that spelling allows: none for `bring`; `sing` and `singe` for `singing`."""
    base = ing_form.removesuffix("ing")
    syllables = len(_VOWELS.findall(base))
    if base == ing_form or not syllables or len(base) < 2:
        return []
    if _IE.fullmatch(base):
        return [base[:-1] + "ie"]
    if base[-1] in "aeio":
        return [base]
    if _SILENT_E.fullmatch(base):
        return [base + "e"]
    doubled = base[-1] == base[-2] and len(base) > 3 and (syllables > 1 or base[-1] not in "flsz")
    if doubled or (base.endswith("ick") and syllables > 1):
        return [base[:-1], base, base + "e"]
    return [base, base + "e"]


def verbs_of(totals: Mapping[str, int]) -> dict[str, str]:
    """The verb of each form that is one, given how often each form occurs. The commoner stem wins."""
    verbs = {}
    for form in totals:
        if seen := [stem for stem in stems(form) if totals.get(stem)]:
            verbs[form] = max(seen, key=totals.__getitem__)
    return verbs | {verb: verb for verb in verbs.values()}
