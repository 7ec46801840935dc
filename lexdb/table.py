"""The result of a query."""

from collections.abc import Iterable, Sequence
from typing import Any


class Table(list[dict[str, Any]]):
    """A list of rows, each a dict, that knows its columns even when empty.

    `notes` say what a reader of the rows should know, such as what was left out.
    """

    def __init__(
        self, columns: Iterable[str], rows: Iterable[Sequence[Any]] = (), notes: Iterable[str] = ()
    ) -> None:
        self.columns = tuple(columns)
        self.notes = list(notes)
        super().__init__(dict(zip(self.columns, row, strict=True)) for row in rows)

    def only(self, *columns: str) -> "Table":
        """The same rows with only those of the named columns that the table has."""
        kept = [column for column in columns if column in self.columns]
        return Table(kept, ([row[column] for column in kept] for row in self), self.notes)
