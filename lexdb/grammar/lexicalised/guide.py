"""The guide: a small network that reads a sentence's words and rates every tag and every labelled span.

Each word is the sum of its features' vectors. Convolutions mix in its neighbours. A span is rated from its
first word, its last word, the words inside it and its width. Arrays are (place, sentence, value).
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from lexdb.grammar.cky import cell_of
from lexdb.kernels import kernel

Array = NDArray[np.float32]

WIDTH = 128
#: How far away the two neighbours are that each convolution reads.
REACHES = (1, 1, 2, 4)
#: Spans of this many words or more share one vector for their width.
WIDEST = 32
#: The features of a word. The first must be the word itself, which training sometimes hides.
FEATURES = 7
#: The features that stand for an unseen one, and for the places before and after a sentence.
UNSEEN, BEFORE, AFTER = range(3)
RESERVED = 3
#: The matrices are small, so more threads than one would only spin and wait.
one_thread = partial(ThreadpoolController().limit, limits=1, user_api="blas")


class Pass(NamedTuple):
    """The two outputs as logits, and what training needs to go back through the network."""

    tags: Array
    spans: Array
    windows: list[Array]
    gates: list[NDArray[Any]]
    words: Array
    hidden: Array


@lru_cache(maxsize=1 << 17)
def features_of(word: str) -> tuple[str, ...]:
    lower = word.lower().replace("’", "'")
    shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word)
    shape = re.sub(r"(.)\1\1+", r"\1\1", shape)[:8]
    return f"w{lower}", f"s{shape}", f"p{lower[:3]}", *(f"{size}{lower[-size:]}" for size in (1, 2, 3, 4))


def shapes(names: Mapping[str, list[str]]) -> dict[str, tuple[int, ...]]:
    """The network's arrays."""
    features, tags, categories = (len(names[kind]) for kind in ("features", "tags", "categories"))
    layers = {"vectors": (features + RESERVED, WIDTH), "widths": (WIDEST, WIDTH), "ends": (3, WIDTH, WIDTH)}
    outputs = {f"mix{layer}": (3 * WIDTH, WIDTH) for layer in range(len(REACHES))}
    outputs |= {"tags": (WIDTH, tags), "spans": (WIDTH, categories)}
    return layers | outputs | {f"{name}_bias": shape[1:] for name, shape in outputs.items()}


class Guide:
    """`names` lists the `features`, `tags` and `categories` that `layers` has rows and columns for."""

    def __init__(self, names: Mapping[str, list[str]], layers: dict[str, Array]) -> None:
        self.names, self.layers = names, layers
        self.tags, self.categories = names["tags"], names["categories"]
        self._numbers = {feature: number for number, feature in enumerate(names["features"], RESERVED)}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        expected = shapes(data["guide"]).items()
        layers = {name: data[f"guide_{name}"].astype(np.float32).reshape(shape) for name, shape in expected}
        return cls(data["guide"], layers)

    def data(self) -> dict[str, Any]:
        layers = {f"guide_{name}": layer.astype(np.float16) for name, layer in self.layers.items()}
        return {"guide": self.names, **layers}

    def encode(self, words: Sequence[str]) -> NDArray[np.int32]:
        """The numbers of each word's features, between a row for the start and a row for the end."""
        rows = ([self._numbers.get(feature, UNSEEN) for feature in features_of(word)] for word in words)
        return np.array([[BEFORE] * FEATURES, *rows, [AFTER] * FEATURES], np.int32)

    def rate(self, words: Sequence[str]) -> tuple[Array, Array]:
        """Log probabilities as (word, tag), and log odds as (span, category)."""
        with one_thread():
            result = self.forward(self.layers["vectors"][self.encode(words)].sum(axis=1)[:, None])
        return log_softmax(result.tags[:, 0]), result.spans[:, 0]

    def forward(self, state: Array, masks: Sequence[Array] = ()) -> Pass:
        """Run on sentences of one length. In training, `masks` drop values from each convolution."""
        windows, gates = [], []
        for layer, reach in enumerate(REACHES):
            window = np.zeros((*state.shape[:2], 3, WIDTH), np.float32)
            window[reach:, :, 0], window[:, :, 1], window[:-reach, :, 2] = (
                state[:-reach],
                state,
                state[reach:],
            )
            windows.append(window.reshape(*state.shape[:2], -1))
            mixed = self._apply(f"mix{layer}", windows[-1])
            gates.append((mixed > 0) * masks[layer] if masks else mixed > 0)
            state = state + mixed * gates[-1]
        words = state[1:-1]
        ends = (words.reshape(-1, WIDTH) @ self.layers["ends"]).reshape(3, *words.shape)
        hidden = np.empty((cell_of(0, len(words) + 1), *words.shape[1:]), np.float32)
        _fill_spans(ends, self.layers["widths"], np.empty(WIDTH, np.float32), hidden)
        return Pass(self._apply("tags", words), self._apply("spans", hidden), windows, gates, words, hidden)

    def _apply(self, name: str, values: Array) -> Array:
        result = values.reshape(-1, values.shape[-1]) @ self.layers[name]
        result += self.layers[f"{name}_bias"]
        return result.reshape(*values.shape[:-1], -1)


@kernel
def _fill_spans(ends: Array, widths: Array, inside: Array, hidden: Array) -> None:
    """`ends` holds what a word adds to a span as its first word, as its last, and as any of its words."""
    for sentence in range(ends.shape[2]):
        for last in range(ends.shape[1]):
            for column in range(WIDTH):
                inside[column] = 0
            for first in range(last, -1, -1):
                opening, closing = ends[0, first, sentence], ends[1, last, sentence]
                word, width = ends[2, first, sentence], widths[min(last - first, WIDEST - 1)]
                span, scale = (
                    hidden[cell_of(first, last + 1), sentence],
                    np.float32((last - first + 1) ** -0.5),
                )
                for column in range(WIDTH):
                    inside[column] += word[column]
                for column in range(WIDTH):
                    value = opening[column] + closing[column] + width[column] + scale * inside[column]
                    span[column] = value if value > 0 else np.float32(0)


def log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))  # type: ignore[no-any-return]
