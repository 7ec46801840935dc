"""A reading as rows for people: one for each verb token, with its sentence."""

from collections.abc import Iterator

from lexdb.frames import FRAMES, NO_FRAME, VOICES
from lexdb.readers import reading as r

COLUMNS = ("sentence", "start", "end", "verb", "frame", "marker", "voice")

Row = tuple[str, int, int, str, str | None, str | None, str]

_BREAKS = bytes.maketrans(b"\r\n\f\t", b"    ")


def annotate(reading: r.Reading, text: bytes) -> Iterator[Row]:
    """The rows of COLUMNS for what a reader found in `text`, in the order of the text.

    `sentence[start:end]` is the verb as written. A missing marker or frame is None.
    """
    text = (reading.text or text).translate(_BREAKS)
    for use in reading.uses[reading.uses[:, r.START].argsort(kind="stable")].tolist():
        first = use[r.SENTENCE_START]
        start, end, sentence = (
            text[first : use[column]].decode(errors="replace") for column in (r.START, r.END, r.SENTENCE_END)
        )
        frame = None if use[r.FRAME] == NO_FRAME else FRAMES[use[r.FRAME]]
        verb, marker = reading.words[use[r.VERB]], reading.words[use[r.MARKER]] or None
        yield sentence, len(start), len(end), verb, frame, marker, VOICES[use[r.VOICE]]
