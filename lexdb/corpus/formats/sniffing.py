"""Telling a format by a file's first lines."""

import re

from lexdb.corpus.decoding import checked_encoding
from lexdb.errors import InputError, UsageError

_WINDOW = 1 << 14
_PROLOGUE = rb"(?:\s*+(?:<\?[^>]*+>|<!--.*?-->|<!DOCTYPE(?!\s+html)[^>\[]*+(?:\[.*?\]\s*+)?>))*+\s*+"
_COMMENTS = rb"(?:\s*+(?:[#;]|\*x\*)[^\n]*+)*+\s*+"
_HTML_TAGS = rb"!doctype\s+html|html|head|body|meta|title|div|h[1-6]|article|section|table|ul|script|style"

#: How each format begins. The first that matches is taken.
_OPENINGS = {
    "wikiextractor": rb"\s*+<doc id=[^\n]*>\n(?![^\t\n]*\t|<)",
    "tei": _PROLOGUE + rb"<(?:\w+:)?(?:TEI|teiCorpus|bncDoc)\b",
    "html": _PROLOGUE + rb"<(?i:" + _HTML_TAGS + rb")[\s>]",
    "conllu": _COMMENTS + rb"\d[-.\d]*+(?:\t[^\t\n]*+){9}(?:\n|\Z)",
    "penn": _COMMENTS + rb"(?:\(\s*+(?:[A-Z][^\s()]*+\s*+)?)+\([^\s()]++\s++[^\s()]++\s*+\)",
    "chat": rb"\s*+@(?:UTF8|Begin|Font:|PID:)",
    "subtitles": rb"\s*+(?:WEBVTT|\[Script Info\]|(?:\d++\s*+)?\d++:\d\d:\d\d[,.]\d++ *+-->)",
    "jsonl": rb'\s*+\{ *+"[^\n]*+(?:(?<=\})\s*+(?:\{|\Z)|\Z)',
    "json": rb'\s*+(?:\[\s*+)?\{\s*+"',
}
_OPENING = re.compile(b"|".join(b"(?P<%b>%b)" % (n.encode(), p) for n, p in _OPENINGS.items()), re.DOTALL)
GUTENBERG_START = re.compile(
    rb"\*\s*START OF (?:TH\w+ )?PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT", re.IGNORECASE
)
_MARKUP = re.compile(rb"\s*+<[?!A-Za-z][^<>]*+>")
_TAG_LINE = re.compile(rb"^\s*<[^\n]*>[ \t]*$", re.MULTILINE)
_TOKEN_ROW = re.compile(rb"[^\s]++(?:\t[^\s]++(?: [^\s]++)?)++\s*")
_TAGGED_WORD = re.compile(
    rb"\S+(?:_[A-Z][A-Z0-9$+|*-]{0,11}|/[A-Za-z][A-Za-z0-9$+|*-]{0,11}|[_/][^\w\s]{1,2})"
)
_SENTENCE_END = re.compile(rb"[.?!](?!\w)")
_DECLARATION = re.compile(rb"<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)


def declared_encoding(head: bytes) -> str | None:
    """The encoding that an XML or HTML file says it has. As in browsers, Latin-1 means Windows-1252."""
    declared = _DECLARATION.search(head, 0, 2048) if _MARKUP.match(head) else None
    if not declared:
        return None
    try:
        encoding = checked_encoding(declared[1].decode())
    except UsageError:
        raise InputError(f"declares the unknown encoding {declared[1].decode()}: give --encoding") from None
    if encoding.startswith(("utf-16", "utf-32")):  # it could not have been read if it were true
        return None
    return "cp1252" if encoding in ("iso8859-1", "ascii") else encoding


def sniff(head: bytes, extension: str) -> str:
    """The format of a decoded file that begins with `head`."""
    head = head[:_WINDOW]
    opening = _OPENING.match(head)
    if opening and opening.lastgroup:
        return opening.lastgroup
    if extension == "json":
        return "json"
    if b"*" in head and GUTENBERG_START.search(head):
        return "gutenberg"
    marked = _MARKUP.match(head)
    if (marked or b"\t" in head[:500]) and _is_vertical(head):
        return "vertical"
    if _is_tagged(head):
        return "tagged"
    if marked and (extension == "xml" or b"</" in head or head.lstrip().startswith(b"<?xml")):
        if extension != "xml" and not head.lstrip().startswith(b"<?xml"):
            return "html"
        raise InputError("is XML, but not TEI, XHTML or vertical text: --input-format xml reads all its text")
    return "lines" if _is_unpunctuated(head) else "text"


def _is_vertical(head: bytes) -> bool:
    rows = [row for row in _TAG_LINE.sub(b"", head).split(b"\n")[:100] if row.strip()]
    tagged = sum(_TOKEN_ROW.fullmatch(row) is not None for row in rows)
    bare = sum(len(row.split()) == 1 and b"<" not in row for row in rows) if b"<s" in head else 0
    return max(tagged, bare) > max(0.7 * len(rows), 1)


def _is_tagged(head: bytes) -> bool:
    words = head[:600].split()[:40]
    marks = head.count(b"_", 0, 600) + head.count(b"/", 0, 600)
    least = max(0.7 * len(words), 1)
    return marks > least and sum(_TAGGED_WORD.fullmatch(word) is not None for word in words) > least


def _is_unpunctuated(head: bytes) -> bool:
    """Transcripts often have an utterance on each line, and nothing else to end it."""
    return _SENTENCE_END.search(head) is None and head.count(b"\n") >= 5
