"""Turn the rows that a kernel wrote into a Reading, which holds only the words that it uses."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from lexdb.readers import cues
from lexdb.readers import reading as r
from lexdb.readers.trees.words import is_filler, is_verb

Ints = NDArray[np.int32]


def make_reading(words: list[str], uses: Ints, sites: Ints) -> r.Reading:
    """Drop junk and add up `sites`. A negative word counts from the end of the class words."""
    words = [*words, *cues.CLASS_WORDS]
    verbs = np.unique(uses[:, r.VERB])
    fit = np.zeros(len(words), bool)
    fit[verbs] = [is_verb(words[verb]) for verb in verbs.tolist()]
    uses = uses[fit[uses[:, r.VERB]]]

    used = np.zeros(len(words), bool)
    used[uses[:, r.WORD_COLUMNS]] = used[sites[:, r.HEAD]] = used[sites[:, r.PREPOSITION]] = True
    numbers = {word: number for number, word in enumerate(("", *cues.CLASS_WORDS))}
    renumber = np.zeros(len(words), np.int32)
    renumber[used] = [
        numbers.setdefault(word, len(numbers)) if is_filler(word) else 0
        for word in compress(words, used.tolist())
    ]
    renumber[-len(cues.CLASS_WORDS) :] = [numbers[word] for word in cues.CLASS_WORDS]
    uses[:, r.WORD_COLUMNS] = renumber[uses[:, r.WORD_COLUMNS]]
    return r.Reading(list(numbers), uses, _add_up(sites, renumber, len(numbers)))


def _add_up(sites: Ints, renumber: Ints, size: int) -> Ints:
    head, preposition = renumber[sites[:, r.HEAD]], renumber[sites[:, r.PREPOSITION]]
    whole = (head != 0) & ((preposition != 0) | (sites[:, r.PREPOSITION] == 0))
    shape = (sites[:, r.SITE].max(initial=0) + 1, size, size)
    keys = np.ravel_multi_index((sites[:, r.SITE], head, preposition), shape)
    keys, times = np.unique(keys[whole], return_counts=True)
    return np.column_stack([*np.unravel_index(keys, shape), times]).astype(np.int32)
