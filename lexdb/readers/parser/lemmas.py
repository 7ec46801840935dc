"""Lemmas by spelling rules and a short list of exceptions, so that a new verb is treated like any other."""

import re

from lexdb.readers.parser.irregular import HOMONYMS, NOUNS, PAST, PREFIXES, PRESENT, STEMS, UNINFLECTED

#: The tags under which a word can differ from its lemma.
INFLECTED = ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG", "NNS")

_PAST = PAST | {
    prefix + form: prefix + verb
    for prefix in PREFIXES
    for form, verb in PAST.items()
    if len(form) > 2 and verb != "be"
}
_PREFIX = re.compile(f"(?:{'|'.join(PREFIXES)}|de|dis|en)(?=...)")
_VOWEL = re.compile("[aeiouy]")
_C = "[^aeiou]"
#: A doubled consonant that belongs to the ending: stopped, compelled; but not called or installed.
_DOUBLED = re.compile(
    rf"(?:([bdgkmnprtv])\1|[aeiouy]{_C}*(?<!sp)(?<!sm)(?<!sw)(?<!dw)(?<!sh)(?<!ts)(?<!rs)(?<!es)(?<!et)ell"
    r"|(?:trav|mod|lab|canc|chann|marv|couns|shov|rev|lev|chis|sniv|shriv|swiv|dishev|exp|disp|imp|comp|fu|du|cru)ell"
    r"|(?:[iu]|sign|tot|riv|marsh|ped|spir|corr|catc(?!a))all|(?:contr|patr|ext)oll)$"
)
#: A stem that has lost an e.
_LOST_E = re.compile(
    rf"""(?:
        [cuv] | (?<!z)(?<!t)z | (?<!s)s | (?<![gn])g | [aeiou]{_C}*(?<=[a])ng | [aeiou]th | [^aeioulrw]l | [bcgtv]r
      | ^(?:{_C}*|s?qu)[aeiouy][^aeiouwxy]  # one short syllable, whose consonant would have been doubled
      | (?:{_C}|[iu])at | {_C}(?:ut|[aiou][bdkf]|ed|[aiu]m|om|[iu]n|[aiu]r|[aiou]l|[aiy]p|y[lmnt]) | uid | uad | uir | uil
    )$""",
    re.VERBOSE,
)


def _stem(stem: str) -> str:
    """The verb whose -ed or -ing form has this stem."""
    for verb in (stem + "e", stem, stem[:-1] if stem[-1] in (stem[-2:-1], "k") else stem):
        if verb in STEMS:
            return verb
    if _DOUBLED.search(stem):
        return stem[:-1]
    if _LOST_E.search(stem):
        return stem + "e"
    return stem


def _without_s(form: str) -> str:
    if len(form) < 3 or form.endswith(("ss", "us", "is")):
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


def _verb(form: str, is_past: bool) -> str:
    if form in PRESENT:
        return PRESENT[form]
    if form in _PAST and (is_past or form not in HOMONYMS):
        return _PAST[form]
    prefix = _PREFIX.match(form)
    if form in STEMS or form in UNINFLECTED or (prefix and form[prefix.end() :] in UNINFLECTED):
        return form
    if form.endswith("s"):
        return next(
            (verb for verb in (form[:-1], form.removesuffix("es")) if verb in STEMS), _without_s(form)
        )
    if form.endswith("eed"):
        return form[:-1]
    if form.endswith("ied") and form[:-1] not in STEMS and form[:-2] not in STEMS:
        return form[:-3] + "y"
    if form.endswith("ying") and form[:-4] + "ie" in STEMS:
        return form[:-4] + "ie"
    if form.endswith(("eing", "in'")) and form[:-3] in STEMS:
        return form[:-3]
    for ending in ("ed", "ing", "in'"):
        if form.endswith(ending) and _VOWEL.search(stem := form.removesuffix(ending)):
            return _stem(stem)
    return form


def lemma(form: str, tag: str) -> str:
    """The lemma of a word in lower case, given its Penn tag. Only verbs and plural nouns change.

    A verb's ending counts for more than its tag, which settles only such cases as `found` and `lay`.
    """
    if tag not in INFLECTED:
        return form
    first, hyphen, last = form.rpartition("-")
    return first + hyphen + (_noun(last) if tag == "NNS" else _verb(last, tag in ("VBD", "VBN")))
