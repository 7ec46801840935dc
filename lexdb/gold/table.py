"""A dictionary as a table: a row for each verb and frame, under a header that names the columns."""

import re
from collections.abc import Iterable

from lexdb.errors import InputError, UsageError
from lexdb.frames import MARKED_FRAMES, frame_named
from lexdb.gold.dictionary import Dictionary, Draft

COLUMNS = ("verb", "frame", "optional", "marker")
FLAGS = dict.fromkeys(("", "false", "f", "no", "n", "0"), False) | dict.fromkeys(
    ("true", "t", "yes", "y", "1"), True
)


def read_table(rows: Iterable[tuple[int, list[str]]], name: str) -> Dictionary:
    """Read numbered rows of cells. Whatever stands above the header, such as a title, is passed over."""
    draft = Draft()
    header: list[str] = []
    for line, row in rows:
        cells = [cell.strip().lower() for cell in row]
        if "verb" in cells and "frame" in cells:
            header = cells
        elif header and any(cells):
            named = dict(zip(header, cells, strict=False))
            try:
                _add(draft, *(named.get(column, "") for column in COLUMNS))
            except UsageError as error:
                raise InputError(f"{name}, line {line}: {error}") from None
    if not header:
        raise InputError(f"{name}: no header row with the columns verb and frame")
    dictionary = draft.finish("table", (frame for _, frame in draft.optional))
    if odd := {verb for verb, _ in draft.optional if not verb.replace("-", "").isalpha()}:
        kind = "verbs that no text can match, not being one word"
        dictionary.notes.append(f"{kind}: {len(odd):,}, such as {min(odd)!r}")
    return dictionary


def _add(draft: Draft, verb: str, frame: str, optional: str, marker: str) -> None:
    if not verb or not frame:
        raise UsageError(f"the row has no {'frame' if verb else 'verb'}")
    frame = frame_named(frame)
    if optional not in FLAGS:
        raise UsageError(f"optional must be true or false, not {optional!r}")
    if marker and frame not in MARKED_FRAMES:
        raise UsageError(f"{frame} takes no marker: only {', '.join(MARKED_FRAMES)} do")
    markers = filter(None, map(str.strip, re.split("[,;/|]", marker)))
    draft.add(verb, frame, markers, optional=FLAGS[optional])
