"""The application and its tasks."""

import logging
import os
from collections.abc import Callable
from functools import cache, wraps
from typing import TYPE_CHECKING, Any

from celery import Celery, signals

from lexdb.errors import LexdbError
from lexdb.service import settings, upkeep, working
from lexdb.service.outages import patiently
from lexdb.store.database import Database

from .broker import Broker
from .policy import READING_SECONDS, SETTLE, policy

if TYPE_CHECKING:
    from lexdb.lexicon import Lexicon

log = logging.getLogger(__name__)


def _configuration() -> dict[str, Any]:
    """Celery's own `--broker` arrives as CELERY_BROKER_URL."""
    return policy(
        settings.broker_url(os.environ.get("LEXDB_BROKER_URL") or os.environ.get("CELERY_BROKER_URL"))
    )


app = Celery("lexdb", set_as_current=False)
app.add_defaults(_configuration)


@cache
def _lexicon() -> "Lexicon":
    """Only tasks call this and `_broker`, so no connection crosses the fork."""
    from lexdb.lexicon import Lexicon

    return patiently(Lexicon)


@cache
def _broker() -> Broker:
    return Broker(app)


def _task(**options: Any) -> Callable[[Callable[..., None]], Any]:
    """A task that logs a foreseen failure in one line. The next sweep or tick does its work again."""

    def register(function: Callable[..., None]) -> Any:
        @wraps(function)
        def run(*arguments: Any) -> None:
            try:
                function(*arguments)
            except LexdbError as error:
                log.error("The %s task stopped: %s", function.__name__, error)

        return app.task(run, name=f"lexdb.{function.__name__}", shared=False, **options)

    return register


@_task(time_limit=READING_SECONDS)
def count(chunk_ids: list[int]) -> None:
    if working.work(_lexicon().database, _broker(), chunk_ids):
        _broker().call(SETTLE)


@_task()
def settle() -> None:
    upkeep.settle(_lexicon().database)


@_task()
def sweep() -> None:
    upkeep.sweep(_lexicon().database, _broker())


@_task()
def decide() -> None:
    upkeep.decide(_lexicon())


@_task()
def evaluate() -> None:
    upkeep.evaluate(_lexicon())


@signals.worker_init.connect  # type: ignore[untyped-decorator]
def _prepare(sender: Any, **_: Any) -> None:
    """Load the reader before the fork, so that the processes share one model and compile nothing."""
    if sender.app is not app:
        return
    try:
        settings.interval("lease")
        database = Database()
        if reader := working.reader_of(database):
            working.warm_up(reader)
        database.close()
    except LexdbError as error:  # Celery would log it and start all the same
        raise SystemExit(f"lexdb: {error}") from None
    broker = settings.broker_name(app.conf.broker_read_url)
    log.info("Working for %s through %s", database.name, broker)
