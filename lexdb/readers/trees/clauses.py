"""What kind of clause a word heads: its voice, its form as a complement, and whether it reports speech."""

from lexdb import frames as f
from lexdb.kernels import leaf
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.repairs import is_false_verb
from lexdb.readers.trees.sentence import (
    ADVERBS,
    AUXILIARIES,
    CLAUSES,
    FINITE,
    MAX_STEPS,
    OBJECTS,
    SUBJECTS,
    VERBS,
    WH_WORDS,
    Sentence,
    bits,
    child,
    has_tag,
)

#: The form of an infinitive without "to". The other forms are the frames THAT, WH, INF, ING and PRED.
BARE = f.NP_BARE

_NOT_MAIN = AUXILIARIES | bits(p.AMOD, p.COMPOUND, p.CASE, p.MARK, p.FIXED, p.DET)
_PASSIVE_SIGNS = bits(p.AUX_PASS, p.NSUBJ_PASS, p.OBL_AGENT)
_OWN_CLAUSE = bits(p.ADVCL, p.ACL, p.RELCL, p.PARATAXIS, p.CONJ)
_PAST = bits(p.VBN, p.VBD)


@leaf
def is_main_verb(s: Sentence, v: int) -> bool:
    """Auxiliaries, "be" and participles before a noun are not. Nor is what ellipsis leaves: so I did."""
    word = s[v]
    if not has_tag(s, v, VERBS) or 1 << word.relation & _NOT_MAIN or word.lemma_kind & w.BE:
        return False
    if word.relation == p.CONJ and s[word.head].relation == p.AMOD and v < s[word.head].head:
        return False
    if is_false_verb(s, v):
        return False
    if word.lemma_kind & (w.HAVE | w.DO) and not word.relations & (OBJECTS | CLAUSES):
        in_relative = word.relation == p.RELCL and not word.relations & 1 << p.ADVMOD
        return bool(in_relative or (word.lemma_kind & w.DO and not has_tag(s, v, FINITE)))
    return True


@leaf
def is_passive(s: Sentence, v: int) -> bool:
    """A past participle is passive unless "have" governs it. A conjunct shares the first one's auxiliary."""
    word = s[v]
    if not has_tag(s, v, _PAST) or word.kind & w.NEVER_PASSIVE:
        return False
    is_sure = word.margin == p.SURE
    if is_sure and word.relations & _PASSIVE_SIGNS:
        return True
    last, c = 0, word.first_child
    while c and (c < v or is_sure):
        if 1 << s[c].relation & AUXILIARIES and s[c].tag != p.TO:
            last = c
        c = s[c].next_sibling
    before = v - 1
    while has_tag(s, before, ADVERBS):
        before -= 1
    if not is_sure and s[before].lemma_kind & (w.BE | w.HAVE) and (word.tag == p.VBN or not last):
        last = before if word.tag == p.VBN or not word.relations & SUBJECTS else 0
    has_object = s[child(s, v, OBJECTS)].left == v + 1
    if last and not (has_object and s[last].kind & w.IS_OR_HAS):
        return bool(s[last].lemma_kind & (w.BE | w.GET) and (word.tag == p.VBN or last == before))
    if word.relations & 1 << p.OBL_AGENT:
        return True
    if has_object and word.relation != p.ACL:
        return False
    if word.relations & SUBJECTS:  # a past tense with the wrong tag, unless as in "with the work done"
        is_absolute = word.relation == p.ADVCL or word.relations & 1 << p.NSUBJ_PASS
        return bool(word.tag == p.VBN and is_absolute and not word.relations & OBJECTS)
    if word.relation == p.CONJ and has_tag(s, word.head, VERBS):
        is_participle = word.tag == p.VBN or (word.head >= v - 3 and not word.relations & CLAUSES)
        return bool(s[word.head].passive and is_participle and not word.relations & OBJECTS)
    return bool(word.tag == p.VBN or word.relation == p.ACL)


@leaf
def wh_word(s: Sentence, c: int) -> int:
    """The wh-word that opens the clause of `c`, perhaps after a preposition; or 0."""
    first: int = s[c].left
    if first < s[c].head < c:  # the wh-word opens a higher clause: what he wants to do
        return 0
    if s[first].relation == p.COORDINATOR:
        first += 1
    if s[first].relation == p.CASE or (has_tag(s, first, ADVERBS) and first < c):
        first += 1
    if not has_tag(s, first, WH_WORDS) and not s[first].kind & w.WHETHER:
        return 0
    above = first
    for _ in range(MAX_STEPS):
        if above == c:
            return first
        if 1 << s[above].relation & _OWN_CLAUSE:
            break
        above = s[above].head
    return 0


@leaf
def marked_by(s: Sentence, c: int, kind: int) -> int:
    """The complementiser or infinitive marker of `c` that is in a class of words; or 0."""
    mark: int = s[c].first_child
    while mark and not (s[mark].kind & kind and s[mark].relation in (p.MARK, p.AUX)):
        mark = s[mark].next_sibling
    return mark


@leaf
def clause_form(s: Sentence, c: int) -> int:
    """THAT, WH, INF, BARE, ING or PRED, for the complement that `c` heads."""
    first = s[s[c].left]
    if marked_by(s, c, w.THAT_WORD) or (first.kind & w.THAT_WORD and first.tag == p.IN):
        return f.THAT
    opener = wh_word(s, c)
    if opener and not s[opener].kind & w.THAT_WORD:
        return f.WH
    if marked_by(s, c, w.TO_WORD) or s[c].kind & w.TO_WORD:
        return f.INF
    tag, subject = s[child(s, c, AUXILIARIES) or c].tag, child(s, c, SUBJECTS)
    if s[c].relation == p.CCOMP and (s[subject].kind & w.NOMINATIVE or tag in (p.VBP, p.VBZ, p.VBD, p.MD)):
        return f.THAT
    if tag == p.VBG:
        return f.ING
    if tag in (p.VB, p.VBP, p.MD):
        if s[c].relation == p.CCOMP and not s[subject].kind & w.ACCUSATIVE:
            return f.THAT  # a subjunctive
        return f.INF if s[c].relations & 1 << p.MARK else BARE
    return f.THAT if s[c].relation == p.CCOMP and s[c].relations & (1 << p.MARK | 1 << p.EXPL) else f.PRED


@leaf
def is_speech(s: Sentence, v: int, c: int) -> bool:
    """Whether `c`, a clausal complement of `v`, is direct speech."""
    if c < v:
        return bool((s[s[c].right + 1].kind | s[s[c].right + 2].kind | s[s[c].left - 1].kind) & w.QUOTE_MARK)
    if s[s[c].left].relation == p.MARK and s[s[c].left].head == c:
        return bool(s[s[c].left - 1].kind & w.QUOTE_MARK and not s[s[c].left].kind & w.THAT_WORD)
    before = s[c].left - 1
    return bool(s[before].kind & w.QUOTE_MARK or s[before].tag in (p.COMMA, p.COLON) or s[c].tag == p.UH)


@leaf
def is_parenthetical(s: Sentence, v: int) -> bool:
    """Whether a bare subject and verb comment on the clause around them: it is, I think, true."""
    word = s[v]
    if word.relation != p.PARATAXIS or not word.relations & SUBJECTS or word.right - word.left > 2:
        return False
    is_inside = word.right < s[word.head].right
    is_tag = word.tag == p.VBP and word.right == v and s[word.left - 1].tag == p.COMMA
    return bool(s[word.head].left < word.left and (is_inside or is_tag))
