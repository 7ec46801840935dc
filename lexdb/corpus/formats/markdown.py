"""Markdown, without front matter, code blocks, images and the addresses of links."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from lexdb.corpus.decoding import too_long, whole_lines
from lexdb.corpus.formats.html import html_paragraphs
from lexdb.corpus.formats.passages import cleaned_passages
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

MAX_BLOCK = 2 << 20  # bytes in a paragraph, list, table or quotation

_FRONT_MATTER = re.compile(
    r"\A(?:---|\+\+\+) *\n\w[\w -]*[:=].*?\n(?:---|\.\.\.|\+\+\+) *$", re.DOTALL | re.MULTILINE
)
_NOTE_MARK = re.compile(r"\[\^[\w-]+\]:?|\{#[\w-]+\}")
_BREAKS = {"softbreak": "\v", "hardbreak": "\v"}


def read(source: Source) -> Stream:
    return cleaned_passages(_passages(source.stream))


def _passages(stream: Stream) -> Iterator[tuple[int, str]]:
    """The last block of each piece may be unfinished, so it is parsed again with the next."""
    parser = MarkdownIt().enable(["table", "strikethrough"])
    references: dict[str, object] = {}
    text, line = "", 1
    tokens: list[Token] = []
    for first, block in whole_lines(stream):
        if tokens:
            last = max(n for n, token in enumerate(tokens) if token.level == 0 and token.map)
            yield from _texts(tokens[:last], line)
            done = (tokens[last].map or [0])[0]
            text, line = text.split("\n", done)[-1], line + done
        if len(text) > MAX_BLOCK or len(block) > 2 * MAX_BLOCK:
            raise too_long(line, "a paragraph, list or table", MAX_BLOCK)
        text += _NOTE_MARK.sub("", block.decode())
        if first == 1:
            text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
        tokens = parser.parse(text, references)
    yield from _texts(tokens, line)


def _texts(tokens: list[Token], first: int) -> Iterator[tuple[int, str]]:
    for token in tokens:
        if token.type == "inline" and token.map:
            yield first + token.map[0], "".join(map(_inline, token.children or ())).replace("\n", " ")
        elif token.type == "html_block" and token.map:
            paragraphs = b"".join(html_paragraphs(iter([token.content.encode()])))
            yield first + token.map[0], paragraphs.decode().replace("\n", "\v\v")


def _inline(token: Token) -> str:
    if token.type == "html_inline":
        return "\v" if token.content.startswith("<br") else ""
    return token.content if token.type in ("text", "code_inline") else _BREAKS.get(token.type, "")
