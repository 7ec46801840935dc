"""Train the guide by Adam on cross-entropy. The same trees give the same guide."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.grammar.cky import cell_of
from lexdb.grammar.lexicalised.guide import (
    FEATURES,
    REACHES,
    UNSEEN,
    WIDEST,
    WIDTH,
    Array,
    Guide,
    features_of,
    log_softmax,
    one_thread,
    shapes,
)
from lexdb.grammar.transforms import TOP, plain_label
from lexdb.grammar.trees import Tree
from lexdb.kernels import kernel, leaf

EPOCHS = 10
_LEAST_UPDATES = 300
_BATCH_WORDS = 400
_LONGEST = 70
_RATE, _VECTOR_RATE = 0.003, 0.01
_MOMENTUM, _MEMORY = 0.9, 0.99
_DROPOUT = 0.2
#: A word that was seen n times is hidden with chance k / (k + n), so that spelling and context are learned.
_HIDING = 1.0


class Example(NamedTuple):
    words: list[str]
    tags: list[int]
    spans: set[tuple[int, int]]  # each phrase's cell and category


def train_guide(trees: Sequence[Tree], epochs: int = EPOCHS) -> Guide:
    """`trees` are pruned, and have words."""
    random = np.random.default_rng(0)
    tags: dict[str, int] = {}
    categories = {TOP: 0}
    examples = [example_of(tree, tags, categories) for tree in trees]
    counts = Counter(
        feature for example in examples for word in example.words for feature in features_of(word)
    )
    features = sorted(feature for feature, count in counts.items() if count > 1)
    names = {"features": features, "tags": list(tags), "categories": list(categories)}
    guide = Guide(names, {name: _initial(name, shape, random) for name, shape in shapes(names).items()})
    hiding = np.array([0, 0, 0, *(_HIDING / (_HIDING + counts[feature]) for feature in features)])
    longest = max(_LONGEST, min(len(example.words) for example in examples))
    usable = [example for example in examples if len(example.words) <= longest]
    encoded = [guide.encode(example.words) for example in usable]
    batches = [batch for _ in range(epochs) for batch in _batches(usable, random)]
    while len(batches) < _LEAST_UPDATES:
        batches += _batches(usable, random)
    moments = {name: np.zeros((2, *layer.shape), np.float32) for name, layer in guide.layers.items()}
    for done, batch in enumerate(batches):
        if done % 2000 == 1999:
            logging.getLogger("lexdb").info("Training the guide: %d%%", 100 * done // len(batches))
        rows = np.stack([encoded[number] for number in batch], axis=1)
        rows[..., 0][random.random(rows.shape[:2]) < hiding[rows[..., 0]]] = UNSEEN
        with one_thread():
            slopes, touched = gradients(guide, rows, [usable[number] for number in batch], random)
        pace = min((done + 1) / 100, 1 - done / len(batches))
        for name, slope in slopes.items():
            layer = guide.layers[name].reshape(-1, slope.shape[-1])
            places, rate = (touched, _VECTOR_RATE) if name == "vectors" else (np.arange(len(layer)), _RATE)
            moment = moments[name].reshape(2, *layer.shape)
            _adam(layer, moment, places, slope.reshape(len(places), -1), np.float32(rate * pace))
    return Guide.from_data(guide.data())  # rounded as in a model file


def example_of(tree: Tree, tags: dict[str, int], categories: dict[str, int]) -> Example:
    """What the guide should say of a tree. New tags and categories are given the next numbers."""
    example = Example([], [], set())
    for node, start, end in tree.spans():
        if node.word:
            example.words.append(node.word)
            example.tags.append(tags.setdefault(plain_label(node.label), len(tags)))
        else:
            category = categories.setdefault(plain_label(node.label), len(categories))
            example.spans.add((cell_of(start, end), category))
    return example


def gradients(
    guide: Guide,
    rows: NDArray[np.int32],
    batch: Sequence[Example],
    random: np.random.Generator,
    dropout: float = _DROPOUT,
) -> tuple[dict[str, Array], NDArray[np.intp]]:
    """The loss's slope for each array. That of `vectors` has only the rows that are returned beside it."""
    layers, slopes = guide.layers, {}
    draws = random.random((len(REACHES) + 1, *rows.shape[:2], WIDTH), np.float32)
    kept, *masks = (draws >= dropout) * np.float32(1 / (1 - dropout))
    result = guide.forward(layers["vectors"][rows].sum(axis=2) * kept, masks)

    def back(name: str, inputs: Array, slope: Array) -> Array:
        flat = slope.reshape(-1, slope.shape[-1])
        slopes[name] = inputs.reshape(len(flat), -1).T @ flat
        slopes[f"{name}_bias"] = np.ones(len(flat), np.float32) @ flat
        return (flat @ layers[name].T).reshape(inputs.shape)

    tag_errors = np.exp(log_softmax(result.tags))
    span_errors = 1 / (1 + np.exp(-result.spans.clip(-30, 30)))
    for number, example in enumerate(batch):
        tag_errors[np.arange(len(example.tags)), number, example.tags] -= 1
        for cell, category in example.spans:
            span_errors[cell, number, category] -= 1

    ends, slopes["widths"] = np.zeros((3, *result.words.shape), np.float32), np.zeros_like(layers["widths"])
    _spread_spans(result.hidden, back("spans", result.hidden, span_errors), ends, slopes["widths"])
    ends = ends.reshape(3, -1, WIDTH)
    slopes["ends"] = result.words.reshape(-1, WIDTH).T @ ends
    state = np.zeros_like(kept)
    state[1:-1] = back("tags", result.words, tag_errors)
    state[1:-1] += (ends @ layers["ends"].transpose(0, 2, 1)).sum(axis=0).reshape(result.words.shape)
    for layer, reach in reversed(list(enumerate(REACHES))):
        window = back(f"mix{layer}", result.windows[layer], state * result.gates[layer])
        state += window[..., WIDTH : 2 * WIDTH]
        state[:-reach] += window[reach:, :, :WIDTH]
        state[reach:] += window[:-reach, :, 2 * WIDTH :]
    touched, places = np.unique(rows.ravel(), return_inverse=True)
    slopes["vectors"] = _sum_rows(
        places.reshape(-1, FEATURES), (state * kept).reshape(-1, WIDTH), len(touched)
    )
    return slopes, touched.astype(np.intp)


