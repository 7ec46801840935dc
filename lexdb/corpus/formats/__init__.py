"""The formats by name, and the choice of one for a file."""

import re
from dataclasses import replace
from importlib import import_module

from lexdb.corpus.decoding import decoded, unsupported
from lexdb.corpus.document import Kind, Options
from lexdb.corpus.formats.sniffing import declared_encoding, sniff
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream, peek
from lexdb.errors import InputError, UsageError

#: Each format, which is a module here, with the extensions that pick it. For others the first lines decide.
FORMATS = {
    "text": "",
    "lines": "",
    "gutenberg": "",
    "wikiextractor": "",
    "jsonl": "jsonl ndjson",
    "json": "",
    "csv": "csv tsv",
    "parquet": "parquet",
    "html": "html htm xhtml",
    "epub": "epub",
    "tei": "tei",
    "xml": "",
    "markdown": "md markdown",
    "subtitles": "srt vtt sbv ass ssa",
    "chat": "cha",
    "vertical": "vrt vert",
    "tagged": "pos",
    "conllu": "conllu",
    "penn": "mrg ptb tree trees penn",
}
_BY_EXTENSION = {extension: name for name, extensions in FORMATS.items() for extension in extensions.split()}
_KINDS: dict[str, Kind] = {"conllu": "conllu", "penn": "penn"}
_UNSUPPORTED = {
    extension: what
    for what, extensions in {
        "a PDF file": "pdf",
        "an RTF file": "rtf",
        "an office document": "doc docx odt pages xls xlsx ods ppt pptx odp",
        "a LaTeX file": "tex",
        "an e-book": "mobi azw3 djvu",
        "an image": "png jpg jpeg gif svg",
        "a program, style sheet or notebook": "py js css ipynb",
    }.items()
    for extension in extensions.split()
}
_EXTENSION = re.compile(r"(?:\.(\w+))??(?:\.(?:gz|bz2|xz|zst|zstd))*\Z")


def checked_format(name: str | None) -> None:
    if name is not None and name not in FORMATS:
        raise UsageError(f"unknown input format {name!r}: choose from {', '.join(FORMATS)}")


def extension(file_name: str, options: Options) -> str:
    """What comes before any compression's extension, in lower case. One that rules a file out is refused."""
    found = _EXTENSION.search(file_name[-24:].lower())
    ending = found[1] or "" if found else ""
    if ending in _UNSUPPORTED and not options.format:
        raise unsupported(_UNSUPPORTED[ending])
    return ending


def is_parquet(head: bytes) -> bool:
    return head.startswith(b"PAR1\x15")


def is_epub(head: bytes, extension: str, options: Options) -> bool:
    return "epub" in (extension, options.format) or head.startswith(b"mimetypeapplication/epub+zip", 30)


def refuse_office_document(members: list[str]) -> None:
    if "[Content_Types].xml" in members or "META-INF/manifest.xml" in members:
        raise unsupported(_UNSUPPORTED["docx"])


def read(source: Source, extension: str) -> tuple[str, Kind, Stream]:
    """A file's format, its kind, and its clean text."""
    head, options = source.head, source.options
    if not head:
        raise InputError("is empty")
    name = options.format or _BY_EXTENSION.get(extension)
    if is_parquet(head):
        name = "parquet"
    elif is_epub(head, extension, options):
        name = "epub"
    elif name != "parquet":
        head, stream = peek(decoded(head, source.stream, options.encoding or declared_encoding(head)))
        source = replace(source, head=head, stream=stream, path=None)
        name = name or sniff(head, extension)
    return name, _KINDS.get(name, "text"), import_module(f"{__name__}.{name}").read(source)
