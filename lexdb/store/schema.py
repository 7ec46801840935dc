"""Recognising a database, and bringing it to the current revision."""

from sqlalchemy import Connection, text

from lexdb.errors import StoreError
from lexdb.store.dialects import relation_names

#: The newest revision, named here so that opening a current database need not import Alembic.
HEAD = "lexdb_0003"
_OURS = "lexdb_"


def is_current(connection: Connection, name: str) -> bool:
    """False for an empty or older database. A newer or foreign one is refused."""
    relations = relation_names(connection)
    revision = None
    if "alembic_version" in relations:
        revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is None and relations <= {"alembic_version"}:
        return False
    if revision is None or not revision.startswith(_OURS):
        raise StoreError(f"database {name} holds tables that are not lexdb's: choose a new or empty one")
    if revision > HEAD:
        raise StoreError(f"database {name} was written by a newer lexdb (schema {revision}): upgrade lexdb")
    return bool(revision == HEAD)


def upgrade(connection: Connection, name: str, revision: str = HEAD) -> None:
    """Run the migrations inside the caller's transaction, so that a failure changes nothing."""
    if is_current(connection, name):  # another process got here first
        return
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "lexdb.migrations:.")
    command.upgrade(config, revision)
