"""Column types that the revisions share. Released revisions rely on them, so they never change."""

from typing import Any

import sqlalchemy as sa

WORD = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
KEY: dict[str, Any] = {"primary_key": True, "autoincrement": False}


def owner(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")


def findings() -> list[sa.Column[Any]]:
    """The figures of a tested hypothesis."""
    kinds: dict[str, Any] = {"count": sa.BigInteger, "verb_count": sa.BigInteger}
    kinds |= {"error_rate": sa.Double, "p_value": sa.Double, "confidence": sa.Double, "status": WORD}
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]
