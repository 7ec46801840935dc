"""XML of any other kind: all its text, or that of the elements that `--text-field` names."""

from collections.abc import Mapping

from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.formats.markup import BLOCK, INLINE, Gatherer, xml_paragraphs
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream


class _Xml(Gatherer):
    """An element starts a paragraph, unless it stands among text."""

    def __init__(self, wanted: str | None) -> None:
        super().__init__()
        self._wanted = wanted
        self._text_depth = 0  # of the outermost open element that holds text itself, or 0

    def role(self, tag: str, attributes: Mapping[str, str]) -> int:
        if not self._text_depth:
            self.end_paragraph()
        return BLOCK if tag == self._wanted else INLINE

    def data(self, text: str) -> None:
        if self._wanted is None or self._wanted in self.tags:
            if not self._text_depth and not text.isspace():
                self._text_depth = len(self.tags)
            super().data(text)

    def end(self, tag: str) -> None:
        super().end(tag)
        if len(self.tags) < self._text_depth:
            self._text_depth = 0


def read(source: Source) -> Stream:
    return cleaned(xml_paragraphs(source.stream, _Xml(source.options.text_field)), wrapped=False)
