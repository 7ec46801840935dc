"""Roger Mitton's computer-usable OALD: fixed columns, with Hornby's verb patterns in the last."""

import re
from collections.abc import Iterable

from lexdb.errors import InputError
from lexdb.gold.dictionary import Dictionary, Draft

SPELLING, TAGS, PATTERNS = slice(0, 23), slice(46, 69), slice(70, None)

#: For each frame, the patterns that require it and those that make it optional.
HORNBY = {
    "intrans": ("2A", "2B 2C"),
    "np": ("6A 6B", ""),
    "np_np": ("12A 12B 12C", "23"),
    "pp": ("3A 3B", "2B 2C"),
    "np_pp": ("13A 13B 14", "15A 16B"),
    "np_prt": ("15B", ""),
    "that": ("9", ""),
    "np_that": ("11", ""),
    "wh": ("8 10", ""),
    "np_wh": ("20 21", ""),
    "inf": ("7A 7B 4C 4D 4E", "4A 4B"),
    "np_inf": ("17", "16A 25"),
    "np_bare": ("18A 18B 18C", ""),
    "ing": ("2E 6C 6D 6E", ""),
    "np_ing": ("19A 19B", "19C"),
    "pred": ("2D", "4D"),
    "np_pred": ("22 23 24A 24B 24C 25", "16B"),
}

#: A tag is a word class (G to J for verbs), an inflection (a digit for a base form) and a rarity flag.
ANY_TAGS = re.compile(r"[A-Z]\S[*%$](,[A-Z]\S[*%$])*")
BASE_FORM, THIRD_PERSON, PAST = re.compile("[G-J][0-5]"), re.compile("[G-J]a"), re.compile("[G-J][cd]")
PATTERN = re.compile(r"(\d{1,2})[A-F]?")


def is_entry(line: str) -> bool:
    return bool(ANY_TAGS.fullmatch(line[TAGS].strip()))


def read_oald(lines: Iterable[str], name: str) -> Dictionary:
    verbs: list[tuple[str, str, list[str]]] = []
    third_persons: dict[str, list[str]] = {}
    for place, line in enumerate(lines, 1):
        if not line.strip():
            continue
        patterns = line[PATTERNS].replace(",", " ").split()
        if not is_entry(line) or not all(map(PATTERN.fullmatch, patterns)):
            raise InputError(
                f"{name}, line {place}: not an entry of Mitton's OALD, "
                "which has tags from column 47 and verb patterns from column 71"
            )
        spelling, tags = line[SPELLING].strip(), line[TAGS]
        if BASE_FORM.search(tags):
            verbs.append((spelling, tags, patterns))
        if THIRD_PERSON.search(tags):
            third_persons[spelling] = patterns

    draft = Draft()
    for verb, tags, patterns in verbs:
        if PAST.search(tags):  # "saw" has the patterns of "see" as well, but "saws" has only its own
            patterns = third_persons.get(verb + "s", patterns)
        for pattern in patterns:
            _add(draft, verb, pattern)
    return draft.finish("oald", HORNBY)


def _add(draft: Draft, verb: str, pattern: str) -> None:
    """A pattern that the table has by its number alone, such as 17, stands for 17A and 17B too."""
    spellings = {pattern, pattern.rstrip("ABCDEF")}
    matches = [
        (frame, optional)
        for frame, lists in HORNBY.items()
        for optional, patterns in zip((False, True), lists, strict=True)
        if spellings.intersection(patterns.split())
    ]
    for frame, optional in matches:
        draft.add_headword(verb, frame, optional=optional)
    if not matches:
        draft.skip("verb patterns that have no match", pattern)
