"""Brent's (1993) six cues, read from closed-class words and capitals alone.

Any word may turn out to be a verb, so all are counted by form, and `stems.verbs_of` settles which are.

Where the paper is silent or we depart from it: a run of capitalised words is one name, wherever a name may
stand; a capital makes no name after a verb that is in capitals or a headline; closed-class words are neither
names nor verbs; contracted auxiliaries are tensed; and no cue crosses the end of a sentence.
"""

import numpy as np
from numpy.typing import NDArray

from lexdb.corpus.characters import Bytes
from lexdb.corpus.sentences import MAX_SENTENCE, Indexes
from lexdb.corpus.shapes import CAPITAL, HAS_LETTER, HAS_LOWER, NOT_ALPHABETIC
from lexdb.corpus.tokens import VERSION, Tokens, tokenize
from lexdb.corpus.words import Hashes, class_table, look_up
from lexdb.frames import INF, NO_FRAME, NP, NP_INF, NP_NP, NP_THAT, THAT
from lexdb.kernels import kernel, leaf
from lexdb.readers.reading import (
    CLARITY,
    COUNT,
    CUE,
    END,
    FRAME,
    MARKER,
    MAX_CLARITY,
    SENTENCE_END,
    SENTENCE_START,
    START,
    USE_COLUMNS,
    VERB,
    Reading,
)

#: The CUE of a token that shows that its form occurs, but is not counted as a verb.
WITNESS = 1

_SUBJ, _OBJ, _SUBJ_OBJ, _DET, _TNS, _CC, _PUNC, _PREP, _TO, _THAT, _OTHER, _CAP, _WORD = (
    1 << bit for bit in range(13)
)
_CLASSES = {
    _SUBJ: "i he she we they",
    _OBJ: "me him us them",
    _SUBJ_OBJ: "you it yours hers ours theirs",
    _DET: "a an the her his its my our their your this that whose",
    _TNS: """has have had am is are was were do does did can could may might must will would
        's 're 've 'd 'll ca wo""",
    _CC: "when before after as while if",
    _PUNC: ". ? ! , ; : ... .... ?! !? !! ?? !!!",
    _PREP: """about above across against along among around at behind below beneath beside between beyond by
        despite during for from in into of on onto over through throughout toward towards under upon with
        within without""",
    _TO: "to",
    _THAT: "that",
    _OTHER: "and but or nor not ca wo sha ai",
}
_PRONOUN = _OBJ | _SUBJ_OBJ
_NEVER_VERB = _SUBJ | _PRONOUN | _DET | _CC | _PREP | _TO | _OTHER

#: What a token can be labelled: a place in _FRAMES and _CUES. The first two take the word after "to".
_INF, _NP_INF, _NP, _THAT_CLAUSE, _NP_THAT, _NP_NP, _NO_CUE, _WITNESS, _NO_WORD = range(9)
_FRAMES = np.array([INF, NP_INF, NP, THAT, NP_THAT, NP_NP, NO_FRAME, NO_FRAME], np.int32)
_CUES = np.array([0, 0, 0, 0, 0, 0, 0, WITNESS], np.int32)
_CUE_START = _SUBJ | _PRONOUN | _THAT | _TO | _CAP
_MARGIN = 4  # how far a cue may look past a sentence's end

Classes = NDArray[np.uint16]


@leaf
def _object_end(row: Classes, at: int, cap: int) -> int:
    """The place after a pronoun or a whole run of capitalised words at `at`; failing that, `at` itself."""
    end: int = at + (row[at] & _PRONOUN != 0)
    while row[at] & row[end] & cap:
        end += 1
    return end


@leaf
def _is_phrase(row: Classes, at: int, cap: int) -> bool:
    end = _object_end(row, at, cap)
    return bool((end > at) & (row[end] & (_PUNC | _CC) != 0))


@leaf
def _is_clause(row: Classes, at: int, cap: int) -> bool:
    if row[at] & _THAT:
        return bool(row[at + 1] & (_DET | _SUBJ | _SUBJ_OBJ | cap))
    return bool(row[at] & _SUBJ or (row[at] & _SUBJ_OBJ and row[at + 1] & _TNS))


@leaf
def _is_infinitive(row: Classes, at: int) -> bool:
    return bool(row[at] & _TO and row[at + 1] & _WORD)


@leaf
def _match(row: Classes, at: int, cap: int) -> tuple[int, int]:
    """The first cue that matches from `at` on, and where its "to" is. `cap` is _CAP, or 0 in a headline."""
    if _is_phrase(row, at, cap):
        return _NP, at
    if _is_clause(row, at, cap):
        return _THAT_CLAUSE, at
    if _is_infinitive(row, at):
        return _INF, at
    after = _object_end(row, at, cap)
    if after > at:
        if _is_clause(row, after, cap):
            return _NP_THAT, after
        if _is_infinitive(row, after):
            return _NP_INF, after
        if _is_phrase(row, after, cap):
            return _NP_NP, after
    return _NO_CUE, at


