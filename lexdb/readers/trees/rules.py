"""The one set of rules from dependency trees to frames, for treebanks and for the parser's output alike."""

from collections.abc import Sequence

from lexdb import frames as f
from lexdb.kernels import kernel
from lexdb.readers.reading import Reading
from lexdb.readers.trees.clauses import is_main_verb, is_passive
from lexdb.readers.trees.complements import find_frame
from lexdb.readers.trees.parsed import VB, VBG, Parsed
from lexdb.readers.trees.quality import cue_bits
from lexdb.readers.trees.sentence import Ints, Sentence, link_words, load_words
from lexdb.readers.trees.slots import count_sites
from lexdb.readers.trees.uses import Bytes, Kinds, read_with, sentence_clarity, write_use

#: Changes whenever the same trees would give other counts.
VERSION = "2"


def read_frames(parsed: Parsed, starts: Sequence[int] = (0,)) -> Reading:
    """A row for each main verb, and the attachment counts. The offsets point into `parsed.text`."""
    return read_with(_read, parsed, starts)


@kernel
def _read(
    text: Bytes, tokens: Ints, bounds: Ints, kinds: Kinds, s: Sentence, uses: Ints, sites: Ints
) -> tuple[int, int]:
    used = sited = 0
    for sentence in range(len(bounds) - 1):
        length = load_words(s, tokens, kinds, bounds, sentence)
        link_words(s, length)
        clarity = sentence_clarity(s, length, text)
        for v in range(1, length + 1):
            verb = s[v]
            if VB <= verb.tag <= VBG:
                verb.passive = is_passive(s, v)
                if is_main_verb(s, v):
                    frame = find_frame(s, v)
                    if not f.PP <= frame <= f.NP_PRT:
                        verb.marker = verb.oblique = 0
                    verb.cue = cue_bits(s, v, frame)
                    write_use(s, v, frame, length, clarity, uses[used])
                    used += 1
        sited = count_sites(s, length, sites, sited)
    return used, sited
