"""The HTML that is often left in text which was extracted from the web."""

import html
import re

_ESCAPE = re.compile(rb"&(?:amp;)?(#?\w{2,8};)")
_TAG = rb"</?(?:%b)(?: [^<>\n]*+)?/?>"
_BREAK = re.compile(_TAG % rb"blockquote|br|div|h[1-6]|hr|li|ol|p|table|td|tr|ul")
_INLINE = re.compile(_TAG % rb"a|b|code|em|font|i|img|nowiki|ref|small|span|strong|sub|sup|u")


def without_html(lines: bytes) -> bytes:
    """The same lines with their characters unescaped, and without the common tags."""
    if b"&" in lines:
        lines = _ESCAPE.sub(_character, lines)
    return _INLINE.sub(b"", _BREAK.sub(b"\v\v", lines)) if b"<" in lines else lines


def _character(escape: re.Match[bytes]) -> bytes:
    return html.unescape(f"&{escape[1].decode()}").replace("\n", "\v").encode()
