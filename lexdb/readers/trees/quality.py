"""How far a use can be trusted as evidence."""

from lexdb import frames as f
from lexdb.kernels import leaf
from lexdb.readers.cues import (
    DOUBTFUL,
    GOVERNED,
    LOOSE,
    MOVED,
    PARTICIPLE,
    PERSONAL,
    PLAIN,
    PRONOUN,
    RECIPIENT,
)
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.clauses import marked_by
from lexdb.readers.trees.gaps import clause_top
from lexdb.readers.trees.repairs import next_phrase, next_word
from lexdb.readers.trees.sentence import (
    ADJECTIVES,
    AUXILIARIES,
    DETERMINERS,
    MAX_STEPS,
    NAMES,
    NOMINALS,
    PARTICIPLES,
    PREPOSITIONS,
    PUNCTUATION,
    SUBJECTS,
    VERBS,
    WH_WORDS,
    Sentence,
    bits,
    child,
    has_tag,
    is_adjunct,
    is_human,
)
from lexdb.readers.trees.uses import has_recipient

#: A parser's margin below this is doubtful.
DOUBT = 48
#: The verb's own margin is mostly about its head, which matters less.
VERB_WEIGHT = 3

_PHRASE_STARTS = NOMINALS | DETERMINERS | ADJECTIVES | VERBS | WH_WORDS | PREPOSITIONS | bits(p.OPEN_QUOTE)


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
def _follows_wh(s: Sentence, v: int) -> bool:
    """Whether a relative or interrogative pronoun that is not the verb's subject comes shortly before it."""
    for at in range(v - 1, max(v - MAX_STEPS, 0), -1):
        if s[at].tag in (p.WP, p.WDT):
            return bool(at != s[v].subject)
    return False


@leaf
def _may_lack_object(s: Sentence, v: int) -> bool:
    """Whether a verb without complements stands where an object is often shared, moved or left out."""
    after, top = next_word(s, v), s[clause_top(s, v)]
    if s[after].tag == p.COMMA:
        after += 1 + (s[after + 1].tag == p.CC)
        if s[after].tag == s[v].tag or s[after].tag == p.IN:
            return True
    elif s[after].tag == p.CC:
        if has_tag(s, next_word(s, after), VERBS) and s[after + 1].tag != p.VBD:
            return True
    elif has_tag(s, after, _PHRASE_STARTS | 1 << p.COLON | 1 << p.LRB) and not s[after].kind & w.SUBORDINATOR:
        return True
    if s[v - 1].tag == p.TO and not has_tag(s, s[v].head, VERBS):
        return True
    is_elliptic = marked_by(s, v, w.AS | w.THAN) or top.relation in (p.RELCL, p.ACL, p.PARATAXIS)
    return bool(is_elliptic or _follows_wh(s, v))


@leaf
def _is_loose(s: Sentence, v: int, frame: int) -> bool:
    """Whether a complement may be an adjunct, or what follows may be a complement that was missed."""
    verb = s[v]
    if frame in (f.PP, f.NP_PP):
        return is_adjunct(s, verb.marker, max(verb.oblique, 0))
    if frame == f.INTRANS:
        return _may_lack_object(s, v)
    if frame in (f.NP, f.NP_NP):
        last = s[verb.second or verb.object]
        return bool(last.kind & w.ADVERBIAL_NOUN or last.relations & SUBJECTS or last.tag == p.WP)
    if frame in (f.NP_THAT, f.NP_WH) and not is_human(s, verb.object):
        return True
    if frame == f.NP_INF:  # "to be" is seldom a purpose, and a pronoun takes no infinitive of its own
        return bool(verb.object > v and s[verb.object].right - v > 2)
    return bool(verb.clause > v and has_tag(s, s[verb.clause].left - 1, PUNCTUATION))


@leaf
def _is_governed(s: Sentence, v: int) -> bool:
    """Whether the preposition's object, or the clause, has a form that adjuncts seldom have."""
    verb = s[v]
    if verb.oblique:
        return bool(verb.oblique < v or has_tag(s, verb.oblique, VERBS | 1 << p.PRP) or verb.marker < v)
    be = child(s, verb.clause, AUXILIARIES) or verb.clause
    return bool(s[child(s, verb.clause, SUBJECTS)].kind & w.NOMINATIVE or s[be].lemma_kind & w.BE)


@leaf
def cue_bits(s: Sentence, v: int, frame: int) -> int:
    """The bits of lexdb.readers.cues for a verb whose complements have been found."""
    verb = s[v]
    cue: int = verb.cue
    margin = min(verb.margin * VERB_WEIGHT, p.SURE)
    if frame == f.INTRANS and has_tag(s, v + 1, _PHRASE_STARTS):
        margin = min(margin, s[next_phrase(s, v, v + 1)].margin)
    for c in (verb.object, verb.second, verb.clause, verb.oblique):
        if c > 0 and (c > v or s[c].head == v):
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
    if has_tag(s, v, PARTICIPLES) and not verb.relations & AUXILIARIES:
        cue |= PARTICIPLE
    subject = child(s, v, SUBJECTS)
    if s[subject].kind & w.PERSONAL or has_tag(s, subject, NAMES):
        cue |= PERSONAL
    if _is_governed(s, v):
        cue |= GOVERNED
    if has_recipient(s, v, frame):
        cue |= RECIPIENT
    return cue
