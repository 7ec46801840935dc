"""Turning the words of a query's rows into numbers."""

from collections import defaultdict
from itertools import count

import numpy as np
from numpy.typing import NDArray


class Vocabulary:
    """Numbers words as they come. The empty word is 0."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})

    def __len__(self) -> int:
        return len(self._numbers)

    def words(self) -> list[str]:
        return list(self._numbers)

    def numbers(self, words: list[str]) -> NDArray[np.int64]:
        return np.fromiter(map(self._numbers.__getitem__, words), np.int64, len(words))
