"""A finite-state scan of tagged text, after Manning (1993): find a verb, its voice, and what follows it."""

from lexdb import frames as f
from lexdb.kernels import kernel, leaf
from lexdb.readers import cues
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.sentence import (
    ADJECTIVES,
    ADVERBS,
    DETERMINERS,
    FINITE,
    MAX_STEPS,
    NAMES,
    NOMINALS,
    NOUNS,
    PARTICIPLES,
    UNSPOKEN,
    VERBS,
    WH_WORDS,
    Ints,
    Sentence,
    bits,
    has_tag,
    is_adjunct,
    is_human,
    load_words,
)
from lexdb.readers.trees.slots import count_sites
from lexdb.readers.trees.speech import follows_speech, opens_speech
from lexdb.readers.trees.uses import Bytes, Kinds, has_recipient, sentence_clarity, write_use

#: What the scan gives for a verb whose object has probably moved out of sight.
_UNCLEAR = -1
_LONGEST_PHRASE = 12
_BEFORE_MODIFIER = DETERMINERS | ADJECTIVES | bits(p.POS, p.CD, p.HYPH)
_JOINS = bits(p.POS, p.HYPH)
_GAP_SIGNS = WH_WORDS & ~bits(p.WRB)


@leaf
def _past_adverbs(s: Sentence, at: int, step: int) -> int:
    """The first word from `at`, going by `step`, that is no adverb. Particles are not passed."""
    while has_tag(s, at, ADVERBS) and (step < 0 or not s[at].kind & w.PARTICLE_WORD):
        at += step
    return at


@leaf
def _noun_phrase(s: Sentence, first: int) -> int:
    """The last word of the simple noun phrase that starts at `first`; or 0."""
    if s[first].tag in (p.PRP, p.EX):
        return first
    head = first if s[first].tag in (p.DT, p.PRP_POSSESSIVE) else 0
    is_open = True  # no noun has come since the start, or since a possessive or hyphen
    for at in range(first, first + _LONGEST_PHRASE):
        if has_tag(s, at, NOMINALS) and s[at].tag != p.PRP:
            if not is_open and s[at].kind & w.TIME and s[at - 1].tag != p.NN:
                break
            head, is_open = at, s[at].tag in (p.CD, p.CURRENCY)
        elif has_tag(s, at, _JOINS) and at > first:
            is_open = True
        elif has_tag(s, at, DETERMINERS):
            if at > first and s[at - 1].tag != p.PDT and not s[at - 1].kind & w.SET_PHRASE:
                break
        elif (
            not is_open
            or not has_tag(s, at, ADJECTIVES | ADVERBS | (PARTICIPLES if at > first else 0))
            or (at == first and has_tag(s, at, ADVERBS))
        ):
            break
    return head


@leaf
def _starts_clause(s: Sentence, at: int) -> bool:
    """Whether a subject and a finite verb start here."""
    if s[at].kind & w.NOMINATIVE:
        return True
    head = _noun_phrase(s, at)
    if not head or s[head].kind & (w.ACCUSATIVE | w.REFLEXIVE):
        return False
    return has_tag(s, _past_adverbs(s, head + 1, 1), FINITE)


@leaf
def _is_lexical(s: Sentence, v: int) -> bool:
    """Mark an auxiliary or a participle before a noun, and say whether the verb is neither, nor "be"."""
    verb = s[v]
    if verb.lemma_kind & (w.HAVE | w.DO | w.BE):
        after = _past_adverbs(s, v + 1 + (s[v + 1].kind & w.NOMINATIVE != 0), 1)
        if (
            s[after].tag == p.PRP
            and has_tag(s, after + 1, VERBS)
            and not has_tag(s, v - 1, NOMINALS | 1 << p.TO)
        ):
            after += 1
        is_bare = has_tag(s, v, FINITE) and not _noun_phrase(s, after) and s[after].tag != p.TO
        if verb.lemma_kind & w.BE or has_tag(s, after, VERBS) or is_bare:
            verb.relation = p.AUX
    elif has_tag(s, v, PARTICIPLES):
        before = s[v - 1].tag == p.IN and verb.tag == p.VBN and has_tag(s, v + 1, NOUNS | ADJECTIVES)
        if before or has_tag(s, _past_adverbs(s, v - 1, -1), _BEFORE_MODIFIER):
            verb.relation = p.AMOD
    return bool(verb.relation != p.AUX and verb.relation != p.AMOD)


