"""The one set of rules from dependency trees to frames, for treebanks and for the parser's output alike."""

import numpy as np
from numpy.typing import NDArray

from lexdb import frames as f
from lexdb.kernels import kernel, leaf
from lexdb.readers import reading as r
from lexdb.readers.trees.clauses import is_main_verb, is_passive
from lexdb.readers.trees.complements import find_frame
from lexdb.readers.trees.parsed import TAG, VB, VBG, Parsed
from lexdb.readers.trees.quality import cue_bits, sentence_clarity, use_clarity
from lexdb.readers.trees.sentence import Ints, Sentence, blank_sentence, link_words, load_words
from lexdb.readers.trees.slots import SITES_PER_TOKEN, count_sites, filler
from lexdb.readers.trees.vocabulary import make_reading
from lexdb.readers.trees.words import QUOTE_MARK, word_kinds

#: Changes whenever the same trees would give other counts.
VERSION = "1"

_LOWER_A, _LOWER_Z = b"az"


def read_frames(parsed: Parsed) -> r.Reading:
    """A row for each main verb, and the attachment counts. The offsets point into `parsed.text`."""
    tags = parsed.tokens[:, TAG]
    uses = np.zeros((np.count_nonzero((tags >= VB) & (tags <= VBG)), r.USE_COLUMNS), np.int32)
    sites = np.empty((SITES_PER_TOKEN * len(tags) + 1, r.TIMES), np.int32)
    text, kinds = np.frombuffer(parsed.text, np.uint8), word_kinds(parsed.words)
    counts = _read(text, parsed.tokens, parsed.bounds, kinds, blank_sentence(parsed.bounds), uses, sites)
    return make_reading(parsed.words, uses[: counts[0]], sites[: counts[1]])


@leaf
def _describe(s: Sentence, v: int, length: int, clarity: int, use: Ints) -> None:
    """Write the row of one verb."""
    verb = s[v]
    frame = find_frame(s, v)
    if not f.PP <= frame <= f.NP_PRT:
        verb.marker = verb.oblique = 0
    cue = cue_bits(s, v, frame)
    use[r.VERB], use[r.FRAME], use[r.VOICE], use[r.COUNT] = verb.lemma, frame, verb.passive, 1
    use[r.CUE], use[r.CLARITY] = cue, use_clarity(s, v, cue, clarity)
    use[r.START], use[r.END] = verb.start, verb.end
    use[r.SENTENCE_START], use[r.SENTENCE_END] = s[1].start, s[length].end
    use[r.MARKER] = s[verb.marker].form
    direct, indirect = (verb.second, verb.object) if verb.second else (verb.object, 0)
    for column, word in enumerate((verb.subject, direct, indirect, verb.oblique)):
        use[r.SUBJECT + column] = filler(s, word)


@kernel
def _read(
    text: NDArray[np.uint8],
    tokens: Ints,
    bounds: Ints,
    kinds: NDArray[np.int64],
    s: Sentence,
    uses: Ints,
    sites: Ints,
) -> tuple[int, int]:
    """Fill `uses` and `sites`, and return their numbers of rows. `kinds` holds each word's closed classes."""
    used = sited = np.int64(0)
    for sentence in range(len(bounds) - 1):
        first = np.int64(bounds[sentence])
        length = bounds[sentence + 1] - first
        load_words(s, tokens, kinds, first, length)
        link_words(s, length)
        opening = min(s[2 if s[1].kind & QUOTE_MARK else 1].start, len(text) - 1)
        clarity = sentence_clarity(s, length, not _LOWER_A <= text[opening] <= _LOWER_Z)
        for v in range(1, length + 1):
            if VB <= s[v].tag <= VBG:
                s[v].passive = is_passive(s, v)
                if is_main_verb(s, v):
                    _describe(s, v, length, clarity, uses[used])
                    used += 1
        sited = count_sites(s, length, sites, sited)
    return used, sited
