"""Gathering small things into loads of a useful size."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def grouped(weighed: Iterable[tuple[T, int]], load: int) -> Iterator[list[T]]:
    """Lists of consecutive items, each ending with the item that brings its weight to `load`."""
    group, total = [], 0
    for item, weight in weighed:
        group.append(item)
        total += weight
        if total >= load:
            yield group
            group, total = [], 0
    if group:
        yield group
