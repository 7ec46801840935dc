"""Column types that the revisions share. Released revisions rely on them, so they never change."""

from typing import Any

import sqlalchemy as sa

WORD = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
KEY: dict[str, Any] = {"primary_key": True, "autoincrement": False}


def owner(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")
