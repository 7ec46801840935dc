"""What HTML and XML share: the text of the elements, a paragraph on each line, with no tree in memory."""

import re
from collections.abc import Mapping
from html.entities import html5
from typing import Any

from lxml import etree

from lexdb.corpus.cleaning import utf8
from lexdb.corpus.streams import Stream
from lexdb.errors import InputError

#: What an element is to the text. One that is INLINE leaves no trace.
INLINE, BLOCK, SKIPPED, WORD, LINE, JOINED, VERBATIM = range(7)
#: No entity is loaded from outside the file, and no DTD.
XML_OPTIONS: dict[str, Any] = {"resolve_entities": "internal", "load_dtd": False, "no_network": True}
MAX_DEPTH = 10_000

_PARAGRAPH_END = "\0"
_NAMED_CHARACTER = re.compile(rb"&(?!(?:amp|lt|gt|quot);)(\w{2,30};)")


class Gatherer:
    """A target for lxml's parsers. A subclass gives each element its role."""

    def __init__(self) -> None:
        self.tags, self._roles = [""], [BLOCK]
        self._parts: list[str] = []
        self._filled = self._glued = False  # is there text in the paragraph; is white space ignored?
        self._verbatim = 0

    def role(self, tag: str, attributes: Mapping[str, str]) -> int:
        raise NotImplementedError

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        role = SKIPPED if self._roles[-1] == SKIPPED else self.role(tag, attributes)
        self.tags.append(tag)
        self._roles.append(role)
        if len(self.tags) > MAX_DEPTH:
            raise InputError(f"has elements nested deeper than the limit of {MAX_DEPTH:,}")
        if role in (BLOCK, VERBATIM):
            self.end_paragraph()
            self._verbatim += role == VERBATIM
        elif role == WORD:
            self._parts.append(" ")
        elif role in (LINE, JOINED):
            while self._parts and not self._parts[-1].strip(" \t\n"):
                self._parts.pop()
            last = self._parts.pop().rstrip(" \t\n") if self._parts else ""
            self._parts.append(last + "\v" if role == LINE else last.removesuffix("-"))
            self._glued = True

    def end(self, tag: str) -> None:
        self.tags.pop()
        if (role := self._roles.pop()) in (BLOCK, VERBATIM):
            self.end_paragraph()
            self._verbatim -= role == VERBATIM

    def data(self, text: str) -> None:
        if self._roles[-1] != SKIPPED:
            if not text.isspace():
                text = text.lstrip() if self._glued else text
                self._filled, self._glued = True, False
            elif self._glued or not self._filled:
                return
            self._parts.append(text.replace("\n", "\v") if self._verbatim else text)

    def close(self) -> None:
        self.end_paragraph()

    def end_paragraph(self) -> None:
        if self._filled:
            self._parts.append(_PARAGRAPH_END)
            self._filled = False

    def take(self) -> bytes:
        """The text so far, less a few last characters that a line break may yet change."""
        text = "".join(self._parts)
        end = max(len(text.rstrip(" \t\n-")), len(text) - 200)
        self._parts = [text[end:]]
        return utf8(text[:end].replace("-\n", "-\v").replace("\n", " ").replace(_PARAGRAPH_END, "\n"))


def paragraphs(stream: Stream, gatherer: Gatherer, parser: "etree.XMLParser | etree.HTMLParser") -> Stream:
    """Run a parser whose target is `gatherer`."""
    try:
        for block in stream:
            parser.feed(block)
            yield gatherer.take()
        parser.close()
    except etree.XMLSyntaxError as error:
        problem = re.sub(r", line \d+, column \d+$", "", error.msg or "").strip()
        raise InputError(f"line {error.lineno or 1}: the markup is not well formed ({problem})") from None
    yield gatherer.take()


def xml_paragraphs(stream: Stream, gatherer: Gatherer) -> Stream:
    parser = etree.XMLParser(target=gatherer, encoding="utf-8", **XML_OPTIONS)  # type: ignore[call-overload]
    return paragraphs(_without_named_characters(stream), gatherer, parser)


def _without_named_characters(stream: Stream) -> Stream:
    """Older files leave `&mdash;` and its like to their DTD."""
    held, started = b"", False
    for block in stream:
        block = held + (block if started else block.lstrip())
        end = at if (at := block.rfind(b"&", -32)) >= 0 else len(block)
        yield _NAMED_CHARACTER.sub(_numbered, block[:end])
        held, started = block[end:], True
    yield held


def _numbered(entity: re.Match[bytes]) -> bytes:
    return b"".join(b"&#%d;" % ord(character) for character in html5.get(entity[1].decode(), "")) or entity[0]
