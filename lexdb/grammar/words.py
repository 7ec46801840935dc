"""Words under tags. An unseen word is known by its capitals, digits, hyphens and ending."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from lexdb.grammar.rules import Floats, Ints
from lexdb.grammar.transforms import plain_label
from lexdb.grammar.trees import Tree

#: A word seen at most `_RARE` times takes its signature's tags as if from `_LEANING` more tokens.
_RARE, _LEANING = 10, 0.5
_ANY = "("
_SPELLINGS = {
    "“": ["``", '"'], "”": ["''", '"'], "‘": ["`", "'"], "—": ["--"], "–": ["--", "-"], "…": ["..."],
    "[": ["-LSB-", "-LRB-"], "]": ["-RSB-", "-RRB-"], "{": ["-LCB-", "-LRB-"], "}": ["-RCB-", "-RRB-"],
}  # fmt: skip
_ENDINGS = (
    "ing", "ion", "ity", "ous", "ive", "est", "ble", "ful", "ent", "ize", "ate",
    "ed", "ly", "er", "al", "ic", "ss", "s", "y",
)  # fmt: skip


@lru_cache(maxsize=1 << 16)
def signature(word: str, first: bool) -> str:
    """A class such as `(Xx-ing`. It starts with a bracket, as no word does. `first` is in its sentence."""
    if not any(map(str.isalpha, word)):
        shape = "9" if any(map(str.isdigit, word)) else "."
    elif any(map(str.isdigit, word)):
        shape = "x9"
    elif word.isupper():
        shape = "XX"
    elif word[0].isupper():
        shape = "^Xx" if first else "Xx"
    else:
        shape = "x"
    ending = next((end for end in _ENDINGS if word.endswith(end) and len(word) > len(end) + 1), "")
    return f"({shape}{'-' * ('-' in word)}{ending}"


class Emissions:
    """P(word | tag) for the PCFGs. A rare word leans on its signature, and an unseen one is its signature.

    `counts` has a row (word, tag, count) for each pair. Signatures are counted from words seen once, and
    word 0, which stands for an unseen signature, from all of those.
    """

    def __init__(self, words: list[str], counts: Ints, tags: list[str]) -> None:
        self.words, self.counts = words, counts
        self._numbers = {word: number for number, word in enumerate(words)}
        joint = np.zeros((len(words), len(tags)))
        joint[counts[:, 0], counts[:, 1]] = counts[:, 2]
        totals = joint.sum(axis=1, keepdims=True)
        shares = joint / totals
        rare = np.flatnonzero(totals[:, 0] <= _RARE)
        classes = [0 if words[n].startswith("(") else self._class(words[n], False) for n in rare]
        joint[rare] = (joint[rare] + _LEANING * shares[classes]) * totals[rare] / (totals[rare] + _LEANING)
        self._likeliest = np.array([plain_label(tag) for tag in tags], object)[joint.argmax(axis=1)]
        with np.errstate(divide="ignore"):
            self.log_p = np.log(joint / joint.sum(axis=0))

    @classmethod
    def counted(cls, trees: Iterable[Tree], tags: list[str]) -> Self:
        tagged = Counter(
            (leaf.word, place == 0, leaf.label) for tree in trees for place, leaf in enumerate(tree.leaves())
        )
        totals: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        for (word, _, _), count in tagged.items():
            totals[word] += count
        least = min(totals.values())
        for (word, first, tag), count in tagged.items():
            for name in (word, signature(word, first), _ANY) if totals[word] == least else (word,):
                pairs[name, tag] += count
        words = list(dict.fromkeys([_ANY, *sorted(word for word, _ in pairs)]))
        numbers = {word: number for number, word in enumerate(words)}
        rows = sorted((numbers[word], tags.index(tag), count) for (word, tag), count in pairs.items())
        return cls(words, np.array(rows, np.int32), tags)

    @classmethod
    def from_data(cls, data: Mapping[str, Any], tags: list[str]) -> Self:
        return cls(data["words"], data["tagged"], tags)

    def data(self) -> dict[str, Any]:
        return {"words": self.words, "tagged": self.counts}

    def scores(self, words: Sequence[str]) -> Floats:
        """Log probabilities as (word, tag)."""
        return self.log_p[self._rows(words)]  # type: ignore[no-any-return]

    def respelled(self, words: Sequence[str]) -> list[str]:
        """The words, with marks that the treebank lacks replaced by its own spelling of them."""
        spelled, quotes = [], 0
        for word in words:
            if word not in self._numbers:
                others = _SPELLINGS.get(word, [word.replace("’", "'")])
                if word == '"':
                    others, quotes = _SPELLINGS["”" if quotes % 2 else "“"], quotes + 1
                word = next((other for other in others if other in self._numbers), word)
            spelled.append(word)
        return spelled

    def likeliest(self, words: Sequence[str]) -> list[str]:
        return self._likeliest[self._rows(words)].tolist()  # type: ignore[no-any-return]

    def _rows(self, words: Sequence[str]) -> list[int]:
        known = self._numbers.get
        return [
            known(word) or (known(word.lower()) if place == 0 else 0) or self._class(word, place == 0)
            for place, word in enumerate(words)
        ]

    def _class(self, word: str, first: bool) -> int:
        return self._numbers.get(signature(word, first), 0)
