"""From what a user names to documents: folders are walked, archives opened, and formats chosen."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from urllib.parse import unquote

from lexdb.corpus import archives, formats, streams
from lexdb.corpus.cleaning import clean
from lexdb.corpus.decoding import checked_encoding
from lexdb.corpus.document import Document, Options
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import MAX_EXPANSION, MAX_NESTING, STDIN, Budget, Stream, is_url, named, shown
from lexdb.errors import InputError

__all__ = ["clean", "documents", "locations"]


def locations(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """`-`, URLs, and the absolute paths of files, with each folder's in sorted order."""
    found = []
    for path in (os.fspath(path) for path in paths):
        if path == STDIN or is_url(path):
            found.append(path)
        elif os.path.isdir(path):
            if not (files := list(_walk(os.path.abspath(path), set()))):
                raise InputError(f"{path}: the folder has no files to read")
            found += files
        elif os.path.exists(path):
            found.append(os.path.abspath(path))
        else:
            raise named(path or "''", InputError("no such file or folder"))
    return list(dict.fromkeys(found))


def _walk(folder: str, seen: set[tuple[int, int]]) -> Iterator[str]:
    """Links are followed, and no folder is entered twice. What cannot be opened is left to `documents`."""
    try:
        status = os.stat(folder)
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    if (identity := (status.st_dev, status.st_ino)) in seen:
        return
    seen.add(identity)
    for entry in entries:
        if archives.is_clutter(entry.name):
            continue
        if (entry.is_symlink() and not os.path.exists(entry)) or entry.is_file():
            yield entry.path
        elif entry.is_dir():
            yield from _walk(entry.path, seen)


def documents(location: str, options: Options | None = None) -> Iterator[Document]:
    """The document at a location, or those in an archive, each of which is to be read before the next.

    A member that cannot be read raises from its `blocks`, so that the others go on.
    """
    options = options or Options()
    formats.checked_format(options.format)
    checked_encoding(options.encoding)
    name, budget = shown(location), Budget()
    file_name = unquote(name.partition("#")[0].partition("?")[0]) if is_url(location) else name
    try:
        head, stream = streams.peek(streams.read(location))
        path = location if _needs_seeking(head) and os.path.isfile(location) else None
        if path:
            budget.left += MAX_EXPANSION * os.path.getsize(path)
        yield from _unpack(name, file_name, budget.earning(stream), path, options, budget, 0)
    except InputError as error:
        raise named(name, error) from None


def _needs_seeking(head: bytes) -> bool:
    return archives.is_zip(head) or formats.is_parquet(head)


def _unpack(
    name: str, file_name: str, stream: Stream, path: str | None, options: Options, budget: Budget, depth: int
) -> Iterator[Document]:
    """`path` is given if the stream's bytes lie in a file of their own."""
    head, stream = streams.decompressed(stream, budget)
    extension = formats.extension(file_name, options)
    source = Source(head, stream, options, budget, path)
    is_archive = archives.is_tar(head) or (
        archives.is_zip(head) and not formats.is_epub(head, extension, options)
    )
    if not is_archive:
        format, kind, blocks = formats.read(source, extension)
        yield Document(name, format, kind, streams.naming(name, _not_empty(blocks)))
        return
    if depth == MAX_NESTING:
        raise InputError(f"lies inside {MAX_NESTING} archives, which is the limit")
    with ExitStack() as stack:
        if archives.is_zip(head):
            archive = archives.open_zip(stack.enter_context(archives.seekable(stream, path)))
            formats.refuse_office_document(archive.namelist())
            members = archives.zip_members(archive, budget)
        else:
            members = archives.tar_members(stream, budget)
        member = None
        for member, packed in members:
            try:
                yield from _unpack(f"{name}/{member}", member, packed, None, options, budget, depth + 1)
            except InputError as error:
                budget.spend(0)
                yield Document(f"{name}/{member}", "text", "text", _failing(named(f"{name}/{member}", error)))
        if member is None:
            raise InputError("the archive has no files to read")


def _not_empty(blocks: Stream) -> Stream:
    found = False
    for block in blocks:
        found = found or not block.isspace()
        yield block
    if not found:
        raise InputError("has no text in it")


def _failing(error: InputError) -> Stream:
    yield from ()
    raise error
