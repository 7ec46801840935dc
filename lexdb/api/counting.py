"""Choosing who counts the waiting chunks: this process, or the workers."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from lexdb.api.base import check_positive
from lexdb.ingest.threads import Progress
from lexdb.store.database import Database

if TYPE_CHECKING:
    from lexdb.ingest.counting import Counted


def counter(
    database: Database, jobs: int | None, queue: bool, wait: bool, broker: str | None, progress: Progress
) -> "Callable[[], Counted]":
    """Ask for it before changing anything, so that a bad option or broker leaves the database as it was."""
    check_positive("--jobs", jobs)
    if queue:
        from lexdb.service.queueing import check_broker, hand_over

        check_broker(database, broker)
        return lambda: hand_over(database, broker, wait, progress)
    from lexdb.ingest.counting import count_waiting

    return lambda: count_waiting(database, jobs, progress)
