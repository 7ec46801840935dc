"""A PostgreSQL role that can read everything and change nothing."""

from typing import Any

from psycopg import sql
from sqlalchemy import Connection, text

from lexdb.errors import UsageError

_MARK = "lexdb analyst"
_MAX_NAME_BYTES = 63
_ADMIT = """
    ALTER ROLE {role} LOGIN PASSWORD {password} CONNECTION LIMIT 20;
    COMMENT ON ROLE {role} IS {mark};
    ALTER ROLE {role} IN DATABASE {database} SET default_transaction_read_only = on;
    ALTER ROLE {role} IN DATABASE {database} SET idle_in_transaction_session_timeout = '10min';
    GRANT CONNECT ON DATABASE {database} TO {role};
    GRANT USAGE ON SCHEMA {schema} TO {role};
    GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO {role};
    ALTER DEFAULT PRIVILEGES IN SCHEMA {schema} GRANT SELECT ON TABLES TO {role}
"""


def add_analyst(connection: Connection, name: str, password: str) -> bool:
    """Make the role, or set its password. Say whether it is new. Tables of later revisions are covered."""
    if not name.isprintable() or not 0 < len(name.encode()) <= _MAX_NAME_BYTES:
        raise UsageError(f"a role's name must be 1 to {_MAX_NAME_BYTES} bytes of printable characters")
    if not password or not password.isprintable():
        raise UsageError("an analyst needs a password of printable characters: set LEXDB_ANALYST_PASSWORD")
    marks = text("SELECT shobj_description(oid, 'pg_authid') FROM pg_roles WHERE rolname = :name")
    known = connection.execute(marks, {"name": name}).first()
    if known and known[0] != _MARK:
        raise UsageError(f"the role {name!r} exists and is not an analyst's: choose another name")
    database, schema = connection.execute(text("SELECT current_database(), current_schema()")).one()
    raw: Any = connection.connection.driver_connection
    # Only the hash is sent, so the password cannot reach the server's log.
    hashed = raw.pgconn.encrypt_password(password.encode(), name.encode(), b"scram-sha-256").decode()
    names = {"role": name, "database": database, "schema": schema}
    statements = sql.SQL(_ADMIT if known else "CREATE ROLE {role};" + _ADMIT)
    raw.execute(
        statements.format(password=hashed, mark=_MARK, **{k: sql.Identifier(v) for k, v in names.items()})
    )
    return not known
