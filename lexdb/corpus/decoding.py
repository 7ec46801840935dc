"""Bytes in any encoding to UTF-8 with line feeds, and the refusal of what is not text."""

import codecs
import re
from collections.abc import Iterator

from lexdb.corpus.streams import Stream
from lexdb.errors import InputError, UsageError

#: A line or record that has to be held whole may have so many bytes.
MAX_RECORD = 16 << 20

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"%!PS": "a PostScript file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"PK\x03\x04": "a zip archive or an office document",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"SQLite format 3\0": "an SQLite database",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_SIGNATURE = re.compile(b"|".join(map(re.escape, _SIGNATURES)))
_BINARY_WINDOW = 8000
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a]")


def unsupported(what: str) -> InputError:
    return InputError(f"is {what}, which lexdb cannot read: save it as plain text")


def checked_encoding(encoding: str | None) -> str:
    """The usual name of a text encoding; by default UTF-8."""
    try:
        "".encode(encoding or "utf-8")
        return codecs.lookup(encoding or "utf-8").name
    except (LookupError, ValueError):
        raise UsageError(f"unknown encoding {encoding!r}: try --encoding utf-8, cp1252 or utf-16") from None


def decoded(head: bytes, stream: Stream, encoding: str | None) -> Stream:
    """A stream that begins with `head`, as UTF-8 in blocks of whole characters.

    Every line ends in a line feed alone, and there are no byte order marks. One at the start of the file
    names its encoding.
    """
    if signature := _SIGNATURE.match(head):
        raise unsupported(_SIGNATURES[signature[0]])
    marked = next((name for mark, name in _BYTE_ORDER_MARKS.items() if head.startswith(mark)), None)
    encoding = marked or checked_encoding(encoding)
    if _is_binary(head[:_BINARY_WINDOW]) and not encoding.startswith(("utf-16", "utf-32")):
        raise InputError("is a binary file, not text (for UTF-16 with no mark, give --encoding utf-16-le)")
    lines, held = 0, b""
    try:
        for block in _as_utf8(stream, encoding):
            block = held + (block.replace(codecs.BOM_UTF8, b"") if codecs.BOM_UTF8[0] in block else block)
            held = block[-2:][len(block[-2:].rstrip(b"\r")) :]  # a line feed may follow in the next block
            block = with_line_feeds(block[: len(block) - len(held)])
            lines += block.count(b"\n")
            yield block
    except UnicodeError as error:
        raise _undecodable(error, encoding, lines) from None
    if held:
        yield with_line_feeds(held)


def _is_binary(head: bytes) -> bool:
    """A stray NUL is not enough: one byte in fifty must be a control character."""
    return 0 in head and 50 * len(_CONTROL.findall(head)) > len(head)


def _as_utf8(stream: Stream, encoding: str) -> Stream:
    """UTF-8 is decoded only to check it."""
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in stream:
        if encoding != "utf-8" or decoder.getstate()[0]:
            yield decoder.decode(block).encode()
        else:
            decoder.decode(block)
            yield block[: len(block) - len(decoder.getstate()[0])]
    if rest := decoder.decode(b"", final=True):
        yield rest.encode()


def with_line_feeds(text: bytes) -> bytes:
    """Windows ends a line with CR LF, twice converted with CR CR LF, and old Macs with CR."""
    if b"\r" not in text:
        return text
    text = text.replace(b"\r\n", b"\n")
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _undecodable(error: UnicodeError, encoding: str, lines: int) -> InputError:
    culprit = "the text"
    if isinstance(error, UnicodeDecodeError):
        before = error.object[: error.start].decode(error.encoding.replace("charmap", encoding), "replace")
        lines += with_line_feeds(before.encode(errors="replace")).count(b"\n")
        culprit = f"byte {error.object[error.start]:#04x}"
    example = "cp1252" if encoding == "utf-8" else "utf-8"
    return InputError(
        f"line {lines + 1}: {culprit} is not valid {encoding.upper()}: "
        f"name the file's encoding, as in --encoding {example}"
    )


def too_long(line: int, what: str, limit: int = MAX_RECORD) -> InputError:
    return InputError(f"line {line}: {what} is longer than the limit of {limit:,} bytes")


def whole_lines(stream: Stream) -> Iterator[tuple[int, bytes]]:
    """Blocks that end with a line feed, each with the number of its first line."""
    line, held = 1, b""
    for block in stream:
        end = block.rfind(b"\n") + 1
        if len(held) + (block.find(b"\n") if end else len(block)) > MAX_RECORD:
            raise too_long(line, "the line")
        if end:
            yield line, held + block[:end]
            line, held = line + block.count(b"\n"), b""
        held += block[end:]
    if held:
        yield line, held + b"\n"


def lines_of(stream: Stream) -> Iterator[str]:
    """Each line, without its line feed."""
    for _, block in whole_lines(stream):
        yield from block[:-1].decode().split("\n")
