"""Opening a database, and its transactions."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from lexdb.errors import UsageError
from lexdb.store import dialects, schema
from lexdb.store.dialects import Lock
from lexdb.table import Table

DEFAULT_PATH = "lexicon.db"
MEMORY = ":memory:"


def database_url(location: str | os.PathLike[str] | None) -> URL:
    """The URL for a path or URL; without one, for LEXDB_URL or the default path."""
    given = os.fspath(location or os.environ.get("LEXDB_URL") or DEFAULT_PATH)
    if given == MEMORY:
        return URL.create("sqlite")
    if "://" not in given:
        return URL.create("sqlite", database=str(Path(given).expanduser().absolute()))
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        raise UsageError("bad database URL: write postgresql://USER:PASSWORD@HOST:PORT/NAME") from None
    if "@" in (url.host or ""):
        raise UsageError("bad database URL: write an @ in the password as %40")
    if url.drivername == "postgres":
        return url.set(drivername="postgresql")
    if url.get_backend_name() not in ("sqlite", "postgresql"):
        raise UsageError(f"bad database URL: lexdb works with sqlite and postgresql, not {url.drivername}")
    return url


class Database:
    """A lexdb database at the current schema: made if new, and upgraded if older."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        url = database_url(location)
        #: Safe to print: it has no password.
        self.name = (url.database or MEMORY) if url.get_backend_name() == "sqlite" else str(url.set(query={}))
        if self.name == MEMORY:  # each thread's connection would have a memory of its own
            folder = tempfile.mkdtemp(prefix="lexdb-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            url = url.set(database=os.path.join(folder, DEFAULT_PATH))
        self.engine = dialects.make_engine(url)
        with self.read() as connection:
            current = schema.is_current(connection, self.name)
        if not current:
            with self.write(Lock.SCHEMA) as connection:
                schema.upgrade(connection, self.name)

    def close(self) -> None:
        self.engine.dispose()

    def read(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one snapshot."""
        return self._transaction(write=False)

    @contextmanager
    def write(self, *locks: Lock) -> Iterator[Connection]:
        """A transaction that holds the locks, and commits if the block ends without an error."""
        with self._transaction(write=True) as connection:
            for name in sorted(locks):
                dialects.lock(connection, name)
            yield connection

    def query(self, sql: str) -> Table:
        """Run a user's query, which cannot write."""
        with self.read() as connection:
            try:
                names, rows = dialects.run_query(connection, sql)
            except self.engine.dialect.loaded_dbapi.Error as error:
                raise UsageError(f"the query failed: {_cause(error)} (it must be one SELECT)") from None
        if not names:
            raise UsageError("the query is empty")
        repeats = (names[:place].count(name) for place, name in enumerate(names))
        return Table((f"{name}_{n + 1}" if n else name for name, n in zip(names, repeats, strict=True)), rows)

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                dialects.begin(connection, write)
                yield connection
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = getattr(error, "orig", error)
            raise dialects.kind_of(cause)(f"database {self.name}: {_cause(cause)}") from error


def _cause(error: BaseException) -> str:
    unwritten = getattr(error, "sqlite_errorname", None) == "SQLITE_IOERR_WRITE"
    return str(error).strip().partition("\n")[0] + " (is the disk or a quota full?)" * unwritten
