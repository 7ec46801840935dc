"""Everything that SQLite and PostgreSQL do differently."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from itertools import chain, islice
from math import ceil
from typing import Any

from sqlalchemy import (
    ARRAY,
    JSON,
    URL,
    BigInteger,
    Column,
    Connection,
    Engine,
    Executable,
    Select,
    Subquery,
    Table,
    Text,
    any_,
    cast,
    create_engine,
    event,
    func,
    literal,
    literal_column,
    null,
    select,
    text,
)

from lexdb.errors import ReadOnlyError, StoreError, UnreachableError
from lexdb.table import Table as Answer

SQLITE_WAIT_SECONDS = 600
_SQLITE_CACHE_KIB = 4_000
_ROWS_PER_STATEMENT = 100
_LOCK_SPACE = 0x6C657864  # "lexd"

Rows = Iterable[Sequence[Any]]


class Lock(IntEnum):
    """Take locks in this order. On SQLite every write transaction holds them all."""

    SCHEMA = 1
    COUNTS = 2  # the count tables, and all that is derived from them
    CHUNKS = 3  # shared to read a chunk; exclusive to change the sources or rewrite chunks' rows
    SCORES = 4


def is_sqlite(connection: Connection | Engine) -> bool:
    return connection.dialect.name == "sqlite"


def make_engine(url: URL) -> Engine:
    common: dict[str, Any] = {"hide_parameters": True, "pool_timeout": 2 * SQLITE_WAIT_SECONDS}
    if url.get_backend_name() == "postgresql":
        waits = {"connect_timeout": 10, "keepalives_idle": 30, "client_encoding": "utf8"}
        options = {name: value for name, value in waits.items() if name not in url.query}
        url = url.set(drivername="postgresql+psycopg")
        server = create_engine(url, connect_args=options, pool_pre_ping=True, **common)
        event.listen(server, "connect", _configure_postgresql)
        event.listen(server, "before_cursor_execute", _choose_format)
        return server

    # The rollback journal is left on: in WAL mode, SQLite before 3.51.3 can corrupt a database that two
    # processes write. `isolation_level` stops the driver from beginning transactions in its own way.
    engine = create_engine(
        url, connect_args={"timeout": SQLITE_WAIT_SECONDS, "isolation_level": None}, **common
    )

    @event.listens_for(engine, "connect")
    def configure(raw: sqlite3.Connection, _record: object) -> None:
        raw.executescript(
            f"PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON; PRAGMA cache_size=-{_SQLITE_CACHE_KIB}"
        )

    return engine


def _configure_postgresql(raw: Any, _record: object) -> None:
    """The planner overrates the rows in JSON lists, and would compile each query over them."""
    raw.execute("SET jit = off")
    raw.execute("SET plan_cache_mode = force_custom_plan")  # a plan for any list would search it item by item
    # A worker's machine may vanish in mid-commit. By default the server would keep its locks for two hours.
    raw.execute(
        "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
    )
    raw.commit()


def _choose_format(
    _connection: object, cursor: Any, _sql: str, _values: object, context: Any, _: bool
) -> None:
    """As text, compressed data would travel at twice its size."""
    if context and context.execution_options.get("binary"):
        cursor.format = type(cursor.format).BINARY


def begin(connection: Connection, write: bool) -> None:
    """Start a transaction. One that only reads sees a single snapshot."""
    if is_sqlite(connection):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
    elif not write:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")


def lock(connection: Connection, name: Lock, shared: bool = False) -> None:
    """Wait for a lock, and hold it until the transaction ends."""
    if not is_sqlite(connection):
        function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
        connection.exec_driver_sql(f"SELECT {function}({_LOCK_SPACE}, {name.value})")


def limit_idling(connection: Connection, seconds: float) -> None:
    """Have the server end this transaction, and free its locks, if the process falls silent for so long."""
    if not is_sqlite(connection):
        milliseconds = min(ceil(1000 * seconds), 2**31 - 1)
        connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = {milliseconds}")


def try_lock(connection: Connection, name: Lock) -> bool:
    """Take a lock only if it is free."""
    query = f"SELECT pg_try_advisory_xact_lock({_LOCK_SPACE}, {name.value})"
    return is_sqlite(connection) or bool(connection.exec_driver_sql(query).scalar())


def clock(connection: Connection) -> float:
    """The database's time, which is the same for workers on any machine."""
    if is_sqlite(connection):
        return time.time()
    return float(connection.exec_driver_sql("SELECT extract(epoch FROM clock_timestamp())").scalar_one())


