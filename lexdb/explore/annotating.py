"""Each verb token of a text with its frame, and what speaks against it. No database is needed."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from lexdb.corpus.chunks import cut
from lexdb.corpus.document import Document, Options
from lexdb.corpus.files import documents, locations
from lexdb.errors import naming
from lexdb.explore.flags import Norms
from lexdb.readers import annotation
from lexdb.readers import reading as r
from lexdb.readers.registry import DEFAULT_READER, load_reader
from lexdb.table import Table

COLUMNS = *annotation.COLUMNS, "flag"


@cache
def reference_norms() -> Norms:
    from lexdb.explore import snapshot_file

    reference = snapshot_file.read(snapshot_file.REFERENCE, only=["cues"])
    return Norms.decided(reference.evidence(), reference.reader)


def annotated(
    paths: Iterable[str], options: Options, reader: str, norms: Norms | None, flagged: bool
) -> Table:
    """With no `norms` nothing is flagged. With `flagged`, only the flagged tokens have a row."""
    found = (document for location in locations(paths) for document in documents(location, options))
    tokens = flags = 0
    rows = []
    for row in (row for document in found for row in _rows(document, reader, norms)):
        tokens, flags = tokens + 1, flags + bool(row[-1])
        if row[-1] or not flagged:
            rows.append(row)
    return Table(COLUMNS, rows, [f"Flagged: {flags:,} of {tokens:,} verb tokens."] * bool(norms))


def readings(document: Document, reader: str = DEFAULT_READER) -> Iterator[tuple[bytes, r.Reading]]:
    """The text and the reading of each chunk. Trees need no `reader`."""
    for chunk in cut(document.blocks):
        if document.kind == "text":
            reading = load_reader(reader).read(chunk.text)
        else:
            from lexdb.readers.trees.reader import read_trees

            with naming(document.name):
                reading = read_trees(chunk.text, document.kind, chunk.line)
        yield chunk.text, reading


def _rows(document: Document, reader: str, norms: Norms | None) -> Iterator[tuple[Any, ...]]:
    for text, reading in readings(document, reader):
        uses = reading.uses[reading.uses[:, r.START].argsort(kind="stable")]
        rows = annotation.annotate(reading, text)
        for row, (voice, cue) in zip(rows, uses[:, [r.VOICE, r.CUE]].tolist(), strict=True):
            verb, frame, marker = row[3:6]
            yield *row, norms.objection(verb, frame, marker or "", voice, cue) if norms and frame else None
