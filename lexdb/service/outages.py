"""Waiting for a server to come back."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from lexdb.errors import UnreachableError

T = TypeVar("T")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0

log = logging.getLogger(__name__)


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
