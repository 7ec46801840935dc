"""Changing stored lists in their JSON gives what changing them as dictionaries would."""

import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexdb import StoreError
from lexdb.store.merging import EMPTY, Spelling, merged

WORDS = ["", "a", "ab", "a b", "a!", 'a"', '":{', "},", "\\", "\\\\", "\t", "é", "\U0001f600", "9"]
word = st.sampled_from(WORDS)
counts = st.dictionaries(st.tuples(word, word), st.integers(1, 10**12), max_size=12)


def change(lists, changes):
    spelling = Spelling(WORDS)
    rank = dict(zip(WORDS, spelling.ranks.tolist(), strict=True))
    rows = [row for one in changes for row in sorted((rank[m], rank[w], n) for (m, w), n in one.items())]
    starts = np.cumsum([0, *map(len, changes)])
    return merged(lists, starts, *np.array(rows, np.int64).reshape(-1, 3).T, spelling)


def flat(detail):
    return {(marker, word): n for marker, words in json.loads(detail).items() for word, n in words.items()}


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.tuples(counts, counts), min_size=1, max_size=4))
def test_adding_and_subtracting_are_exact(pairs):
    first, second = zip(*pairs, strict=True)
    before, _ = change([EMPTY] * len(pairs), first)
    after, totals = change(before, second)
    expected = [Counter(a) + Counter(b) for a, b in pairs]
    assert list(map(flat, after)) == expected
    assert totals == [one.total() for one in expected]
    assert change(after, [{key: -n for key, n in one.items()} for one in second])[0] == before


def test_subtracting_what_was_never_added_is_refused():
    with pytest.raises(StoreError, match="damaged"):
        change(['{"":{"a":1}}'], [{("", "a"): -2}])