@leaf
def _read_left(s: Sentence, v: int) -> int:
    """Read the auxiliaries for voice, and the word before them for a subject. Return that word."""
    verb = s[v]
    at = _past_adverbs(s, v - 1, -1)
    if verb.tag in (p.VBN, p.VBD) and not verb.kind & w.NEVER_PASSIVE:
        auxiliary = at - 1 if s[at].tag == p.PRP and verb.tag == p.VBN else at
        is_reduced = verb.tag == p.VBN and not s[auxiliary].lemma_kind & w.HAVE
        verb.passive = s[auxiliary].lemma_kind & w.BE != 0 or (is_reduced and not _noun_phrase(s, v + 1))
    if has_tag(s, v, PARTICIPLES) and s[at].relation != p.AUX:
        verb.cue |= cues.PARTICIPLE
    for _ in range(MAX_STEPS):
        if s[at].relation == p.AUX or s[at].tag == p.MD:
            at = _past_adverbs(s, at - 1, -1)
    if has_tag(s, at, NOMINALS):
        verb.subject = at
        if s[at].kind & w.PERSONAL or has_tag(s, at, NAMES):
            verb.cue |= cues.PERSONAL
    return at


@leaf
def _may_have_gap(s: Sentence, v: int, before: int) -> bool:
    """Whether the verb is in a question or relative clause about its object: the book I read, what to do."""
    if s[before].tag == p.TO:
        return has_tag(s, before - 1, NOUNS | ADJECTIVES | _GAP_SIGNS)
    at = s[v].subject
    if not at:
        return False
    while at > before - MAX_STEPS and s[before].tag != p.PRP and has_tag(s, at - 1, _BEFORE_MODIFIER | NOUNS):
        at -= 1
    at -= 1 + (s[at - 1].relation == p.AUX or s[at - 1].tag == p.MD)
    return has_tag(s, at, NOUNS | _GAP_SIGNS | 1 << p.DT) or bool(
        s[at].kind & w.THAT_WORD and has_tag(s, at - 1, NOUNS)
    )


@leaf
def _complement(s: Sentence, v: int, at: int) -> int:
    """The frame that the words from `at` would give a verb without an object; INTRANS if none."""
    verb, word = s[v], s[at]
    after = _past_adverbs(s, at + 1, 1) if word.tag >= 0 else at
    if word.kind & w.TO_WORD and s[after].tag == p.VB:
        return f.INF
    if word.kind & w.THAT_WORD and (word.tag == p.IN or _starts_clause(s, at + 1)):
        return f.THAT
    if word.kind & w.WHETHER or has_tag(s, at, WH_WORDS):
        is_adverbial = word.kind & w.WHEN or (word.kind & w.SUBORDINATOR and not word.kind & w.WHETHER)
        return f.INTRANS if is_adverbial or word.tag == p.WDT else f.WH
    if word.tag in (p.IN, p.TO) and not word.kind & w.SUBORDINATOR and not _starts_clause(s, at + 1):
        oblique = _noun_phrase(s, at + 1)
        if verb.passive and word.kind & w.BY:
            return f.INTRANS
        verb.marker, verb.oblique = at, oblique
        if not oblique or s[oblique].tag == p.PRP:
            verb.cue |= cues.GOVERNED
        if is_adjunct(s, at, oblique):
            verb.cue |= cues.LOOSE
        return f.PP
    if word.tag == p.VBG:
        return f.ING
    return f.PRED if word.tag == p.JJ and not _noun_phrase(s, at) else f.INTRANS


