"""Waiting for a server to come back, and not holding it up."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import Connection

from lexdb.errors import UnreachableError
from lexdb.service import settings
from lexdb.store.database import Database
from lexdb.store.dialects import limit_idling

T = TypeVar("T")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0

log = logging.getLogger(__name__)


@contextmanager
def briefly(database: Database) -> Iterator[Connection]:
    """A short write. A process that freezes inside it keeps others waiting for no longer than a lease."""
    with database.write() as connection:
        limit_idling(connection, settings.interval("lease"))
        yield connection


def patiently(action: Callable[[], T]) -> T:
    """Repeat an action until the servers answer. It must be safe to repeat after an unknown outcome."""
    pause = 0.0
    while True:
        try:
            result = action()
        except UnreachableError as error:
            if not pause:
                log.warning("Trying again until this passes: %s", error)
            pause = min(2 * pause or _FIRST_PAUSE, _LONGEST_PAUSE)
            time.sleep(pause)
        else:
            if pause:
                log.info("It has passed.")
            return result
