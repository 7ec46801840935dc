"""Using every core. The heavy work releases the GIL, so threads share one model and one writer."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, Generic, TypeVar

from lexdb.memory import release_memory

A = TypeVar("A")
B = TypeVar("B")

#: Told the stage ("storing" or "counting"), how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]

_PATIENCE = 1.0  # seconds that a result waits for others to share its transaction
_FINISHED = object()


def no_progress(stage: str, done: int, total: int) -> None:
    pass


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def gathered(
    work: Callable[[A], Iterable[B]], tasks: Iterable[A], jobs: int, weigh: Callable[[B], int], load: int
) -> Generator[list[B], None, None]:
    """All that `work` yields for the tasks, in no fixed order, in lists that weigh up to about `load`.

    Threads run at most one load ahead of the caller. They stop when it closes the generator.
    """
    tray: _Tray[B] = _Tray(jobs, load)
    remaining, turn = iter(tasks), threading.Lock()

    def take() -> Any:
        with turn:
            return next(remaining, _FINISHED)

    def run() -> None:
        try:
            for task in iter(take, _FINISHED):
                if not all(tray.put(result, weigh(result)) for result in work(task)):
                    break
        except BaseException as error:
            tray.leave(error)
        else:
            tray.leave(None)

    for _ in range(jobs):  # daemons, because one may wait for ever on standard input
        threading.Thread(target=run, daemon=True).start()
    try:
        yield from tray.loads()
    finally:
        tray.close()
        release_memory()


class _Tray(Generic[B]):
    """Where threads leave results. The taker is woken once a load, since waking it is dear."""

    def __init__(self, threads: int, load: int) -> None:
        self._changed = threading.Condition()
        self._results: list[B] = []
        self._threads, self._load, self._weight, self._closed = threads, load, 0, False
        self._error: BaseException | None = None

    def put(self, result: B, weight: int) -> bool:
        """Wait for room, and say whether results are still wanted."""
        with self._changed:
            self._changed.wait_for(lambda: self._weight < self._load or self._closed)
            self._results.append(result)
            self._weight += weight
            if self._weight >= self._load:
                self._changed.notify_all()
            return not self._closed

    def leave(self, error: BaseException | None) -> None:
        with self._changed:
            self._error = self._error or error  # first, since the taker looks without the lock
            self._threads -= 1
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def loads(self) -> Iterator[list[B]]:
        while self._threads or self._results or self._error:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._weight >= self._load or not self._threads or self._error, _PATIENCE
                )
                if self._error:
                    raise self._error
                results, self._results, self._weight = self._results, [], 0
                self._changed.notify_all()
            if results:
                yield results
