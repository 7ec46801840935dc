"""Every error that lexdb raises on purpose. A message is one line: what failed, where, and what to do."""

from collections.abc import Iterator
from contextlib import contextmanager

from lexdb.table import Table


class LexdbError(Exception):
    """The base of all lexdb's errors."""


class InputError(LexdbError):
    """A corpus, dictionary, treebank, model or list that cannot be read."""


class SkippedError(InputError):
    """Raised once all that could be read is in. `errors` names each failure; `summary` tells the rest."""

    def __init__(self, errors: list[str], summary: Table | None = None) -> None:
        super().__init__(errors[0] + (f" (and {len(errors) - 1} more errors)" if errors[1:] else ""))
        self.errors, self.summary = errors, summary


class UsageError(LexdbError):
    """A request that cannot be met: an unknown name, or settings that do not go together."""


class StoreError(LexdbError):
    """A database that cannot be opened, read or written."""


class UnreachableError(StoreError):
    """A database server or broker that does not answer; the same call may work later."""


class ReadOnlyError(StoreError):
    """A database that this user may read, but not write."""


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Put a file's name before an InputError that gives only a place in it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}, {error}") from None
