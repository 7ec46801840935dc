"""Train a model from files: the function behind `lexdb train`."""

import logging
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from lexdb.corpus.document import Document
from lexdb.corpus.files import documents, locations
from lexdb.errors import InputError, UsageError, naming
from lexdb.readers.parser.training.examples import Examples, make_examples
from lexdb.readers.parser.training.fitting import fit
from lexdb.readers.parser.training.vectors import word_vectors
from lexdb.readers.trees.conllu import load_conllu
from lexdb.readers.trees.parsed import Parsed
from lexdb.readers.trees.penn import load_penn

#: Raw text is counted in pieces of about this many bytes.
PIECE = 1 << 23
_TRAINING = re.compile(r"(?<![a-z])train(ing)?(?![a-z])", re.IGNORECASE)

log = logging.getLogger("lexdb")


def _documents(files: Sequence[str]) -> Iterator[Document]:
    return (document for file in files for document in documents(file))


def _training_files(path: str) -> list[str]:
    """A folder that holds splits gives its training files only, so that the others stay unseen."""
    files = locations([path])
    splits = [file for file in files if _TRAINING.search(Path(file).name)]
    return splits if os.path.isdir(path) and splits else files


def _trees(document: Document) -> Parsed:
    text = b"".join(document.blocks)
    with naming(document.name):
        return load_conllu(text) if document.kind == "conllu" else load_penn(text, unsaid=False)


def _treebanks(paths: Sequence[str]) -> Iterator[tuple[Document, Parsed]]:
    """The trees of each file. In a folder, files of plain text such as licences are passed over."""
    for path in paths:
        for document in _documents(_training_files(path)):
            if document.kind != "text":
                yield document, _trees(document)
            elif not os.path.isdir(path):
                raise InputError(
                    f"{document.name}: holds no CoNLL-U or Penn trees; raw text goes after --text"
                )


def _examples(paths: Sequence[str]) -> tuple[list[Examples], list[bytes]]:
    """The examples and the text of each treebank."""
    treebanks, texts = [], []
    for document, parsed in _treebanks(paths):
        examples = make_examples(parsed) if len(parsed.tokens) else None
        if examples is None or not len(examples.sentences):
            raise InputError(f"{document.name}: has no sentence with a whole tree to learn from")
        log.info("%s: %d sentences", document.name, len(examples.sentences))
        treebanks.append(examples)
        texts.append(parsed.text)
    if not treebanks:
        raise InputError(f"{', '.join(paths)}: no CoNLL-U or Penn trees found")
    return treebanks, texts


def _pieces(files: Sequence[str]) -> Iterator[bytes]:
    piece = bytearray()
    for document in _documents(files):
        for block in document.blocks if document.kind == "text" else [_trees(document).text]:
            piece += block
            if len(piece) >= PIECE:
                yield bytes(piece)
                piece.clear()
    yield bytes(piece)


def train(treebanks: Sequence[str], texts: Sequence[str], out: Path, epochs: int, seed: int = 0) -> None:
    """Learn word vectors from the raw `texts` and the treebanks' own words, then the parser, and save it."""
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise UsageError(f"{out}: cannot write the model there; name a file in a folder that exists")
    files = locations(texts)
    if str(out.absolute()) in (*files, *locations(treebanks)):
        raise UsageError(f"{out}: is one of the inputs; choose another name for the model")
    examples, own_texts = _examples(treebanks)
    log.info("Learning word vectors")
    words, vectors = word_vectors([*own_texts, *_pieces(files)])
    model = fit(examples, words, vectors, epochs, seed)
    with tempfile.TemporaryDirectory(dir=out.parent) as folder:  # no reader ever sees half a model
        Path(folder, out.name).write_bytes(model.to_bytes())
        Path(folder, out.name).replace(out)