def listed(connection: Connection, values: Iterable[str] | Iterable[int]) -> Select[Any]:
    """A one-column query, `value`, over any number of values. It takes a single parameter."""
    items = list(values)
    if is_sqlite(connection):
        return select(func.json_each(json.dumps(items)).table_valued("value").c.value)
    if not items:
        return select(cast(null(), Text).label("value")).limit(0)
    return select(func.unnest(_array(items)).label("value"))


def _array(items: list[Any]) -> Any:
    kind: Any = BigInteger if isinstance(items[0], int) else Text
    return cast(items, ARRAY(kind))


def records(connection: Connection, columns: Iterable[Column[Any]], rows: Rows) -> Subquery:
    """Rows held in Python as a relation with the given columns, for a transaction that may not write."""
    data = json.dumps(list(rows))
    if is_sqlite(connection):
        row = func.json_each(data).table_valued("value").c.value
        values = [func.json_extract(row, f"$[{place}]").label(c.name) for place, c in enumerate(columns)]
    else:
        row = func.json_array_elements(cast(literal(data), JSON)).table_valued("value").c.value
        values = [
            cast(row.op("->>")(literal_column(str(n))), c.type).label(c.name) for n, c in enumerate(columns)
        ]
    return select(*values).subquery()


def among(connection: Connection, column: Any, values: Iterable[str] | Iterable[int]) -> Any:
    """`column IN values`, for any number of values."""
    items: list[Any] = list(values)
    if len(items) <= _ROWS_PER_STATEMENT:
        return column.in_(items)
    # As a join, it would be planned badly for a table that has filled up since it was last analysed.
    return column.in_(listed(connection, items)) if is_sqlite(connection) else column == any_(_array(items))


def among_keys(connection: Connection, column: Any, values: list[str]) -> Any:
    """`among`, for a column that leads an index. PostgreSQL is not shown the list, so it plans at once."""
    if is_sqlite(connection):
        return among(connection, column, values)
    return column == any_(cast(select(_array(values)).scalar_subquery(), ARRAY(Text)))


def fetch(connection: Connection, query: Executable) -> list[tuple[Any, ...]]:
    """Many rows of plain text, numbers and bytes, without the cost of a `Row` for each."""
    with connection.execute(query, execution_options={"binary": True}) as result:
        return list(result.cursor.fetchall())


def tabulate(connection: Connection, query: Executable) -> Answer:
    with connection.execute(query) as result:
        return Answer(result.keys(), result.all())


def insert_many(connection: Connection, table: Table, rows: Rows) -> None:
    """Add rows that give every column, in the table's order, as plain values."""
    if is_sqlite(connection):
        _sqlite_insert(connection, table, rows, "")
    else:
        _copy(connection, table.name, table, rows)


def insert_at_once(connection: Connection, table: Table, rows: Sequence[Sequence[Any]]) -> None:
    """`insert_many` in one message: the server never waits for the rest, so `limit_idling` holds."""
    if is_sqlite(connection):
        _sqlite_insert(connection, table, rows, "")
    elif rows:
        arrays = ", ".join(f"%b::{kind}[]" for kind in _types(connection, table))
        columns = list(map(list, zip(*rows, strict=True)))
        _raw(connection).execute(f"INSERT INTO {table.name} SELECT * FROM unnest({arrays})", columns)


