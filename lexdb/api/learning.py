"""Adding and removing text, and running the tests."""

import os
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from lexdb.api.base import Connected, Location, Names, check_positive, flattened
from lexdb.api.counting import counter
from lexdb.decide.settings import Settings, resolve
from lexdb.errors import SkippedError, UsageError
from lexdb.ingest.threads import Progress, no_progress
from lexdb.readers.registry import DEFAULT_READER, load_reader
from lexdb.store import backlog, dictionaries, editions, history, state
from lexdb.store.dialects import Lock, lock
from lexdb.table import Table

if TYPE_CHECKING:
    from lexdb.decide.evidence import Evidence
    from lexdb.ingest.storing import Stored

_MAX_NOTICES = 10


class Learning(Connected):
    def learn(self, *paths: Location | Iterable[Location], **options: Any) -> Table:
        """`ingest`, which takes the same options, and then `decide` if anything has changed."""
        try:
            summary = self.ingest(*paths, **options)
        except SkippedError as error:
            if error.summary is not None:
                error.summary = self._with_run(error.summary)
            raise
        return self._with_run(summary)

    def ingest(
        self,
        *paths: Location | Iterable[Location],
        corpus: str = state.DEFAULT_CORPUS,
        reader: str | None = None,
        jobs: int | None = None,
        replace: bool = False,
        input_format: str | None = None,
        encoding: str | None = None,
        text_field: str | None = None,
        chunk_bytes: int | None = None,
        queue: bool = False,
        wait: bool = False,
        broker: str | None = None,
        progress: Progress = no_progress,
    ) -> Table:
        """Store and count the texts in files, folders, URLs or `-`, and return a summary.

        With `queue`, the workers count them. If any file cannot be read, SkippedError is raised once the
        others are in.
        """
        from lexdb.corpus.chunks import CHUNK_BYTES
        from lexdb.corpus.document import Options
        from lexdb.ingest import storing

        if wait and not queue:
            raise UsageError("--wait goes with --queue")
        check_positive("--chunk-bytes", chunk_bytes)
        options = Options(input_format, encoding, text_field)
        request = storing.Request(corpus, reader, options, replace, chunk_bytes or CHUNK_BYTES)
        count = counter(self.database, jobs, queue, wait, broker, progress)
        stored = storing.store(self.database, flattened(paths), request, jobs, progress)
        if stored.errors and not stored.outcomes:
            raise SkippedError(stored.errors)
        counted = count()
        summary = self._ingested(corpus, stored)
        summary.notes += counted.notices
        if errors := stored.errors + counted.errors:
            raise SkippedError(errors, summary)
        return summary

    def _ingested(self, corpus: str, stored: "Stored") -> Table:
        files, unchanged = stored.outcomes.total(), stored.outcomes["unchanged"]
        with self.database.read() as connection:
            reader, words = state.current(connection).reader, state.words_counted(connection, [corpus])
            parked = backlog.count_with_status(connection, "parked")
        formats = ", ".join(f"{name} ({count:,})" for name, count in sorted(stored.formats.items()))
        notes = [f"Read as: {formats}"] * bool(formats) + sorted(stored.notices)[:_MAX_NOTICES]
        if len(stored.notices) > _MAX_NOTICES:
            notes.append(f"and likewise {len(stored.notices) - _MAX_NOTICES:,} more files")
        if parked:
            notes.append(f"Parked chunks, which are not counted: {parked:,}; see `lexdb status`")
        row = corpus, reader, files, unchanged, len(stored.errors), words
        return Table(("corpus", "reader", "files", "unchanged", "failed", "words"), [row], notes)

    def _with_run(self, summary: Table) -> Table:
        run = self.decide(only_if_changed=True)
        if run and summary[0].get("corpus", "") not in ("", *run[0]["corpora"].split(", ")):
            summary.notes.append(
                f"The lexicon is made from {run[0]['corpora']}: add to it with `lexdb decide --corpus`"
            )
        row = {name: run[0][name] if run else None for name in ("run", "verbs", "entries")}
        return Table((*summary.columns, *row), [(*summary[0].values(), *row.values())], summary.notes)

    def decide(
        self,
        test: str | None = None,
        favour: str | None = None,
        *,
        alpha: float | None = None,
        error_rate: float | None = None,
        cutoff: float | None = None,
        fdr: float | None = None,
        corpora: Names | None = None,
        defaults: bool = False,
        only_if_changed: bool = False,
    ) -> Table:
        """Rerun the hypothesis tests, publish the lexicon, and describe the run.

        The test and the pooled `corpora` are kept for later runs. Giving any of the test's options starts
        from its defaults; `defaults` also forgets the pool and the calibration.
        """
        from lexdb.ingest.counting import fold
        from lexdb.store import runs

        fold(self.database)
        with self.database.write(Lock.COUNTS) as connection:
            now = state.current(connection)
            kept = None if defaults else now.settings.get("calibration")
            settings = Settings(test, favour, alpha, error_rate, cutoff, fdr, kept)
            resolve(settings, now.reader or DEFAULT_READER)
            pool = state.pool(connection, corpora) if corpora else None if defaults else now.pool
            chosen = asdict(settings) if defaults or settings != Settings(calibration=kept) else now.settings
            if (chosen, pool) != (now.settings, now.pool):
                lock(connection, Lock.CHUNKS)
                state.change(connection, settings=chosen, pool=pool)
            runs.publish(connection, only_if_changed)
            run = editions.last_run(connection)
            columns = "run", "test", "favour", "corpora", "words", "verbs", "entries", "accepted", "withdrawn"
            if run is None:
                return Table(columns)
            listed = history.listing(connection, 1, None)[0]
        signature = run.id, run.test, run.settings["favour"], ", ".join(run.corpora)
        return Table(columns, [(*signature, *(listed[name] for name in columns[len(signature) :]))])

    def calibrate(self, gold: str | None = None) -> Table:
        """Refit the tests to a dictionary, keep the fit for later runs, and decide."""
        from lexdb.decide.calibration import calibrate
        from lexdb.store.evidence import pooled_evidence

        with self.database.read() as connection:
            reader, dictionary = editions.edition(connection).reader, dictionaries.load(connection, gold)
            evidence = pooled_evidence(connection, state.pool(connection))
        fit = calibrate(evidence, reader, dictionary)
        with self.database.write(Lock.COUNTS, Lock.CHUNKS) as connection:
            state.change(connection, settings=state.current(connection).settings | {"calibration": fit})
        run = self.decide()
        run.notes.append(
            "Scores on this dictionary's verbs are now too kind. `lexdb decide --defaults` undoes the fit."
        )
        return run

    def evidence(self, corpora: Names | None = None) -> "Evidence":
        """The pooled counts that the tests read, as arrays."""
        from lexdb.store.evidence import pooled_evidence

        with self.database.read() as connection:
            return pooled_evidence(connection, state.pool(connection, corpora))

    def remove(self, *paths: Location | Iterable[Location], corpus: str | None = None) -> Table:
        """Take out files, the files under folders, or with no path a whole corpus; then decide again."""
        from lexdb.corpus.streams import STDIN, is_url, shown
        from lexdb.ingest.counting import fold
        from lexdb.store import sources

        named = [
            shown(path if path == STDIN or is_url(path) else os.path.abspath(path))
            for path in flattened(paths)
        ]
        if not named and corpus is None:
            raise UsageError("name the files to remove, or a corpus with --corpus")
        with self.database.write(Lock.CHUNKS) as connection:
            removed = sources.drop(connection, sources.find(connection, named, corpus))
        fold(self.database)
        return self._with_run(Table(["removed"], [[removed]]))

    def recount(
        self,
        jobs: int | None = None,
        *,
        queue: bool = False,
        wait: bool = False,
        broker: str | None = None,
        progress: Progress = no_progress,
    ) -> Table:
        """Read the stored text again with this version's reader. The old lexicon answers until it is done."""
        with self.database.read() as connection:
            reader = state.current(connection).reader
        if reader is None:
            raise UsageError("there is no text to recount: run `lexdb learn PATH`")
        version = load_reader(reader).version
        count = counter(self.database, jobs, queue, wait, broker, progress)
        with self.database.write(Lock.COUNTS, Lock.CHUNKS) as connection:
            backlog.start_recount(connection, version)
            chunks = backlog.count_with_status(connection, "waiting")
            left_out = backlog.stale_snapshots(connection, version)
        counted = count()
        notes = [
            f"The snapshot {path} is left out: it has no text, and another version counted it"
            for path in left_out
        ]
        summary = self._with_run(
            Table(("reader", "version", "chunks"), [(reader, version, chunks)], notes + counted.notices)
        )
        if counted.errors:
            raise SkippedError(counted.errors, summary)
        return summary
