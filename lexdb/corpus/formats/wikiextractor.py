"""WikiExtractor's output: a paragraph on each line, between <doc> lines."""

import html
import re

from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.decoding import whole_lines
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

# Beside its own tags, WikiExtractor lets some of the wiki's through, plain or escaped.
_TAG = re.compile(rb"<(?:doc [^\n<]*|/?[A-Za-z]++(?: [^<>\n]*+)?/?)>")
_ESCAPE = re.compile(rb"&(?:amp;)?(#?\w{2,8};)")


def read(source: Source) -> Stream:
    blocks = (_TAG.sub(b" ", _ESCAPE.sub(_character, block)) for _, block in whole_lines(source.stream))
    return cleaned(blocks, wrapped=False)


def _character(escape: re.Match[bytes]) -> bytes:
    return html.unescape(f"&{escape[1].decode()}").encode()
