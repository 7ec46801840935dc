"""Starting a worker or a beat."""

import warnings
from typing import Any

from celery.exceptions import CPendingDeprecationWarning
from celery.worker.consumer import Consumer

from .tasks import app, sweep


class SolitaryConsumer(Consumer):  # type: ignore[misc]
    """Gossip, mingling and heartbeats are off: with them a worker can stay deaf after Redis restarts."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        warnings.simplefilter("ignore", CPendingDeprecationWarning)  # about a setting that the policy makes
        solitary = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
        super().__init__(*arguments, **options | solitary)

    def on_ready(self) -> None:
        """Sweep on every connection, since a broker that was away may have lost its messages."""
        super().on_ready()
        sweep.apply_async(connection=self.connection)


def run_worker(processes: int) -> int:
    worker = app.Worker(concurrency=processes, hostname=None, loglevel="WARNING", quiet=True)
    worker.start()
    return int(worker.exitcode or 0)


def run_beat() -> None:
    app.Beat(loglevel="WARNING", quiet=True).run()
