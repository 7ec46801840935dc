"""A text in the one shape that every format is brought to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

#: Clean text is UTF-8, in units that no sentence crosses: paragraphs, or one tree each. Its only control
#: characters are these three, and the tab in CoNLL-U. Counting UNIT_END and WRAP gives a line of the file
#: (for formats without lines, the number of the paragraph or record).
UNIT_END = b"\n"  # ends a unit and a line
UNIT_CUT = b"\f"  # ends a unit within a line: very long paragraphs are cut, at sentence ends
WRAP = b"\r"  # a line break inside a unit; it reads as a space

#: How the treebanks write brackets that are words.
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}

Kind = Literal["text", "conllu", "penn"]


@dataclass(frozen=True)
class Options:
    """How to read files. `None` leaves a choice to the file's name and first lines."""

    format: str | None = None
    encoding: str | None = None
    text_field: str | None = None


@dataclass(frozen=True)
class Document:
    name: str  # an absolute path, a URL, `archive.zip/member.txt` or `<stdin>`
    format: str  # what was chosen, for the summary
    kind: Kind
    #: Clean text, read lazily, in pieces of about a megabyte at most that each end with a whole unit.
    #: Bad input raises InputError, at whatever point it is met.
    blocks: Iterator[bytes]
