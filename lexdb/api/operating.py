"""Running unattended, and looking after the database."""

import os
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, cast

from lexdb.api.base import Connected, Location
from lexdb.errors import SkippedError, UsageError
from lexdb.ingest.threads import Progress, no_progress
from lexdb.service.settings import Duration, has_broker, seconds
from lexdb.store import history, leases, schema, state, status
from lexdb.store.dialects import Lock, is_sqlite
from lexdb.table import Table

if TYPE_CHECKING:
    from lexdb.lexicon import Lexicon

_PARKED_SHOWN = 10


class Operating(Connected):
    def watch(
        self,
        folder: Location,
        *,
        corpus: str = state.DEFAULT_CORPUS,
        reader: str | None = None,
        jobs: int | None = None,
        replace: bool = False,
        input_format: str | None = None,
        encoding: str | None = None,
        text_field: str | None = None,
        settle: Duration = 5,
        decide_every: Duration = 10,
        queue: bool | None = None,
        broker: str | None = None,
        stop: Event | None = None,
    ) -> None:
        """Ingest a folder's new and grown files once they have been still for `settle`, until `stop` is set.

        If a broker is set, the workers count them. If not, they are counted here, and the tests are rerun
        and scored when the counts have changed. What happens is logged under "lexdb".
        """
        from lexdb.corpus.document import Options
        from lexdb.ingest.storing import Request
        from lexdb.service.watching import Watch

        request = Request(corpus, reader, Options(input_format, encoding, text_field), replace)
        times = seconds(settle, "--settle", zero=True), seconds(decide_every, "--decide-every")
        queue = has_broker(broker) if queue is None else queue
        path = os.path.abspath(os.path.expanduser(folder))
        Watch(cast("Lexicon", self), path, request, *times, jobs, queue, broker).run(stop or Event())

    def status(self, *, parked: bool = False, stalled_after: Duration = 300) -> Table:
        """One row on the backlog and the last run; or with `parked`, a row for each parked chunk.

        `healthy` is false if chunks have waited for `stalled_after`, and none was finished in that time.
        """
        patience = seconds(stalled_after, "--stalled-after")
        with self.database.read() as connection:
            set_aside = status.parked(connection)
            if parked:
                return set_aside
            summary = status.summary(connection, patience)
        summary.notes += [
            f"Parked: {row['path']}, from line {row['line']}: {row['error']}"
            for row in set_aside[:_PARKED_SHOWN]
        ]
        if set_aside:
            summary.notes.append(
                "`lexdb status --parked` lists them all, and `lexdb retry` tries them again."
            )
        return summary

    def retry(
        self,
        jobs: int | None = None,
        *,
        queue: bool | None = None,
        wait: bool = False,
        broker: str | None = None,
        progress: Progress = no_progress,
    ) -> Table:
        """Try the parked chunks again, and any that wait: by the workers if a broker is set, else here."""
        from lexdb.ingest.counting import count_waiting
        from lexdb.service.queueing import check_broker, hand_over

        queue = has_broker(broker) if queue is None else queue
        if queue:
            check_broker(self.database, broker)
        with self.database.write(Lock.CHUNKS) as connection:
            requeued = leases.unpark(connection)
        if queue:
            counted = hand_over(self.database, broker, wait, progress)
        else:
            counted = count_waiting(self.database, jobs, progress)
        summary = Table(("requeued", "counted"), [(requeued, counted.chunks)], counted.notices)
        if counted.errors:
            raise SkippedError(counted.errors, summary)
        return summary

    def history(
        self, run: int | str | None = None, *, gold: str | None = None, limit: int | None = None
    ) -> Table:
        """The runs and their scores; or, given a run's number or label, what it accepted and withdrew."""
        if limit is not None and limit < 1:
            raise UsageError(f"--limit must be 1 or more, not {limit}")
        if run is not None and gold is not None:
            raise UsageError("--gold chooses among the scores of all runs: give it or a run, not both")
        with self.database.read() as connection:
            return (
                history.listing(connection, limit, gold) if run is None else history.changes(connection, run)
            )

    def pin(self, label: str | None = None, *, run: int | str | None = None) -> Table:
        """Keep the last run whole, with its figures and markers, for `export(run=label)`.

        Naming the `run` makes sure that a newer one is not pinned in its place.
        """
        with self.database.write(Lock.COUNTS) as connection:
            return history.pin(connection, label, run)

    def unpin(self, run: int | str) -> None:
        """Drop a pinned run's figures. Its accepted frames stay in the history."""
        with self.database.write(Lock.COUNTS) as connection:
            history.unpin(connection, run)

    def migrate(self) -> Table:
        """Name the database and its schema, which opening it has brought up to date."""
        return Table(("database", "schema"), [(self.database.name, schema.HEAD)])

    def analyst(self, name: str, password: str) -> Table:
        """Make a PostgreSQL role that can only read this database, or give one a new password."""
        if is_sqlite(self.database.engine):
            raise UsageError("SQLite has no roles: give analysts a `lexdb backup`, or read-only permission")
        from lexdb.store.roles import add_analyst

        with self.database.write(Lock.SCHEMA) as connection:
            return Table(("role", "new"), [(name, add_analyst(connection, name, password))])

    def backup(self, path: Location) -> Table:
        """Write one snapshot of everything to a new file, which is itself an SQLite lexicon."""
        from lexdb.store.backups import back_up

        file = Path(path).expanduser().absolute()
        back_up(self.database, file)
        return Table(("backup", "bytes"), [(str(file), file.stat().st_size)])

    def restore(self, path: Location) -> Table:
        """Fill this database, which must be empty, from a backup of either kind of database."""
        from lexdb.store.backups import restore

        restore(self.database, Path(path).expanduser().absolute())
        return self.status().only("reader", "files", "words", "waiting", "last_run")
