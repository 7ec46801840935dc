"""The common words of English, which tell a printer's hyphen at a line's end from an author's.

`python -m lexdb.corpus.spelling PATH...` learns the list again from a corpus.
"""

import sys
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from lexdb.corpus.words import Hashes, hash_lines
from lexdb.kernels import leaf

_LIST = Path(__file__).parent.with_name("data") / "spellings.txt.gz"
_LEAST_COUNT = 5


@cache
def spellings() -> Hashes:
    """The words' hashes, sorted."""
    return np.sort(hash_lines(zlib.decompress(_LIST.read_bytes(), wbits=31)))


@leaf
def is_spelling(known: Hashes, key: np.uint64) -> bool:
    low, high = 0, len(known) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if known[middle] < key else (low, middle)
    return bool(known[low] == key)


def learn_spellings(counts: Counter[str]) -> list[str]:
    """The words that are common, and commoner solid than with a hyphen."""
    hyphenated: Counter[str] = Counter()
    for word, count in counts.items():
        hyphenated[word.replace("-", "")] += count * ("-" in word)
    common = (word for word, count in counts.items() if count >= max(_LEAST_COUNT, hyphenated[word]))
    return sorted(word for word in common if word.isascii() and word.isalpha())


def main(paths: list[str]) -> None:
    from lexdb.corpus.files import documents, locations
    from lexdb.corpus.tokens import tokenize

    counts: Counter[str] = Counter()
    for location in locations(paths):
        for document in documents(location):
            for tokens in map(tokenize, document.blocks):
                counts.update(dict(zip(tokens.words(), np.bincount(tokens.types).tolist(), strict=True)))
    _LIST.write_bytes(zlib.compress("\n".join([*learn_spellings(counts), ""]).encode(), 9, wbits=31))


if __name__ == "__main__":
    main(sys.argv[1:])