def _initial(name: str, shape: tuple[int, ...], random: np.random.Generator) -> Array:
    if name.endswith("_bias"):
        return np.full(shape, -6 if name == "spans_bias" else 0, np.float32)  # few spans are phrases
    spread = 0.1 if name in ("vectors", "widths") else shape[-2] ** -0.5
    return random.normal(0, spread, shape).astype(np.float32)


def _batches(examples: Sequence[Example], random: np.random.Generator) -> Iterator[list[int]]:
    """One pass over the examples' numbers, in batches of one sentence length."""
    by_length = defaultdict(list)
    for number in random.permutation(len(examples)).tolist():
        by_length[len(examples[number].words)].append(number)
    batches = []
    for length, numbers in by_length.items():
        size = max(1, _BATCH_WORDS // length)
        batches += [numbers[start : start + size] for start in range(0, len(numbers), size)]
    return (batches[place] for place in random.permutation(len(batches)))


@kernel
def _spread_spans(hidden: Array, slopes: Array, ends: Array, widths: Array) -> None:
    """Add each span's slope to those of its words and its width."""
    for sentence in range(ends.shape[2]):
        for last in range(ends.shape[1]):
            inside = np.zeros(WIDTH, np.float32)
            for first in range(last + 1):
                cell, scale = cell_of(first, last + 1), np.float32((last - first + 1) ** -0.5)
                span, slope = hidden[cell, sentence], slopes[cell, sentence]
                for column in range(WIDTH):
                    slope[column] *= np.float32(span[column] > 0)
                _add(inside, slope, scale)
                _add(ends[0, first, sentence], slope, np.float32(1))
                _add(ends[1, last, sentence], slope, np.float32(1))
                _add(ends[2, first, sentence], inside, np.float32(1))
                _add(widths[min(last - first, WIDEST - 1)], slope, np.float32(1))


@leaf
def _add(target: Array, values: Array, scale: np.float32) -> None:
    for column in range(len(target)):
        target[column] += scale * values[column]


@kernel
def _sum_rows(places: NDArray[np.intp], slopes: Array, size: int) -> Array:
    """Add each word's slope to the rows of its features."""
    sums = np.zeros((size, WIDTH), np.float32)
    for word in range(len(places)):
        for place in places[word]:
            _add(sums[place], slopes[word], np.float32(1))
    return sums


@kernel
def _adam(layer: Array, moments: Array, places: NDArray[np.intp], slopes: Array, rate: np.float32) -> None:
    """Update the rows at `places`. `moments` holds running means of the slopes and of their squares."""
    for row, place in enumerate(places):
        values, means, squares, slope = layer[place], moments[0, place], moments[1, place], slopes[row]
        for column in range(len(values)):
            change = slope[column] + np.float32(1e-12)  # keeps the means clear of slow subnormal numbers
            means[column] += np.float32(1 - _MOMENTUM) * (change - means[column])
            squares[column] += np.float32(1 - _MEMORY) * (change * change - squares[column])
            values[column] -= rate * means[column] / (np.sqrt(squares[column]) + np.float32(1e-3))
