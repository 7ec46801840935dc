"""A backup is one snapshot of every table, as an SQLite lexdb database. It restores to either kind."""

import os
import shutil
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import JSON, Connection, LargeBinary, Text, cast, delete, exists, select
from sqlalchemy.exc import DBAPIError

from lexdb.errors import InputError, StoreError, UsageError
from lexdb.store import dialects, schema
from lexdb.store.database import Database, database_url
from lexdb.store.dialects import Lock
from lexdb.store.tables import metadata, state

_SQLITE_HEADER = b"SQLite format 3\0"


def back_up(database: Database, path: Path) -> None:
    """The file appears only once it is whole, and only its owner can read it."""
    if os.path.lexists(path):
        raise UsageError(f"{path} exists: a backup never overwrites, so give a new name")
    try:
        with TemporaryDirectory(prefix=".lexdb-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with closing(Database(draft)) as copy, copy.write() as target, database.read() as source:
                _copy(source, target)
            draft.chmod(0o600)
            draft.rename(path)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from None


def restore(database: Database, path: Path) -> None:
    """Fill an empty database, in one transaction. The backup is only read, even if its schema is older."""
    with ExitStack() as stack:
        if not _is_current(path):
            path = Path(shutil.copyfile(path, Path(stack.enter_context(TemporaryDirectory()), path.name)))
        backup = stack.enter_context(closing(Database(path)))
        with database.write(*Lock) as target:
            tables = (table for table in metadata.sorted_tables if table is not state)
            if any(target.scalar(select(exists().select_from(table))) for table in tables):
                raise UsageError(f"database {database.name} is not empty: restore into a new one, with --db")
            with backup.read() as source:
                _copy(source, target)


def _is_current(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            header = file.read(len(_SQLITE_HEADER))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if header != _SQLITE_HEADER:
        raise InputError(f"{path} is not a file that `lexdb backup` wrote")
    engine = dialects.make_engine(database_url(path))
    try:
        with engine.connect() as connection:
            if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise InputError(f"{path} is damaged: restore another backup")
            return schema.is_current(connection, str(path))
    except DBAPIError as error:
        raise InputError(f"{path} is damaged ({error.orig}): restore another backup") from None
    finally:
        engine.dispose()


def _copy(source: Connection, target: Connection) -> None:
    target.execute(delete(state))
    for table in metadata.sorted_tables:
        columns = (cast(c, Text) if isinstance(c.type, JSON) else c for c in table.c)
        large = any(isinstance(c.type, LargeBinary) for c in table.c)
        query = select(*columns).execution_options(yield_per=20 if large else 2000)
        with source.execute(query) as rows:
            dialects.insert_many(target, table, rows)
