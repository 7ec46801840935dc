"""Looking after the database: its past runs, schema, roles and backups."""

from pathlib import Path

from lexdb.api.base import Location, check_positive
from lexdb.api.operating import Operating
from lexdb.errors import UsageError
from lexdb.store import history, schema
from lexdb.store.dialects import Lock, is_sqlite
from lexdb.table import Table


class Keeping(Operating):
    def history(
        self, run: int | str | None = None, *, gold: str | None = None, limit: int | None = None
    ) -> Table:
        """The runs and their scores; or, given a run's number or label, what it accepted and withdrew."""
        check_positive("--limit", limit)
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
