"""Using every core. The heavy work releases the GIL, so threads share one model and one writer."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from queue import Empty, Queue
from time import monotonic
from typing import Any, TypeVar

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
    results: Queue[Any] = Queue()
    room = threading.Condition()
    remaining, turn = iter(tasks), threading.Lock()
    ahead, stopped = 0, False

    def take() -> Any:
        with turn:
            return next(remaining, _FINISHED)

    def run() -> None:
        nonlocal ahead
        try:
            for task in iter(take, _FINISHED):
                for result in work(task):
                    with room:
                        while ahead >= load and not stopped:
                            room.wait()
                        ahead += weigh(result)
                    if stopped:
                        return
                    results.put(result)
        except BaseException as error:
            results.put(_Failure(error))
        finally:
            results.put(_FINISHED)

    for _ in range(jobs):  # daemons, because one may wait for ever on standard input
        threading.Thread(target=run, daemon=True).start()
    try:
        for batch in _loads(results, jobs, weigh, load):
            with room:
                ahead -= sum(map(weigh, batch))
                room.notify_all()
            yield batch
    finally:
        with room:
            stopped = True
            room.notify_all()
        release_memory()


class _Failure:
    def __init__(self, error: BaseException) -> None:
        self.error = error


def _loads(results: Queue[Any], running: int, weigh: Callable[[B], int], load: int) -> Iterator[list[B]]:
    while running:
        batch: list[B] = []
        weight, deadline = 0, monotonic() + _PATIENCE
        while running and weight < load:
            try:
                result = results.get(timeout=max(deadline - monotonic(), 0))
            except Empty:
                break
            if isinstance(result, _Failure):
                raise result.error
            if result is _FINISHED:
                running -= 1
            else:
                batch.append(result)
                weight += weigh(result)
        if batch:
            yield batch
