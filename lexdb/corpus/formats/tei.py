"""TEI, and the BNC's XML: the text as corrected, without its header, notes and page furniture."""

from collections.abc import Mapping

from lexdb.corpus.cleaning import cleaned
from lexdb.corpus.formats.markup import BLOCK, INLINE, JOINED, LINE, SKIPPED, WORD, Gatherer, xml_paragraphs
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

_TAGS = {
    BLOCK: """ab argument back body byline castItem cell closer dateline div div1 div2 div3 docAuthor
        docImprint epigraph front head item label lg list opener p row s salute signed sp stage text
        titlePart trailer u""",
    SKIPPED: """binaryObject del desc facsimile figDesc figure formula fs fw index interpGrp note rdg
        sourceDoc speaker standOff teiHeader""",
    WORD: "gap l pause space w",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_MILESTONES = ("lb", "pb", "cb")
_UNCORRECTED = ("sic", "orig", "abbr")


class _Tei(Gatherer):
    def role(self, tag: str, attributes: Mapping[str, str]) -> int:
        if tag in _MILESTONES:
            return JOINED if attributes.get("break") == "no" else LINE if tag == "lb" else INLINE
        return SKIPPED if tag in _UNCORRECTED and self.tags[-1] == "choice" else _ROLES.get(tag, INLINE)


def read(source: Source) -> Stream:
    return cleaned(xml_paragraphs(source.stream, _Tei()), wrapped=False)
