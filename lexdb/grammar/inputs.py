"""Trees and sentences from what users have: files, folders, standard input, or Python objects."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from lexdb.corpus import files
from lexdb.corpus.decoding import MAX_RECORD
from lexdb.corpus.document import UNIT_END, WRAP, Options
from lexdb.corpus.lists import Location, open_text
from lexdb.corpus.streams import shown
from lexdb.errors import InputError
from lexdb.grammar.trees import Tree, read_trees

#: A file or folder, a tree, or several of either.
Trees = Location | Tree | Iterable[Location | Tree]

_PIECE = 1 << 16


def trees_in(source: Trees, encoding: str | None = None) -> Iterator[Tree]:
    for item in [source] if isinstance(source, str | os.PathLike | Tree) else source:
        if isinstance(item, Tree):
            yield item
            continue
        for location in files.locations([item]):
            with open_text(location, encoding) as file:
                found = None
                for found in read_trees(iter(partial(file.read, _PIECE), ""), shown(location)):
                    yield found.tree
            if found is None:
                raise InputError(f"{shown(location)} has no trees in it")


def lines_in(path: Location, encoding: str | None = None) -> Iterator[str]:
    for location in files.locations([path]):
        with open_text(location, encoding) as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_RECORD), ""), 1):
                if len(line) == MAX_RECORD:
                    raise InputError(f"{shown(location)}, line {number}: over {MAX_RECORD:,} characters long")
                yield line


def sentences_in(path: Location, encoding: str | None = None) -> Iterator[Sequence[str]]:
    """The words of each sentence, from text in any format that a corpus may have, or from Penn trees."""
    for location in files.locations([path]):
        for document in files.documents(location, Options(encoding=encoding)):
            if document.kind == "conllu":
                raise InputError(f"{document.name} is CoNLL-U: give text, or Penn trees")
            if document.kind == "penn":
                pieces = (block.replace(WRAP, UNIT_END).decode() for block in document.blocks)
                yield from (found.tree.words() for found in read_trees(pieces, document.name))
            else:
                for block in document.blocks:
                    yield from tokenized(block)


def tokenized(text: bytes) -> Iterator[list[str]]:
    """The sentences of clean text. Words stay as written, unless a line break was inside them."""
    from lexdb.corpus.tokens import tokenize

    tokens = tokenize(text)
    forms = tokens.words()
    spans = zip(tokens.starts.tolist(), tokens.ends.tolist(), tokens.types.tolist(), strict=True)
    words = [
        forms[form] if WRAP in (word := text[start:end]) else word.decode() for start, end, form in spans
    ]
    return (words[start:end] for start, end in pairwise(tokens.sentences.tolist()))
