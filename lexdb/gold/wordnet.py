"""WordNet's `data.verb`: a line for each synset, with its words and the numbers of its sentence frames."""

import re
from collections.abc import Iterable, Iterator

from lexdb.errors import InputError
from lexdb.gold.dictionary import Dictionary, Draft

#: WordNet's frame numbers for each of our frames, and the preposition of those that name one.
NUMBERS = {
    "intrans": (1, 2, 3, 23),
    "np": (8, 9, 10, 11),
    "np_np": (14,),
    "pp": (4, 12, 13, 22, 27),
    "np_pp": (15, 16, 17, 18, 19, 20, 21, 30, 31),
    "that": (26, 34),
    "wh": (29,),
    "inf": (28, 32, 35),
    "np_inf": (24,),
    "np_bare": (25,),
    "ing": (33,),
    "pred": (6, 7),
    "np_pred": (5,),
}
NAMED = {
    12: "to",
    13: "on",
    15: "to",
    16: "from",
    17: "with",
    18: "of",
    19: "on",
    27: "to",
    30: "into",
    31: "with",
}
OPTIONAL = (32, 35)  # an infinitive that may be bare
FRAME_OF = {number: frame for frame, numbers in NUMBERS.items() for number in numbers}


def is_synset(line: str) -> bool:
    return re.match(r"\d{8} \d\d [nvasr] ", line) is not None


def read_wordnet(lines: Iterable[str], name: str) -> Dictionary:
    draft = Draft()
    for place, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("  "):  # the licence is indented
            continue
        try:
            for word, number in _frames(line):
                markers = [NAMED[number]] if number in NAMED else []
                draft.add_headword(word, FRAME_OF[number], markers, optional=number in OPTIONAL)
        except (ValueError, LookupError):
            raise InputError(f"{name}, line {place}: not a synset of WordNet's data.verb") from None
    return draft.finish("wordnet", [*NUMBERS, "prt", "np_prt"])


def _frames(line: str) -> Iterator[tuple[str, int]]:
    """A synset's words with their frame numbers. A frame belongs to one word, or to all if that is 0."""
    fields = line.partition("|")[0].split()
    pointers = 4 + 2 * int(fields[3], 16)
    words = fields[4:pointers:2]
    count, *frames = fields[pointers + 1 + 4 * int(fields[pointers]) :]
    if len(frames) != 3 * int(count):
        raise ValueError
    for number, owner in zip(frames[1::3], frames[2::3], strict=True):
        position = int(owner, 16)
        for word in [words[position - 1]] if position else words:
            yield word, int(number)
