"""What all of a lexicon's methods share."""

import os
from collections.abc import Iterable
from typing import Self

from lexdb.errors import UsageError
from lexdb.store.database import Database

Location = str | os.PathLike[str]
#: One name or several.
Names = str | Iterable[str]

_WORDS_SHOWN = 20


class Connected:
    def __init__(self, location: Location | None = None) -> None:
        """Open a path or an SQLAlchemy URL; by default LEXDB_URL, or lexicon.db. A new one is created."""
        self.database = Database(location)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.database.name!r})"


def flattened(items: Iterable[Location | Iterable[Location]]) -> list[str]:
    """Arguments that were given one by one or in lists."""
    lists = ([item] if isinstance(item, str | os.PathLike) else item for item in items)
    return [os.fspath(item) for one in lists for item in one]


def word_list(words: Location | Iterable[str], encoding: str | None = None) -> list[str]:
    """Words in lower case, given as they are or as the path of a file with one on each line."""
    if isinstance(words, str | os.PathLike):
        from lexdb.corpus.lists import read_words

        words = read_words(os.fspath(words), encoding)
    return [word.strip().lower() for word in words]


def check_positive(option: str, value: int | None) -> None:
    if value is not None and value < 1:
        raise UsageError(f"{option} must be 1 or more, not {value}")


def split_names(names: Names | None) -> list[str]:
    """Frames or markers, in a list or parted by commas or spaces."""
    return [name for item in flattened([names or ()]) for name in item.replace(",", " ").split()]


def some_of(words: Iterable[str]) -> str:
    """The first few of some words, for a note."""
    distinct = list(dict.fromkeys(words))
    rest = len(distinct) - _WORDS_SHOWN
    return ", ".join(distinct[:_WORDS_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")
