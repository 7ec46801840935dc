"""Snapshots: counts without their text, to share and merge. The reference lexicon is one."""

import os

from lexdb.api.base import Location, Names
from lexdb.api.learning import Learning
from lexdb.store import state
from lexdb.store.dialects import Lock
from lexdb.table import Table

REFERENCE_CORPUS = "reference"


class Sharing(Learning):
    def save_snapshot(self, path: Location, *, corpora: Names | None = None, credit: str = "") -> Table:
        """Write the pooled counts to a file. It holds words, but no sentence and no file's name."""
        from lexdb.explore import snapshot_file
        from lexdb.ingest.counting import fold
        from lexdb.store import snapshots

        target = os.fspath(path)
        if os.path.exists(target):
            snapshot_file.check_replaceable(target)
        fold(self.database)
        with self.database.read() as connection:
            pool = state.pool(connection, corpora)
            snapshot = snapshots.take(connection, pool, credit)
        snapshot_file.write(snapshot, target)
        row = target, ", ".join(pool), snapshot.reader, snapshot.words, os.path.getsize(target)
        return Table(("path", "corpora", "reader", "words", "bytes"), [row])

    def load_snapshot(
        self,
        path: Location,
        *,
        corpus: str = state.DEFAULT_CORPUS,
        apart: bool = False,
        replace: bool = False,
    ) -> Table:
        """Add a snapshot's counts to a corpus, once, and decide. A corpus `apart` is pooled only on request.

        `replace` takes out the corpus's snapshots that have its path or share text with it.
        """
        from lexdb.explore import snapshot_file
        from lexdb.store import snapshots
        from lexdb.store.spool import storable

        snapshot = snapshot_file.read(os.fspath(path))
        with self.database.write(Lock.CHUNKS) as connection:
            is_new = snapshots.add(
                connection, snapshot, storable(os.path.abspath(path)), corpus, apart, replace
            )
        notes = [snapshot.credit] if snapshot.credit else []
        if not is_new:
            notes.append(f"{corpus} already holds these counts.")
        row = corpus, snapshot.reader, snapshot.words
        return self._with_run(Table(("corpus", "reader", "words"), [row], notes))

    def reference(self) -> Table:
        """Load the reference lexicon as the corpus `reference`. It answers until you add your own text."""
        from lexdb.explore.snapshot_file import REFERENCE

        return self.load_snapshot(REFERENCE, corpus=REFERENCE_CORPUS, apart=True, replace=True)
