"""What the methods that explore a lexicon share."""

from collections.abc import Callable, Container, Iterable
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar

from sqlalchemy import Connection

from lexdb.api.base import Connected
from lexdb.errors import UsageError
from lexdb.store import state

T = TypeVar("T")


class Asking(Connected):
    @cached_property
    def _shelf(self) -> tuple[RLock, dict[object, tuple[object, Any]]]:
        return RLock(), {}

    def _kept(self, connection: Connection, pool: list[str], name: object, build: Callable[[], T]) -> T:
        """What is costly to build is kept for the last pool that was asked about, until the counts change."""
        (lock, shelf), source = self._shelf, (state.current(connection).edition, pool)
        with lock:
            if name not in shelf or shelf[name][0] != source:
                shelf.pop(name, None)
                shelf[name] = source, build()
            kept: T = shelf[name][1]
        return kept


def checked_limit(limit: int | None) -> int | None:
    """Both 0 and None mean no limit."""
    if limit is not None and limit < 0:
        raise UsageError(f"the limit cannot be {limit}")
    return limit or None


def unseen_note(words: Iterable[str], lemmas: Container[str]) -> list[str]:
    missing = list(dict.fromkeys(word for word in words if word not in lemmas))
    more = f" and {len(missing) - 20:,} more" * (len(missing) > 20)
    return [f"Never seen as verbs: {', '.join(missing[:20])}{more}"] * bool(missing)
