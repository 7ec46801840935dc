"""Saving text in the ways that people do, and reading it back."""

import io
import tarfile
import zipfile
from itertools import pairwise

from lexdb.corpus.document import Options
from lexdb.corpus.files import documents
from lexdb.corpus.tokens import tokenize


def sentences(text):
    """Each sentence of clean text, as its forms with spaces between."""
    tokens = tokenize(text)
    words = tokens.words()
    return [" ".join(words[kind] for kind in tokens.types[a:b]) for a, b in pairwise(tokens.sentences)]


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


def read(location, **options):
    """The format and clean text of a location's one document."""
    ((format, text),) = [(d.format, b"".join(d.blocks)) for d in documents(location, Options(**options))]
    return format, text


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()