def merge_many(connection: Connection, table: Table, rows: Rows, change: str, where: str = "true") -> None:
    """Add rows with distinct keys; where the key is taken and `where` holds, make the `change` instead.

    Both are SQL in which `{old}` and `{new}` name the two rows. Hold a lock that keeps other writers out.
    """
    keys = [column.name for column in table.primary_key]
    change, where = (sql.format(old=table.name, new="excluded") for sql in (change, where))
    if is_sqlite(connection):
        conflict = f"ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {change} WHERE {where}"
        _sqlite_insert(connection, table, rows, conflict)
        return
    same = " AND ".join(f"{table.name}.{key} = excluded.{key}" for key in keys)
    values = ", ".join(f"excluded.{column.name}" for column in table.columns)
    connection.exec_driver_sql(f"CREATE TEMPORARY TABLE arriving (LIKE {table.name})")
    _copy(connection, "arriving", table, rows)
    connection.exec_driver_sql(
        f"MERGE INTO {table.name} USING arriving AS excluded ON {same} "
        f"WHEN MATCHED AND {where} THEN UPDATE SET {change} WHEN NOT MATCHED THEN INSERT VALUES ({values})"
    )
    connection.exec_driver_sql("DROP TABLE arriving")


def _sqlite_insert(connection: Connection, table: Table, rows: Rows, conflict: str) -> None:
    """Binding many rows to each statement is about twice as fast as one."""
    width, remaining = len(table.columns), iter(rows)
    row = f"({', '.join('?' * width)})"
    raw = _raw(connection)
    while values := list(chain.from_iterable(islice(remaining, _ROWS_PER_STATEMENT))):
        statement = f"INSERT INTO {table.name} VALUES {', '.join([row] * (len(values) // width))} {conflict}"
        raw.execute(statement, values)


def _types(connection: Connection, table: Table) -> list[str]:
    names = (column.type.compile(connection.dialect).partition(" COLLATE")[0] for column in table.columns)
    return ["text" if name == "JSON" else name.lower() for name in names]


def _copy(connection: Connection, name: str, like: Table, rows: Rows) -> None:
    with _raw(connection).cursor() as cursor, cursor.copy(f"COPY {name} FROM STDIN BINARY") as copy:
        copy.set_types(_types(connection, like))
        for row in rows:
            copy.write_row(row)


def _raw(connection: Connection) -> Any:
    return connection.connection.driver_connection


def relation_names(connection: Connection) -> set[str]:
    query = (
        "SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'"
        if is_sqlite(connection)
        else "SELECT relname FROM pg_class c WHERE relkind IN ('r', 'p', 'v', 'm') "
        "AND relnamespace = to_regnamespace(quote_ident(current_schema())) "
        "AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')"
    )
    return set(connection.scalars(text(query)))


def run_query(connection: Connection, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    """Run a user's single SELECT, in a transaction that only reads, and return its columns and rows."""
    raw = _raw(connection)
    if is_sqlite(connection):
        raw.set_authorizer(_only_reading)
        try:
            return _answer(raw.execute(query), lambda value: value)
        finally:
            raw.set_authorizer(None)
    from decimal import Decimal

    def plain(value: Any) -> Any:
        if isinstance(value, Decimal):
            return int(value) if value.as_tuple().exponent == 0 else float(value)
        return value

    with raw.cursor("query") as cursor:  # a server's cursor can be declared for nothing but one SELECT
        return _answer(cursor.execute(query), plain)


def _answer(cursor: Any, plain: Callable[[Any], Any]) -> tuple[list[str], list[tuple[Any, ...]]]:
    rows = [tuple(map(plain, row)) for row in cursor.fetchall()]
    return [column[0] for column in cursor.description or ()], rows


def _only_reading(action: int, subject: str | None, *_: str | None) -> int:
    reads = sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE
    describes = action == sqlite3.SQLITE_PRAGMA and subject == "table_info"
    # A table-valued function such as json_each asks for this when it is first used, and changes nothing.
    declares = action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master"
    return sqlite3.SQLITE_OK if action in reads or describes or declares else sqlite3.SQLITE_DENY


def kind_of(error: BaseException) -> type[StoreError]:
    """Whether a driver's error means that the server is away or busy, that writing is barred, or else."""
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None)
    if code is None:
        lost = type(error).__name__ in ("OperationalError", "ConnectionTimeout", "InterfaceError")
        return UnreachableError if lost else StoreError
    if code.startswith(("SQLITE_READONLY", "25006", "42501")):
        return ReadOnlyError
    return (
        UnreachableError
        if code.startswith(("SQLITE_BUSY", "08", "57P", "53300", "40", "25P03"))
        else StoreError
    )
