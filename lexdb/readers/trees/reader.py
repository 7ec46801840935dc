"""Frames from text that is parsed already."""

from dataclasses import replace

from lexdb.corpus.document import Kind
from lexdb.readers.reading import Reading
from lexdb.readers.trees.conllu import load_conllu
from lexdb.readers.trees.penn import load_penn, numbered_trees
from lexdb.readers.trees.rules import read_frames


def read_trees(chunk: bytes, kind: Kind, line: int = 1) -> Reading:
    """Read a chunk of CoNLL-U or of Penn trees that starts on `line` of its file."""
    parsed = (load_conllu if kind == "conllu" else load_penn)(chunk, line)
    return replace(read_frames(parsed), text=parsed.text)


def check_trees(chunk: bytes, kind: Kind, line: int = 1) -> None:
    """Raise whatever `read_trees` would, in a fraction of its time."""
    if kind == "conllu":
        load_conllu(chunk, line)
    else:
        for _ in numbered_trees(chunk, line):
            pass
