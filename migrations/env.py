"""Runs the revisions on lexdb's own connection, or, for the `alembic` command, on LEXDB_URL."""

from alembic import context
from sqlalchemy import Connection

from lexdb.store import dialects, schema
from lexdb.store.database import database_url
from lexdb.store.tables import metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()


if "connection" in context.config.attributes:
    migrate(context.config.attributes["connection"])
else:
    url = database_url(context.config.get_main_option("sqlalchemy.url"))
    with dialects.make_engine(url).begin() as own:
        dialects.begin(own, write=True)
        dialects.lock(own, dialects.Lock.SCHEMA)
        schema.is_current(own, str(url.database))
        migrate(own)
