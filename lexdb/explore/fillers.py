"""Selectional preference: the words that fill a verb's slots, and how choosy each slot is."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lexdb.frames import SLOTS
from lexdb.store.lists import Lists
from lexdb.table import Table

COLUMNS = "verb", "slot", "marker", "word", "count", "share", "log_dice", "strength"
_MAX_PREPOSITIONS = 5


class Preferences:
    """Strength is the divergence of a slot's fillers from those of the same slot over all verbs."""

    def __init__(self, lists: Lists) -> None:
        self._lists, self._usual = lists, lists.over_heads()
        self._sizes, self._frequency = lists.counts.sum(axis=1), lists.counts.sum(axis=0)

    def of(self, verb: str, slot: str | None, marker: str | None, limit: int | None) -> Table:
        """Unless obliques are asked for, only the commonest prepositions are given."""
        lists = self._lists
        (head,) = lists.numbers([verb])
        groups = [
            group
            for group in range(*np.searchsorted(lists.head, [head, head + 1]))
            if slot in (None, SLOTS[lists.kind[group]]) and marker in (None, lists.words[lists.marker[group]])
        ]
        groups.sort(key=lambda group: (lists.kind[group], -self._sizes[group]))
        if slot is None:
            del groups[sum(not lists.marker[group] for group in groups) + _MAX_PREPOSITIONS :]
        return Table(COLUMNS, ((verb, *row) for group in groups for row in self._ranked(group, limit)))

    def _ranked(self, group: int, limit: int | None) -> Iterator[tuple[Any, ...]]:
        """logDice is 14 + log2(2 * together / (the slot's count + the word's count in any slot))."""
        lists, size = self._lists, self._sizes[group]
        cells = slice(*lists.counts.indptr[group : group + 2])
        words, counts = lists.counts.indices[cells], lists.counts.data[cells]
        same = (self._usual.kind == lists.kind[group]) & (self._usual.marker == lists.marker[group])
        usual = self._usual.counts[np.flatnonzero(same)].toarray()[0]
        share = counts / size
        strength = max(0.0, float(np.sum(share * np.log2(share * usual.sum() / usual[words]))))
        log_dice = 14 + np.log2(2 * counts / (size + self._frequency[words]))
        for n in np.lexsort((words, -log_dice, counts == 1))[:limit]:  # a word seen once may be a misreading
            place = SLOTS[lists.kind[group]], lists.words[lists.marker[group]], lists.words[words[n]]
            yield *place, int(counts[n]), float(share[n]), float(log_dice[n]), strength
