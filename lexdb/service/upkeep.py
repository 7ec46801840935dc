"""The scheduled jobs. Each is safe to run twice at once, and changes nothing when nothing is due."""

import logging
from typing import TYPE_CHECKING

from lexdb.errors import UsageError
from lexdb.ingest.counting import fold
from lexdb.service.queueing import Queue, dispatch
from lexdb.store import editions, leases
from lexdb.store.database import Database
from lexdb.store.dialects import Lock, try_lock

if TYPE_CHECKING:
    from lexdb.lexicon import Lexicon

log = logging.getLogger(__name__)


def is_drained(database: Database) -> bool:
    with database.read() as connection:
        return not leases.any_waiting(connection)


def _is_busy(database: Database) -> bool:
    """Whether a fold or a run is under way. Waiting behind it would keep a worker from its chunks."""
    with database.read() as connection:
        return not try_lock(connection, Lock.COUNTS)


def _last_run(database: Database) -> int | None:
    with database.read() as connection:
        run = editions.last_run(connection)
    return run.id if run else None


def sweep(database: Database, queue: Queue) -> None:
    """Queue the chunks that were lost or never sent."""
    if sent := dispatch(database, queue):
        log.info("Swept up %d batches of chunks", sent)
    if not _is_busy(database):
        settle(database)


def settle(database: Database) -> None:
    """Fold once no chunk waits. Until then, each run folds what it finds."""
    if is_drained(database) and fold(database):
        log.info("The counts are up to date")


def decide(lexicon: "Lexicon") -> None:
    """Rerun the tests if the counts have changed, and score the new run."""
    if _is_busy(lexicon.database):
        return
    before = _last_run(lexicon.database)
    for run in lexicon.decide(only_if_changed=True):
        if run["run"] != before:
            log.info("Run %(run)d: %(entries)d entries, %(accepted)d accepted, %(withdrawn)d withdrawn", run)
            evaluate(lexicon)


def evaluate(lexicon: "Lexicon") -> None:
    """Score the last run against every dictionary."""
    if _last_run(lexicon.database) is None:
        return
    for name in (row["gold"] for row in lexicon.gold.list()):
        try:
            pooled = lexicon.evaluate(name)[-1]
        except UsageError as error:
            log.warning("Not scored against %s: %s", name, error)
        else:
            scores = (pooled[measure] for measure in ("precision", "recall", "f"))
            log.info("Against %s: precision %.3f, recall %.3f, F %.3f", name, *scores)
