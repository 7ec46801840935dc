"""The rows that users give, in an edited spreadsheet or in Python."""

from collections.abc import Iterable, Sequence

from lexdb.corpus.lists import Row

_DEFUSED = "'=", "'+", "'-", "'@"  # as lexdb writes a cell that a spreadsheet would take for a formula


def named_rows(rows: Iterable[Row], required: Sequence[str]) -> list[tuple[int, dict[str, str]]] | None:
    """Each row under the header, with its line; or None if no row names the `required` columns."""
    header: list[str] = []
    named = []
    for line, cells in rows:
        if set(required) <= set(names := [cell.lower() for cell in cells]):
            header = names
        elif header:
            plain = (cell[1:] if cell.startswith(_DEFUSED) else cell for cell in cells)
            named.append((line, dict.fromkeys(header, "") | dict(zip(header, plain, strict=False))))
    return named if header else None


def cells_of(row: Iterable[object]) -> list[str]:
    """A row that was given in Python. A string is a line of words, never a row of letters."""
    return row.split() if isinstance(row, str) else ["" if cell is None else str(cell) for cell in row]
