"""Reading an edited spreadsheet by its columns' names."""

from collections.abc import Iterator, Sequence

from lexdb.corpus.lists import read_rows
from lexdb.errors import InputError

_DEFUSED = "'=", "'+", "'-", "'@"  # as lexdb writes a cell that a spreadsheet would take for a formula


def named_rows(
    path: str, required: Sequence[str], encoding: str | None
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row with its line. Whatever stands above the header is passed over."""
    header: list[str] = []
    for line, cells in read_rows(path, encoding):
        if set(required) <= set(names := [cell.lower() for cell in cells]):
            header = names
        elif header:
            plain = (cell[1:] if cell.startswith(_DEFUSED) else cell for cell in cells)
            yield line, dict.fromkeys(header, "") | dict(zip(header, plain, strict=False))
    if not header:
        raise InputError(f"{path}: no header row with the columns {', '.join(required)}")
