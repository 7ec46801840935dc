"""A lexicon database that learns verbs' subcategorization frames from English text."""

from typing import TYPE_CHECKING, Any

from lexdb.errors import InputError, LexdbError, SkippedError, StoreError, UnreachableError, UsageError
from lexdb.frames import FRAMES
from lexdb.table import Table

if TYPE_CHECKING:
    from lexdb.lexicon import Lexicon

__version__ = "0.1.0"
__all__ = [
    "FRAMES",
    "InputError",
    "LexdbError",
    "Lexicon",
    "SkippedError",
    "StoreError",
    "Table",
    "UnreachableError",
    "UsageError",
]


def __getattr__(name: str) -> Any:
    """Commands that open no database need not import SQLAlchemy."""
    if name != "Lexicon":
        raise AttributeError(f"module 'lexdb' has no attribute {name!r}")
    from lexdb.lexicon import Lexicon

    return Lexicon
