"""How far a use can be trusted as evidence, and how good an example it is."""

from lexdb import frames as f
from lexdb.kernels import leaf
from lexdb.readers.cues import DOUBTFUL, LOOSE, MOVED, PARTICIPLE, PLAIN, PRONOUN
from lexdb.readers.reading import MAX_CLARITY
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.clauses import marked_by
from lexdb.readers.trees.sentence import (
    ADJECTIVES,
    AUXILIARIES,
    DETERMINERS,
    NOMINALS,
    PREPOSITIONS,
    PUNCTUATION,
    SUBJECTS,
    VERBS,
    WH_WORDS,
    Sentence,
    bits,
    has_tag,
)

#: A parser's margin below this is doubtful.
DOUBT = 64
#: The lengths, in tokens, of a sentence that is worth quoting, and how many more cost a point of clarity.
SHORTEST, LONGEST, TOKENS_PER_POINT = 5, 14, 6

_PHRASE_STARTS = NOMINALS | DETERMINERS | ADJECTIVES | VERBS | WH_WORDS | PREPOSITIONS | bits(p.OPEN_QUOTE)
_CLUTTER = bits(p.FW, p.SYM, p.LRB, p.RRB, p.CD, p.COLON, p.UH)
_NOT_FINITE = bits(p.VBG, p.VBN)


@leaf
def _is_plain(s: Sentence, v: int, frame: int) -> bool:
    """Whether the complements follow at once, in the form that is hardest to mistake."""
    verb = s[v]
    after = v + 1
    if frame in (f.PRT, f.NP_PRT):
        return bool(s[verb.marker].relation == p.PARTICLE)
    if verb.object > v:
        if s[verb.object].left != after:
            return False
        after = s[verb.object].right + 1
    if frame == f.INTRANS:
        return bool(verb.relations & SUBJECTS and s[after].tag in (p.STOP, p.COMMA, p.COLON))
    if frame == f.NP:
        return bool(verb.subject if verb.passive else has_tag(s, v + 1, DETERMINERS | 1 << p.PRP))
    if frame == f.NP_NP:
        return bool(s[verb.second].left == after and has_tag(s, after, DETERMINERS))
    if frame in (f.PP, f.NP_PP):
        return bool(verb.marker == after)
    if frame == f.QUOTE or s[verb.clause].left != after:
        return False
    if frame in (f.THAT, f.NP_THAT):
        return marked_by(s, verb.clause, w.THAT_WORD) > 0
    if frame in (f.WH, f.NP_WH):
        return not s[after].kind & w.SUBORDINATOR or bool(s[after].kind & w.WHETHER)
    return frame not in (f.PRED, f.NP_PRED) or has_tag(s, verb.clause, ADJECTIVES)


@leaf
def _is_loose(s: Sentence, v: int, frame: int) -> bool:
    """Whether a complement may be an adjunct, or what follows may be a complement that was missed."""
    verb = s[v]
    if frame in (f.PP, f.NP_PP):
        is_time = s[verb.oblique].kind & w.ADVERBIAL_NOUN or s[verb.oblique].tag == p.CD
        return bool(is_time or s[verb.marker].kind & w.FREE_PREPOSITION or s[verb.marker].kind & w.BY)
    if frame == f.INTRANS:
        shares = s[v + 1].tag == p.CC and has_tag(s, v + 2, VERBS)
        return bool(shares or has_tag(s, v + 1, _PHRASE_STARTS) or verb.relation in (p.RELCL, p.ACL))
    if frame in (f.NP, f.NP_NP):
        last = s[verb.second or verb.object]
        return bool(last.kind & w.ADVERBIAL_NOUN or last.relations & SUBJECTS or last.tag == p.WP)
    if frame == f.NP_INF:  # "to be" is seldom a purpose, and a pronoun takes no infinitive of its own
        return bool(verb.object > v and s[verb.object].right - v > 2)
    return bool(verb.clause > v and has_tag(s, s[verb.clause].left - 1, PUNCTUATION))


@leaf
def cue_bits(s: Sentence, v: int, frame: int) -> int:
    """The bits of lexdb.readers.cues for a verb whose complements have been found."""
    verb = s[v]
    cue: int = verb.cue
    margin = verb.margin
    for c in (verb.object, verb.second, verb.clause, verb.oblique):
        if c > 0 and s[c].head == v:
            margin = min(margin, s[c].margin)
            if c < v and not (verb.passive and 1 << s[c].relation & SUBJECTS) and frame != f.QUOTE:
                cue |= MOVED
    if margin < DOUBT:
        cue |= DOUBTFUL
    if verb.object > v and s[verb.object].tag == p.PRP:
        cue |= PRONOUN
    if not cue & MOVED and _is_plain(s, v, frame):
        cue |= PLAIN
    if _is_loose(s, v, frame):
        cue |= LOOSE
    if has_tag(s, v, _NOT_FINITE) and not verb.relations & AUXILIARIES:
        cue |= PARTICIPLE
    return cue


@leaf
def sentence_clarity(s: Sentence, length: int, capitalised: bool) -> int:
    """Full marks for a short, whole sentence without figures, brackets or an unmatched quotation mark."""
    clutter = quotes = 0
    for i in range(1, length + 1):
        clutter += has_tag(s, i, _CLUTTER)
        quotes += s[i].kind & w.QUOTE_MARK != 0 and s[i].tag != p.POS
    is_closed = s[length].tag == p.STOP or s[length - 1].tag == p.STOP
    excess = (max(length - LONGEST, 0) + TOKENS_PER_POINT - 1) // TOKENS_PER_POINT
    faults = min(excess, 7) + min(clutter, 3) + quotes % 2 + 2 * (length < SHORTEST)
    return MAX_CLARITY - faults - 2 * (not is_closed) - 2 * (not capitalised)


@leaf
def use_clarity(s: Sentence, v: int, cue: int, clarity: int) -> int:
    """The sentence's clarity, less for a verb that is unsure, passive, embedded or without its own subject."""
    verb = s[v]
    clarity -= 3 * (cue & DOUBTFUL != 0) + 2 * (cue & MOVED != 0) + 2 * (cue & LOOSE != 0)
    clarity -= (cue & PLAIN == 0) + (cue & PARTICIPLE != 0) + 2 * verb.passive
    clarity -= (verb.head != 0) + (verb.relations & SUBJECTS == 0)
    return max(clarity, 0)
