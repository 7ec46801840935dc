"""Lemmas by spelling rules and a short list of exceptions, so that a new verb is treated like any other."""

import re

from lexdb.corpus.irregular import HOMONYMS, NOUNS, PAST, PREFIXES, PRESENT, STEMS, UNINFLECTED

#: The tags under which a word can differ from its lemma.
INFLECTED = ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG", "NNS")

_PREFIX = re.compile(f"(?:{'|'.join(PREFIXES)})")
_VOWEL = re.compile("[aeiouy]")
_C = "(?:[^aeiou]|qu)"
#: A doubled consonant that belongs to the ending: stopped, compelled; but not called or misspelled.
_DOUBLED = re.compile(
    rf"""(?:
        ([bdgkmnprtv])\1 | [aeiouy]{_C}*(?<!sp)(?<!sm)(?<!sw)(?<!dw)(?<!sh)(?<!s)ell
      | (?:[iu]|sign|tot|riv|marsh|ped|spir|corr)all | (?:contr|patr|ext)oll
    )$""",
    re.VERBOSE,
)
#: A stem that has lost an e.
_LOST_E = re.compile(
    rf"""(?:
        [cv] | [^a]u | [^zt]z | [^s]s | [^gn]g | [ae]ng | [aeiouy]th | [^aeioulrwy]l | [bcgtv]r
      | ^(?:[^aeiou]*|s?qu)[aeiouy][^aeiouwxy]  # one short syllable, whose consonant would have been doubled
      | (?:{_C}|[iu]|cle)at | uid | uad
      | {_C}(?:ut|ok|[aiou][bdkf]|ed|[aiu]m|[iu]n|[aiu]r|[iu]l|[aiy]p|y[lmnt])
    )$""",
    re.VERBOSE,
)


def _listed(verb: str, verbs: frozenset[str]) -> bool:
    """Whether the verb is in the list, alone or after a prefix."""
    prefix = _PREFIX.match(verb)
    rest = verb[prefix.end() :] if prefix else ""
    return verb in verbs or (len(rest) > 3 and rest in verbs and not _VOWEL.match(rest))


def _stem(stem: str) -> str:
    """The verb whose -ed or -ing form has this stem."""
    single = stem[:-1] if stem[-1] == stem[-2:-1] or stem.endswith("ck") else stem
    for verb in (stem, stem + "e", single):
        if _listed(verb, STEMS):
            return verb
    if _DOUBLED.search(stem):
        return single
    return stem + "e" if _LOST_E.search(stem) else stem


def _without_s(form: str) -> str:
    if len(form) < 3 or not form.endswith("s") or form.endswith(("ss", "us", "is")):
        return form
    if form.endswith("ies") and len(form) > 4:
        return form[:-3] + "y"
    return form[:-2] if form.endswith(("sses", "shes", "ches", "xes", "zzes", "tzes", "oes")) else form[:-1]


def _noun(form: str) -> str:
    if form in NOUNS:
        return NOUNS[form]
    if form.endswith(("yses", "theses")):
        return form[:-2] + "is"
    return form[:-2] + "an" if form.endswith("men") else _without_s(form)


def _irregular_past(form: str) -> str | None:
    if form in PAST:
        return PAST[form]
    for prefix in PREFIXES if _PREFIX.match(form) else ():
        if form.startswith(prefix) and PAST.get(form[len(prefix) :], "be") not in ("be", "have"):
            return prefix + PAST[form[len(prefix) :]]
    return None


def _regular(form: str) -> str:
    if form.endswith("s"):
        stems = (form[:-1], form.removesuffix("es"))
        return next((verb for verb in stems if _listed(verb, STEMS)), _without_s(form))
    if form.endswith("eed"):
        return form[:-1]
    if form.endswith("ied") and form[:-1] not in STEMS and form[:-2] not in STEMS:
        return form[:-3] + "y"
    if form.endswith("ying") and form[:-4] + "ie" in STEMS:
        return form[:-4] + "ie"
    for ending in ("ed", "ing", "in'"):
        if form.endswith(ending) and _VOWEL.search(stem := form.removesuffix(ending)):
            return _stem(stem)
    return form


def _verb(form: str, is_past: bool) -> str:
    if form in PRESENT:
        return PRESENT[form]
    if form in STEMS or form in UNINFLECTED or (not is_past and _listed(form, HOMONYMS)):
        return form
    return _irregular_past(form) or (form if _listed(form, UNINFLECTED) else _regular(form))


def lemma(form: str, tag: str) -> str:
    """The lemma of a word in lower case, given its Penn tag. Only verbs and plural nouns change.

    A verb's ending counts for more than its tag, which settles only such cases as `found` and `lay`.
    """
    if tag not in INFLECTED:
        return form
    first, hyphen, last = form.rpartition("-")
    return first + hyphen + (_noun(last) if tag == "NNS" else _verb(last, tag in ("VBD", "VBN")))
