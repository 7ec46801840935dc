"""What the methods that explore a lexicon share."""

from collections.abc import Callable, Container, Iterable
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar

from sqlalchemy import Connection

from lexdb.api.base import Connected, some_of
from lexdb.errors import UsageError
from lexdb.frames import MARKED_FRAMES, frame_named
from lexdb.store import state
from lexdb.store.searching import Pattern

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
    missing = [word for word in words if word not in lemmas]
    return [f"Never seen as verbs: {some_of(missing)}"] * bool(missing)


def pattern_named(frame: str | None, marker: str | None = None) -> Pattern:
    """A frame, a marker or both. The frame may bring its marker with it, as in `np_pp:to`."""
    name, _, own = (frame or "").partition(":")
    markers = {word.strip().lower() for word in (own, marker or "")} - {""}
    if len(markers) > 1:
        raise UsageError(f"give one marker, not {' and '.join(sorted(markers))}")
    pattern = Pattern(frame_named(name) if name else None, min(markers, default=None))
    if pattern.marker and pattern.frame not in (None, *MARKED_FRAMES):
        raise UsageError(f"{pattern.frame} has no marker: only {', '.join(MARKED_FRAMES)} do")
    return pattern
