"""What a reader finds in a chunk, and what every reader offers."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

#: The columns of `Reading.uses`, a row for each verb token. Words are indexes into `Reading.words`.
(
    VERB,  # the lemma, in lower case
    FRAME,  # a number from lexdb.frames
    MARKER,  # the particle of prt and np_prt, the preposition of pp and np_pp; else 0
    VOICE,  # ACTIVE or PASSIVE
    CUE,  # how the frame showed itself, as bits that lexdb.readers.cues names; counts are kept apart by it
    COUNT,  # 1, unless the reader counts by word form
    CLARITY,  # 0 to MAX_CLARITY: how good an example the sentence is, judged from the sentence alone
    START,  # the verb's first byte in the text
    END,  # the byte after its last
    SENTENCE_START,
    SENTENCE_END,
    SUBJECT,  # head lemmas of the active frame's slots, or 0
    OBJECT,
    INDIRECT_OBJECT,
    OBLIQUE,  # the object of the preposition in MARKER
) = range(USE_COLUMNS := 15)
MAX_CLARITY = 15
WORD_COLUMNS = [VERB, MARKER, SUBJECT, OBJECT, INDIRECT_OBJECT, OBLIQUE]

#: The columns of `Reading.attachments`: counts that tell where prepositional phrases attach.
(
    SITE,  # the kind of count, a number that lexdb.readers.cues names
    HEAD,  # a word, or 0
    PREPOSITION,  # a word, or 0
    TIMES,
) = range(ATTACHMENT_COLUMNS := 4)


@dataclass(frozen=True)
class Reading:
    """A chunk's increments. They depend on each sentence alone, so they add up however text is cut."""

    #: The chunk's own vocabulary, without repeats. `words[0]` is "", and no word holds a line break.
    words: list[str]
    uses: NDArray[np.int32]
    attachments: NDArray[np.int32] = field(
        default_factory=lambda: np.zeros((0, ATTACHMENT_COLUMNS), np.int32)
    )
    #: For parsed input, the plain text that the offsets point into, with each sentence on the line where
    #: its tree began. Otherwise empty: the offsets point into the chunk.
    text: bytes = b""


class Reader(Protocol):
    """Turns clean text into observations. One instance serves many threads at once."""

    #: Changes whenever the same text would give other counts.
    version: str

    def read(self, text: bytes) -> Reading: ...
