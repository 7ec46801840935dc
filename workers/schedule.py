"""The schedule. It keeps no file: every job is due at the start, and knows from SQL if it has work."""

import logging
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from celery.beat import Scheduler

from lexdb.errors import UnreachableError
from lexdb.service import settings

from .broker import Broker
from .policy import SCHEDULE

JOBS = ("sweep", "decide", "evaluate")
_MAX_MESSAGES = 30
_SHORTEST_LIFE = 60  # seconds: a job must outlive the chunks that are being read when it arrives

log = logging.getLogger(__name__)


class Schedule(Scheduler):  # type: ignore[misc]
    def setup_schedule(self) -> None:
        long_ago = datetime(2000, 1, 1, tzinfo=UTC)
        for job in JOBS:
            every = settings.interval(f"{job}_every")
            options = {"expires": max(every, _SHORTEST_LIFE)}
            self.add(name=job, task=f"lexdb.{job}", schedule=every, options=options, last_run_at=long_ago)
            log.info("Will %s every %g s", job, every)

    @cached_property
    def broker(self) -> Broker:
        return Broker(self.app)

    @property
    def producer(self) -> None:
        """Celery's own would hold up the schedule while the broker is away."""

    def apply_entry(self, entry: Any, producer: None = None) -> None:
        """Send a job, unless many are waiting because no worker runs."""
        try:
            if self.broker.length(SCHEDULE) < _MAX_MESSAGES:
                self.broker.call(entry.task, **entry.options)
        except UnreachableError as error:
            log.warning("Skipped a %s: %s", entry.name, error)