@leaf
def _after_object(s: Sentence, v: int, at: int) -> int:
    """The frame of a verb whose object ends before `at`. After a noun, much may belong to the noun."""
    verb = s[v]
    is_closed = verb.passive or s[verb.object].tag == p.PRP
    if s[at].tag == p.RP or (s[at].kind & w.PARTICLE_WORD and s[at].tag == p.RB):
        verb.marker = at
        return f.NP_PRT
    if verb.cue & cues.PRONOUN and _starts_clause(s, at):
        return f.NP_THAT
    second = _noun_phrase(s, at)
    if second and not s[at].kind & w.THAT_WORD:
        is_object = is_closed or (has_tag(s, at, DETERMINERS) and is_human(s, verb.object))
        if not is_object or s[second].kind & (w.ADVERBIAL_NOUN | w.REFLEXIVE) or _starts_clause(s, at):
            return f.NP
        if has_tag(s, at, NAMES):
            return f.NP_PRED
        if s[second].tag == p.DT or (verb.passive and verb.cue & cues.PARTICIPLE):
            return f.NP
        verb.second = second
        return f.NP_NP
    if s[at].tag == p.VB and not verb.passive:
        return f.NP_BARE if is_closed else f.NP
    at = _past_adverbs(s, at, 1)
    if s[at].kind & w.OF and not is_closed:
        return f.NP
    frame = _complement(s, v, at)
    if frame == f.PP:
        verb.cue |= 0 if is_closed else cues.DOUBTFUL
        return f.NP_PP
    is_sure = is_closed or (frame in (f.INF, f.THAT) and is_human(s, verb.object))
    return frame + 1 if frame != f.INTRANS and is_sure else f.NP  # each frame's twin with an object is next


@leaf
def _frame(s: Sentence, v: int) -> int:
    """Fill in the verb's complements, and return its frame or _UNCLEAR."""
    verb = s[v]
    before = _read_left(s, v)
    if not verb.passive and (follows_speech(s, v) or opens_speech(s, v)):
        return f.QUOTE
    at = _past_adverbs(s, v + 1, 1)
    if verb.passive:
        is_impersonal = s[verb.subject].kind & w.NEUTER and s[at].kind & w.THAT_WORD
        verb.object, verb.subject = 0 if is_impersonal else verb.subject or UNSPOKEN, 0
        return f.THAT if is_impersonal else _after_object(s, v, at)
    if s[at].tag == p.RP or (s[at].kind & w.PARTICLE_WORD and s[at].tag == p.RB):
        verb.marker, verb.object = at, _noun_phrase(s, at + 1)
        return f.NP_PRT if verb.object and not s[verb.object].kind & w.ADVERBIAL_NOUN else f.PRT
    if _starts_clause(s, at):
        return f.THAT if at == v + 1 and not _may_have_gap(s, v, before) else _UNCLEAR
    head = _noun_phrase(s, at)
    if head and not s[head].kind & w.TIME:
        verb.object = head
        verb.cue |= cues.PRONOUN if s[head].tag == p.PRP else 0
        return _after_object(s, v, head + 1)
    frame = _complement(s, v, at)
    if frame in (f.INTRANS, f.PP):
        is_shared = s[at].tag == p.CC and has_tag(s, at + 1, VERBS)
        if is_shared or s[at].tag == p.OPEN_QUOTE or _may_have_gap(s, v, before):
            return _UNCLEAR
    return frame


@kernel
def scan(
    text: Bytes, tokens: Ints, bounds: Ints, kinds: Kinds, s: Sentence, uses: Ints, sites: Ints
) -> tuple[int, int]:
    """A `Kernel` for tokens that have tags and lemmas, but no heads."""
    used = sited = 0
    for sentence in range(len(bounds) - 1):
        length = load_words(s, tokens, kinds, bounds, sentence)
        clarity = sentence_clarity(s, length, text)
        for v in range(1, length + 1):
            verb = s[v]
            verb.relation = p.MARK if verb.tag == p.TO and s[v + 1].tag == p.VB else p.DEP
            if has_tag(s, v, VERBS) and _is_lexical(s, v):
                frame = _frame(s, v)
                if frame == _UNCLEAR:
                    frame = f.NP_PP if verb.oblique else f.PP if verb.marker else f.NP
                    verb.cue |= cues.MOVED
                elif not verb.cue & (cues.DOUBTFUL | cues.LOOSE) and not has_tag(s, v + 1, ADVERBS):
                    verb.cue |= cues.PLAIN
                verb.cue |= cues.RECIPIENT * has_recipient(s, v, frame)
                write_use(s, v, frame, length, clarity, uses[used])
                used += 1
        sited = count_sites(s, length, sites, sited)
    return used, sited
