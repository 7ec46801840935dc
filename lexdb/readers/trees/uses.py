"""What the readers that see sentences as records share: the arrays for a kernel, and the row for a verb."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexdb import frames as f
from lexdb.kernels import leaf
from lexdb.readers import reading as r
from lexdb.readers.cues import DOUBTFUL, LOOSE, MOVED, PARTICIPLE, PLAIN, SITE_KINDS
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.sentence import Ints, Sentence, bits, blank_sentence, has_tag, is_human
from lexdb.readers.trees.slots import SITES_PER_TOKEN, filler
from lexdb.readers.trees.vocabulary import make_reading

Bytes = NDArray[np.uint8]
Kinds = NDArray[np.int64]
#: Takes text, tokens, bounds, each word's classes and room for a sentence. Fills the two arrays after those,
#: with uses and attachment sites, and returns their numbers of rows.
Kernel = Callable[[Bytes, Ints, Ints, Kinds, Sentence, Ints, Ints], tuple[int, int]]

#: The lengths, in tokens, of a sentence that is worth quoting, and how many more cost a point of clarity.
SHORTEST, LONGEST, TOKENS_PER_POINT = 5, 14, 6

_CLUTTER = bits(p.FW, p.SYM, p.LRB, p.RRB, p.CD, p.COLON, p.UH)
_LOWER_A, _LOWER_Z = b"az"


def read_with(kernel: Kernel, parsed: p.Parsed, starts: Sequence[int] = (0,)) -> r.Reading:
    """`starts` is for texts that are read together: see `lexdb.readers.together`."""
    tags = parsed.tokens[:, p.TAG]
    uses = np.zeros((np.count_nonzero((tags >= p.VB) & (tags <= p.VBG)), r.USE_COLUMNS), np.int32)
    sites = np.empty((SITES_PER_TOKEN * len(tags) + 1, r.TIMES), np.int32)
    text, kinds = np.frombuffer(parsed.text, np.uint8), w.word_kinds(parsed.words)
    bounds, room, used, sited = parsed.bounds, blank_sentence(parsed.bounds), 0, 0
    firsts = np.searchsorted(parsed.tokens[bounds[:-1], p.START], starts).tolist()
    for piece, (first, end) in enumerate(pairwise([*firsts, len(bounds) - 1])):
        new_uses, new_sites = kernel(
            text, parsed.tokens, bounds[first : end + 1], kinds, room, uses[used:], sites[sited:]
        )
        sites[sited : sited + new_sites, r.SITE] += piece * SITE_KINDS
        used, sited = used + new_uses, sited + new_sites
    return make_reading(parsed.words, uses[:used], sites[:sited])


@leaf
def sentence_clarity(s: Sentence, length: int, text: Bytes) -> int:
    """Full marks for a short, whole sentence without figures, brackets or an unmatched quotation mark."""
    clutter = quotes = 0
    for i in range(1, length + 1):
        clutter += has_tag(s, i, _CLUTTER)
        quotes += s[i].kind & w.QUOTE_MARK != 0 and s[i].tag != p.POS
    opening = s[2 if s[1].kind & w.QUOTE_MARK else 1].start
    is_lower = opening < len(text) and _LOWER_A <= text[opening] <= _LOWER_Z
    is_closed = s[length].tag == p.STOP or s[length - 1].tag == p.STOP
    excess = (max(length - LONGEST, 0) + TOKENS_PER_POINT - 1) // TOKENS_PER_POINT
    faults = min(excess, 7) + min(clutter, 3) + quotes % 2 + 2 * (length < SHORTEST)
    return int(r.MAX_CLARITY - faults - 2 * (not is_closed) - 2 * is_lower)


@leaf
def write_use(s: Sentence, v: int, frame: int, length: int, clarity: int, use: Ints) -> None:
    """Write the row of a verb whose complements and cue are found, in a sentence of the given clarity."""
    verb, cue = s[v], s[v].cue
    clarity -= 3 * (cue & DOUBTFUL != 0) + 2 * (cue & MOVED != 0) + 2 * (cue & LOOSE != 0)
    clarity -= (cue & PLAIN == 0) + (cue & PARTICIPLE != 0) + 2 * verb.passive
    clarity -= (verb.head != 0) + (verb.subject <= 0)
    use[r.VERB], use[r.FRAME], use[r.VOICE], use[r.COUNT] = verb.lemma, frame, verb.passive, 1
    use[r.MARKER], use[r.CUE], use[r.CLARITY] = s[verb.marker].form, cue, max(clarity, 0)
    use[r.START], use[r.END] = verb.start, verb.end
    use[r.SENTENCE_START], use[r.SENTENCE_END] = s[1].start, s[length].end
    direct, indirect = (verb.second, verb.object) if verb.second else (verb.object, 0)
    for column, word in enumerate((verb.subject, direct, indirect, verb.oblique)):
        use[r.SUBJECT + column] = filler(s, word)


@leaf
def has_recipient(s: Sentence, v: int, frame: int) -> bool:
    """Whether a person is the first of two objects, or comes after the object with "to" or "for"."""
    is_dative = frame == f.NP_PP and s[s[v].marker].kind & (w.TO_WORD | w.FOR)
    return is_human(s, s[v].object if frame == f.NP_NP else s[v].oblique if is_dative else 0)
