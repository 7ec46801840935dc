"""EPUB: the chapters in reading order, without the table of contents."""

import posixpath
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from lexdb.corpus.archives import open_zip, seekable, zip_member
from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.decoding import MAX_RECORD, decoded
from lexdb.corpus.formats.html import html_paragraphs
from lexdb.corpus.formats.markup import XML_OPTIONS
from lexdb.corpus.formats.sniffing import declared_encoding
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Budget, Stream, as_file, naming, peek
from lexdb.errors import InputError


def read(source: Source) -> Stream:
    return cleaned(_paragraphs(source), wrapped=False)


def _paragraphs(source: Source) -> Stream:
    with seekable(source.stream, source.path) as file:
        book = open_zip(file)
        for name in _chapters(book, source.budget):
            yield from naming(name, _chapter(_member(book, name, source.budget), source.options.encoding))


def _chapter(stream: Stream, encoding: str | None) -> Stream:
    head, stream = peek(stream)
    yield from html_paragraphs(decoded(head, stream, declared_encoding(head) or encoding))


def _chapters(book: ZipFile, budget: Budget) -> list[str]:
    root = _parsed(book, "META-INF/container.xml", budget).find(".//{*}rootfile")
    path = "" if root is None else root.get("full-path", "")
    package = _parsed(book, path, budget)
    pages = {
        item.get("id"): posixpath.join(posixpath.dirname(path), unquote(item.get("href", "")))
        for item in package.iter("{*}item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    }
    order = dict.fromkeys(reference.get("idref") for reference in package.iter("{*}itemref"))
    return [posixpath.normpath(pages[key]) for key in order if key in pages]


def _parsed(book: ZipFile, name: str, budget: Budget) -> etree._Element:
    try:
        root: etree._Element = etree.fromstring(
            as_file(_member(book, name, budget)).read(MAX_RECORD), etree.XMLParser(**XML_OPTIONS)
        )
    except etree.XMLSyntaxError as error:
        raise InputError(f"is not a whole EPUB book: {name} is not well formed ({error.msg})") from None
    return root


def _member(book: ZipFile, name: str, budget: Budget) -> Stream:
    try:
        return zip_member(book, book.getinfo(name), budget)
    except KeyError:
        raise InputError(f"is not a whole EPUB book: it lacks {name or 'a package file'}") from None
