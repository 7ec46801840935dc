"""A binarised PCFG, as counts and as the arrays that the chart kernels read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexdb.grammar.transforms import PART, TOP, plain_label
from lexdb.grammar.trees import Tree

Ints = NDArray[np.int32]
Floats = NDArray[np.float64]
Rule = tuple[str, ...]

#: The columns of a rule. A unary rule has `NONE` on the right.
PARENT, LEFT, RIGHT, COUNT = range(4)
NONE = -1
#: A tag and a phrase may share a name, so a tag's symbol starts with this.
TAG = "("


class Index(NamedTuple):
    """Rules sorted by one of their symbols: those of symbol `s` are rows `first[s]` to `first[s + 1]`."""

    first: Ints
    parent: Ints
    left: Ints
    right: Ints
    log_p: Floats


class Tables(NamedTuple):
    """Symbols below `whole` are tags and phrases. The others are parts, and no rule has two of those."""

    whole: int
    top: int
    by_parent: Index
    by_only_child: Index
    by_left: Index  # the binary rules whose right child is whole
    by_right: Index  # the other binary rules


def symbol_of(node: Tree) -> str:
    return TAG + node.label if node.word else node.label


def rules_of(tree: Tree) -> Iterator[Rule]:
    """Each phrase's symbol followed by its children's."""
    return ((node.label, *map(symbol_of, node.children)) for node in tree.nodes() if node.children)


class Rules:
    """Rule probabilities by relative frequency. `symbols` holds the tags, then phrases, then parts.

    `labels` has the tags and phrases as a parse shows them.
    """

    def __init__(self, symbols: list[str], counts: Ints) -> None:
        if counts[:, :COUNT].max() >= len(symbols) or (counts < (0, 0, NONE, 1)).any():
            raise ValueError("a rule is out of range")
        self.symbols, self.counts = symbols, counts
        self.numbers = {symbol: number for number, symbol in enumerate(symbols)}
        kinds = [_kind(symbol) for symbol in symbols]
        self.tags = [symbol.removeprefix(TAG) for symbol in symbols[: kinds.count(0)]]
        whole = len(symbols) - kinds.count(2)
        self.labels = [plain_label(symbol.removeprefix(TAG)) for symbol in symbols[:whole]]
        self._plain_tags = np.array(self.labels[: len(self.tags)])
        parent, left, right, count = counts.T
        if kinds != sorted(kinds) or ((left >= whole) & (right >= whole)).any():
            raise ValueError("the symbols are out of order, or a rule has two parts")
        self.log_p = np.log(count / np.bincount(parent, count)[parent])
        self.tables = Tables(
            whole,
            self.numbers[TOP],
            self._index(PARENT, count > 0),
            self._index(LEFT, right == NONE),
            self._index(LEFT, (right != NONE) & (right < whole)),
            self._index(RIGHT, right >= whole),
        )

    @classmethod
    def counted(cls, counts: Mapping[Rule, int]) -> Self:
        symbols = sorted({symbol for rule in counts for symbol in rule}, key=lambda name: (_kind(name), name))
        numbers = {symbol: number for number, symbol in enumerate(symbols)}
        rows = [[*[*map(numbers.get, rule), NONE][:COUNT], count] for rule, count in counts.items()]
        return cls(symbols, np.array(sorted(rows), np.int32))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["symbols"], data["rules"].astype(np.int32, casting="equiv"))

    def data(self) -> dict[str, Any]:
        return {"symbols": self.symbols, "rules": self.counts}

    def given(self, tags: Sequence[str]) -> Floats:
        """Scores as (word, tag) that allow only the given tags, with any annotation."""
        return np.where(np.array(tags)[:, None] == self._plain_tags, 0, -np.inf)

    def log_probabilities(self) -> dict[Rule, float]:
        rules = (tuple(self.symbols[s] for s in row if s != NONE) for row in self.counts[:, :COUNT].tolist())
        return dict(zip(rules, self.log_p.tolist(), strict=True))

    def _index(self, column: int, chosen: NDArray[np.bool_]) -> Index:
        rows = np.flatnonzero(chosen)
        rows = rows[np.argsort(self.counts[rows, column], kind="stable")]
        first = np.searchsorted(self.counts[rows, column], np.arange(len(self.symbols) + 1))
        parent, left, right = (self.counts[rows, side] for side in (PARENT, LEFT, RIGHT))
        return Index(first.astype(np.int32), parent, left, right, self.log_p[rows])


def _kind(symbol: str) -> int:
    return 2 if symbol.startswith(PART) else 0 if symbol.startswith(TAG) else 1
