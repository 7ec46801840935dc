"""Give tagged tokens their forms, lemmas and offsets. Each word is lemmatised once for each tag it has."""

from functools import lru_cache

import numpy as np

from lexdb.corpus.lemmas import INFLECTED, lemma
from lexdb.corpus.tokens import Tokens
from lexdb.kernels import kernel
from lexdb.readers.parser.layers import Ints
from lexdb.readers.trees import parsed as p

#: For each tag, its place in INFLECTED, or -1.
_INFLECTION = np.array([INFLECTED.index(tag) if tag in INFLECTED else -1 for tag in p.TAGS])
_lemma = lru_cache(maxsize=1 << 16)(lemma)


@kernel
def _note_forms(types: Ints, starts: Ints, ends: Ints, tokens: Ints, lemmas: Ints) -> None:
    """Mark the pairs of inflection and type that need a lemma."""
    for i in range(len(types)):
        tokens[i, p.FORM], tokens[i, p.START], tokens[i, p.END] = types[i] + 1, starts[i], ends[i]
        if _INFLECTION[tokens[i, p.TAG]] >= 0:
            lemmas[_INFLECTION[tokens[i, p.TAG]], types[i] + 1] = 1


@kernel
def _write_lemmas(tokens: Ints, lemmas: Ints) -> None:
    for i in range(len(tokens)):
        inflection, form = _INFLECTION[tokens[i, p.TAG]], tokens[i, p.FORM]
        tokens[i, p.LEMMA] = lemmas[inflection, form] if inflection >= 0 else form


def write_words(found: Tokens, tokens: Ints) -> list[str]:
    """Fill in FORM, LEMMA, START and END, and return the words that they index."""
    forms = ["", *found.words()]
    lemmas = np.zeros((len(INFLECTED), len(forms)), np.int32)
    _note_forms(found.types, found.starts, found.ends, tokens, lemmas)
    numbers = dict(zip(forms, range(len(forms)), strict=True))
    for tag, row in zip(INFLECTED, lemmas, strict=True):
        needed = np.flatnonzero(row)
        row[needed] = [numbers.setdefault(_lemma(forms[form], tag), len(numbers)) for form in needed.tolist()]
    _write_lemmas(tokens, lemmas)
    return list(numbers)