@kernel
def _label(
    types: Indexes,
    shapes: Bytes,
    sentences: Indexes,
    hashes: Hashes,
    table: Hashes,
    classes: Classes,
    row: Classes,
    labels: Bytes,
    markers: Indexes,
    counts: Indexes,
) -> None:
    """Give each token its label, and the type after "to" if it takes one; count each type's labels.

    `classes` is filled by type. `row` is room for one sentence's classes, with a blank before and some after.
    """
    for kind in range(len(hashes)):
        classes[kind] = look_up(table, hashes[kind])
    for sentence in range(len(sentences) - 1):
        first, length = sentences[sentence], sentences[sentence + 1] - sentences[sentence]
        for i in range(length):
            token = np.uint64(first + i)
            known, shape = classes[np.uint32(types[token])], shapes[token]
            is_open = known & _NEVER_VERB == 0
            is_word = is_open & (shape & NOT_ALPHABETIC == 0)
            row[i + 1] = known | _WORD * is_word | _CAP * (is_open & (shape >= CAPITAL))
        for i in range(_MARGIN):
            row[length + 1 + i] = 0
        for i in range(length):
            token = np.uint64(first + i)
            label = _WITNESS if row[i] & (_DET | _PREP) else _NO_CUE
            label = label if row[i + 1] & _WORD else _NO_WORD
            if (label == _NO_CUE) & (row[i + 2] & _CUE_START != 0):
                follows_word = i > 0 and shapes[first + i - 1] & HAS_LETTER != 0
                headline = shapes[token] & CAPITAL and (follows_word or not shapes[token] & HAS_LOWER)
                label, to = _match(row, i + 2, 0 if headline else _CAP)
                if label <= _NP_INF:
                    markers[token] = types[first + to]
            labels[token] = label
            counts[np.uint32(types[token]), np.uint8(label)] += 1


class BrentReader:
    version = f"brent-1.{VERSION}"

    def __init__(self) -> None:
        self._table = class_table(_CLASSES)

    def read(self, text: bytes) -> Reading:
        """A row for each word form, label and word after "to", with its COUNT."""
        tokens = tokenize(text)
        labels, markers, counts = self._labelled(tokens)
        words, numbers = _vocabulary(tokens, counts)
        marked = (labels <= _NP_INF).nonzero()[0]
        keys = (tokens.types[marked].astype(np.int64) << 1 | labels[marked]) << 32 | markers[marked]
        keys, times = np.unique(keys, return_counts=True)
        counts[:, (_INF, _NP_INF, _NO_WORD)] = 0
        cells = counts.ravel().astype(bool).nonzero()[0]
        forms, found = np.divmod(cells, counts.shape[1])
        uses = _uses(numbers[np.concatenate([forms, keys >> 33])], np.concatenate([found, keys >> 32 & 1]))
        uses[:, COUNT] = np.concatenate([counts.ravel()[cells], times])
        uses[len(cells) :, MARKER] = numbers[keys & 0xFFFFFFFF]
        return Reading(words, uses)

    def locate(self, text: bytes) -> Reading:
        """What `read` counts, with a row for each token that says where it is."""
        tokens = tokenize(text)
        labels, markers, counts = self._labelled(tokens)
        words, numbers = _vocabulary(tokens, counts)
        found = np.flatnonzero(labels != _NO_WORD)
        uses = _uses(numbers[tokens.types[found]], labels[found])
        marked = labels[found] <= _NP_INF
        uses[marked, MARKER] = numbers[markers[found[marked]]]
        sentences = np.repeat(np.arange(len(tokens.sentences) - 1), np.diff(tokens.sentences))[found]
        uses[:, COUNT], uses[:, CLARITY] = 1, MAX_CLARITY
        uses[:, START], uses[:, END] = tokens.starts[found], tokens.ends[found]
        uses[:, SENTENCE_START] = tokens.starts[tokens.sentences[sentences]]
        uses[:, SENTENCE_END] = tokens.ends[tokens.sentences[sentences + 1] - 1]
        return Reading(words, uses)

    def _labelled(self, tokens: Tokens) -> tuple[Bytes, Indexes, Indexes]:
        labels, markers = np.empty_like(tokens.shapes), np.empty_like(tokens.types)
        classes, row = (
            np.empty(len(tokens.hashes), np.uint16),
            np.zeros(1 + MAX_SENTENCE + _MARGIN, np.uint16),
        )
        counts = np.zeros((len(classes), _NO_WORD + 1), np.int32)
        text = tokens.types, tokens.shapes, tokens.sentences, tokens.hashes
        _label(*text, self._table, classes, row, labels, markers, counts)
        return labels, markers, counts


def _vocabulary(tokens: Tokens, counts: Indexes) -> tuple[list[str], Indexes]:
    """The forms that could be verbs, after the empty word; and each type's place among them."""
    kept = counts[:, :_NO_WORD].any(axis=1)
    forms = tokens.vocabulary[kept.repeat(tokens.offsets[1:] - tokens.offsets[:-1])]
    return (b"\n" + forms.tobytes()).decode().split("\n")[:-1], kept.cumsum(dtype=np.int32)


def _uses(forms: Indexes, labels: NDArray[np.integer]) -> Indexes:
    uses = np.zeros((len(forms), USE_COLUMNS), np.int32)
    uses[:, VERB], uses[:, FRAME], uses[:, CUE] = forms, _FRAMES[labels], _CUES[labels]
    return uses
