"""Running unattended: watching a folder, and what waits or has failed."""

import os
from threading import Event
from typing import TYPE_CHECKING, cast

from lexdb.api.base import Connected, Location, check_positive
from lexdb.api.counting import counter
from lexdb.errors import SkippedError
from lexdb.ingest.threads import Progress, no_progress
from lexdb.service.settings import Duration, has_broker, seconds
from lexdb.store import leases, state, status
from lexdb.store.dialects import Lock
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

        check_positive("--jobs", jobs)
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
        queue = has_broker(broker) if queue is None else queue
        count = counter(self.database, jobs, queue, wait, broker, progress)
        with self.database.write(Lock.CHUNKS) as connection:
            requeued = leases.unpark(connection)
        counted = count()
        summary = Table(("requeued", "counted"), [(requeued, counted.chunks)], counted.notices)
        if counted.errors:
            raise SkippedError(counted.errors, summary)
        return summary
