"""HTML and XHTML, without scripts, navigation, code listings, page numbers and marks for notes."""

from collections.abc import Mapping

from lxml import etree

from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.formats.markup import BLOCK, INLINE, LINE, SKIPPED, VERBATIM, WORD, Gatherer, paragraphs
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

_TAGS = {
    BLOCK: """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
        figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main ol p section summary table td th
        tr ul""",
    SKIPPED: """audio button canvas iframe math nav noembed noframes noscript object rp rt script select style
        svg template textarea title video xml""",
    WORD: "img input label sup",
    LINE: "br",
    VERBATIM: "pre",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_NOT_TEXT = frozenset(
    [
        "pg-boilerplate",
        "pagenum",
        "fnanchor",
        "reference",
        "mw-editsection",
        "noteref",
        "pagebreak",
        "doc-noteref",
        "navigation",
    ]
)


class _Html(Gatherer):
    def role(self, tag: str, attributes: Mapping[str, str]) -> int:
        if attributes:
            labels = " ".join(attributes.get(name, "") for name in ("class", "role", "epub:type"))
            if "hidden" in attributes or not _NOT_TEXT.isdisjoint(labels.split()):
                return SKIPPED
        return SKIPPED if tag == "code" and self.tags[-1] == "pre" else _ROLES.get(tag, INLINE)


def read(source: Source) -> Stream:
    return cleaned(html_paragraphs(source.stream), wrapped=False)


def html_paragraphs(stream: Stream) -> Stream:
    gatherer = _Html()
    parser = etree.HTMLParser(target=gatherer, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    parser.feed(b" ")  # it cannot be closed if it was never fed
    return paragraphs(stream, gatherer, parser)
