"""The smoothed distributions as one hash table, and the probability of a step."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.grammar.lexicalised.steps import (
    AT_HEAD,
    CHILD,
    CHILD_HEAD,
    CONDITIONS,
    DISTRIBUTIONS,
    HEAD_CHILD,
    HEAD_TAG,
    HEAD_WORD,
    NOTHING,
    PREDICTED,
    SIDE,
)
from lexdb.grammar.rules import Floats, Ints
from lexdb.kernels import helper, kernel, leaf

Keys = NDArray[np.int64]
_MIX = -0x61C8864680B583EB
_KINDS = len(DISTRIBUTIONS)
_SLOT = np.dtype([("check", np.int32), ("value", np.float32)])


class Estimates(NamedTuple):
    """A slot of `table` holds the upper half of a key, made odd, and its value; an empty one is zero."""

    table: NDArray[np.void]
    sizes: Ints  # each distribution's number of outcomes


def make_estimates(keys: Keys, values: NDArray[np.float32], sizes: Ints) -> Estimates:
    if keys.shape != values.shape or not ((values > 0) & (values <= 1)).all():
        raise ValueError("an estimate is out of range")
    table = np.zeros(1 << (3 * len(keys) // 2 + 1).bit_length(), _SLOT)
    _fill(table, keys, values)
    return Estimates(table, sizes)


@leaf
def applies(kind: int, step: Ints) -> Any:
    """A head child shares its phrase's tag and word, a stop has none, and a tagged word is its own head.

    This and the keys also take many steps at once, as (field, step).
    """
    sibling, phrase = step[SIDE] != AT_HEAD, step[CHILD_HEAD] != NOTHING
    if kind == HEAD_CHILD:
        return phrase
    if kind == HEAD_TAG:
        return sibling & phrase
    return sibling & (step[CHILD] != NOTHING) if kind == HEAD_WORD else sibling


@leaf
def history_key(history: Any, first: Any, second: Any) -> Any:
    """The key of a history with two more conditions."""
    return _mix(_mix(history * _MIX, first), second)


@leaf
def outcome_key(history: Any, outcome: Any) -> Any:
    return _mix(~history, outcome)


@leaf
def probability(estimates: Estimates, kind: int, step: Ints) -> float:
    """The chance of a step's outcome under one distribution."""
    history, result, share = np.int64(kind), 1.0 / estimates.sizes[kind], 1.0
    for level in range(CONDITIONS.shape[1]):
        first, second = CONDITIONS[kind, level, 0], CONDITIONS[kind, level, 1]
        if first == NOTHING:
            break
        history = history_key(history, step[first], step[second])
        rest = estimates.table[_slot(estimates.table, history)]["value"]
        if rest == 0:
            break
        if share > 0:  # an outcome that a short history lacks, a longer one lacks too
            outcome = outcome_key(history, step[PREDICTED[kind]])
            share = estimates.table[_slot(estimates.table, outcome)]["value"]
        result = share + rest * result
    return result  # type: ignore[no-any-return]


@helper
def step_probability(estimates: Estimates, step: Ints) -> float:
    result = 1.0
    for kind in range(_KINDS):
        if applies(kind, step):
            result *= probability(estimates, kind, step)
    return result


@kernel
def step_probabilities(estimates: Estimates, steps: Ints, results: Floats) -> None:
    for row in range(len(steps)):
        results[row] = step_probability(estimates, steps[row])


@leaf
def _mix(key: Any, value: Any) -> Any:
    key = (key + value + 2) * _MIX
    return key ^ (key >> 32 & 0xFFFFFFFF)


@leaf
def _slot(table: NDArray[np.void], key: int) -> int:
    """The key's slot, or the empty one where it belongs."""
    mask = len(table) - 1
    slot = key & mask
    while table[slot]["check"] and table[slot]["check"] != key >> 32 | 1:
        slot = (slot + 1) & mask
    return slot


@kernel
def _fill(table: NDArray[np.void], keys: Keys, values: NDArray[np.float32]) -> None:
    for row in range(len(keys)):
        slot = table[_slot(table, keys[row])]
        slot["check"], slot["value"] = keys[row] >> 32 | 1, values[row]
