"""Short ways to write a parsed sentence, and what a reader found in it."""

from lexdb.frames import FRAMES
from lexdb.readers import reading as r


def conllu(sentence):
    """CoNLL-U for words written as `form/TAG/head/relation`, without lemmas."""
    rows = [word.split("/") for word in sentence.split()]
    lines = [
        f"{number}\t{form}\t_\t_\t{tag}\t_\t{head}\t{relation}\t_\t_\n"
        for number, (form, tag, head, relation) in enumerate(rows, 1)
    ]
    return ("".join(lines) + "\n").encode()


def frames(reading):
    """Each use as `verb frame [marker] [passive]`, with semicolons between."""
    return "; ".join(
        " ".join(filter(None, [reading.words[verb], FRAMES[frame], reading.words[marker], "passive" * voice]))
        for verb, frame, marker, voice in reading.uses[:, [r.VERB, r.FRAME, r.MARKER, r.VOICE]].tolist()
    )


def slots(reading, row=0):
    """The heads of the subject, object, indirect object and oblique."""
    return tuple(reading.words[word] for word in reading.uses[row, r.SUBJECT : r.OBLIQUE + 1])


def check_sound(reading, text):
    """What must hold of any reading."""
    uses = reading.uses
    assert reading.words[0] == ""
    assert len(set(reading.words)) == len(reading.words)
    assert (uses >= 0).all()
    assert (uses[:, r.VERB] > 0).all()
    assert (uses[:, r.FRAME] < len(FRAMES)).all()
    assert (uses[:, r.CLARITY] <= r.MAX_CLARITY).all()
    assert (uses[:, [r.VERB, r.MARKER, *range(r.SUBJECT, r.OBLIQUE + 1)]] < len(reading.words)).all()
    for first, start, end, last in uses[:, [r.SENTENCE_START, r.START, r.END, r.SENTENCE_END]].tolist():
        assert first <= start < end <= last <= len(text)
    for frame, marker in uses[:, [r.FRAME, r.MARKER]].tolist():
        assert not marker or FRAMES[frame] in ("pp", "np_pp", "prt", "np_prt")
