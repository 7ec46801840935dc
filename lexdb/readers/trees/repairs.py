"""English word order overrules a parser. An arc that is SURE, as all of a treebank's are, is never touched."""

from lexdb.kernels import leaf
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.sentence import (
    ADJECTIVES,
    ADVERBS,
    AUXILIARIES,
    CLAUSES,
    DETERMINERS,
    MAX_STEPS,
    NAMES,
    NOMINALS,
    NOUNS,
    OBJECTS,
    SUBJECTS,
    VERBS,
    WH_WORDS,
    Sentence,
    bits,
    has_tag,
    is_human,
)

#: An arc with this margin may break the usual order.
FIRM = 120

_TRANSPARENT = ADVERBS | bits(p.RP, p.OPEN_QUOTE)
_PAUSES = bits(p.COMMA, p.COLON, p.LRB)
_NOUN_PHRASE = NOMINALS | DETERMINERS | ADJECTIVES
_OF_NOUNS = bits(p.DET, p.AMOD, p.COMPOUND)
_NOUN_ROLES = SUBJECTS | OBJECTS | bits(p.NMOD, p.OBL, p.APPOS, p.OBL_UNMARKED)
_BEFORE_NOUN = bits(p.PRP_POSSESSIVE, p.POS, p.JJ)


@leaf
def next_word(s: Sentence, after: int) -> int:
    """The word after this one, past adverbs, particles and an opening quotation mark."""
    at = after + 1
    while has_tag(s, at, _TRANSPARENT) and at < after + MAX_STEPS:
        at += 1
    return at


@leaf
def is_false_verb(s: Sentence, v: int) -> bool:
    """Whether a word with a verb's tag stands where a noun or an adjective does."""
    word = s[v]
    if word.margin == p.SURE or word.relations & (1 << p.AUX | 1 << p.AUX_PASS):
        return False
    if s[v - 1].kind & w.ARTICLE or s[v - 1].tag == p.PRP_POSSESSIVE:
        return bool(
            word.tag != p.VBG or s[v - 1].kind & w.ARTICLE or not word.relations & (OBJECTS | CLAUSES)
        )
    if word.relations & (OBJECTS | CLAUSES):
        return False
    if word.tag != p.VBG and 1 << word.relation & _NOUN_ROLES and s[v - 1].tag != p.TO:
        return not word.relations & SUBJECTS
    return bool(word.relations & _OF_NOUNS and not word.relations & SUBJECTS)


@leaf
def _may_be_second(s: Sentence, v: int, first: int, c: int) -> bool:
    """Two objects follow the verb without a break, and the second visibly starts a phrase."""
    start = s[c].left
    if s[first].left != v + 1 or not s[first].right < start <= next_word(s, s[first].right):
        return False
    if s[c].kind & (w.ADVERBIAL_NOUN | w.REFLEXIVE | w.NOMINATIVE | w.FLOATING) or s[first].tag == p.DT:
        return bool(s[first].relation == p.IOBJ and min(s[first].margin, s[c].margin) >= FIRM // 2)
    if s[first].tag == p.PRP:
        return True
    if s[first].relation == p.IOBJ:
        return has_tag(s, start, DETERMINERS) or is_human(s, first) or s[first].margin >= FIRM // 2
    return has_tag(s, start, DETERMINERS) and is_human(s, first)


@leaf
def _object_relation(s: Sentence, v: int, first: int, c: int) -> int:
    """The relation for an object, of which `first` is an earlier one after the verb."""
    start, relation = s[c].left, int(s[c].relation)
    if c < v:
        is_wh = has_tag(s, start, WH_WORDS) or s[start].kind & w.THAT_WORD
        return relation if is_wh or (s[c].margin >= FIRM // 2 and not s[v].passive) else p.DEP
    if s[c].kind & w.NOMINATIVE:
        return p.DEP if s[v].relations & SUBJECTS else p.NSUBJ
    if first:
        if not _may_be_second(s, v, first, c):
            return p.DEP
        is_title = (has_tag(s, c, NAMES) and start == c) or (is_human(s, c) and s[first].relation == p.OBJ)
        return p.XCOMP if is_title else relation
    if s[v].passive:
        is_next = start <= next_word(s, v) and not s[c].kind & (w.ADVERBIAL_NOUN | w.REFLEXIVE)
        if is_next and has_tag(s, c, NAMES):
            return p.XCOMP
        is_phrase = has_tag(s, start, DETERMINERS) or s[c].margin >= FIRM // 2
        return relation if is_next and is_phrase and s[v].relations & AUXILIARIES else p.DEP
    return p.DEP if has_tag(s, start - 1, _PAUSES) and start - 1 == v + 1 and s[c].margin < FIRM else relation


@leaf
def _clause_relation(s: Sentence, v: int, edge: int, c: int) -> int:
    """The relation for an open complement, where the verb and its objects end at `edge`."""
    is_infinitive = s[c].relations & 1 << p.MARK
    if s[c].margin >= FIRM or (c < v and has_tag(s, s[c].left, WH_WORDS)):
        return p.XCOMP
    if c < v or has_tag(s, s[c].left - 1, _PAUSES) or s[c].relations & 1 << p.CASE:
        return p.ADVCL if has_tag(s, c, VERBS) else p.OBL if s[c].relations & 1 << p.CASE else p.DEP
    return p.XCOMP if s[c].left <= next_word(s, edge) or is_infinitive else p.ADVCL


@leaf
def repair_dependents(s: Sentence, v: int) -> None:
    """Relabel the verb's complements that stand where none can."""
    verb, c = s[v], s[v].first_child
    first = relations = 0
    edge = v
    while c:
        word = s[c]
        if word.margin < p.SURE:
            if 1 << word.relation & OBJECTS:
                word.relation = _object_relation(s, v, first, c)
            elif word.relation == p.XCOMP:
                word.relation = _clause_relation(s, v, edge, c)
        if c > v and 1 << word.relation & (OBJECTS | 1 << p.EXPL):
            first, edge = first or c, word.right
        relations |= 1 << word.relation
        c = word.next_sibling
    verb.relations = relations


@leaf
def next_phrase(s: Sentence, v: int, at: int) -> int:
    """The head of the largest phrase that starts at `at`, after the verb."""
    top = at
    for _ in range(MAX_STEPS):
        if s[top].head > v and s[s[top].head].left >= at:
            top = s[top].head
    return top


@leaf
def adopt_complement(s: Sentence, v: int) -> None:
    """Give a verb without complements the noun phrase or that-clause after it, if that sits loosely."""
    verb, at = s[v], v + 1
    top = next_phrase(s, v, at)
    if s[top].margin >= FIRM // 2 or verb.passive:
        return
    if s[at].kind & w.THAT_WORD and s[at].tag == p.IN:
        verb.clause = s[at].head if s[at].head > at else top
    elif has_tag(s, at, _NOUN_PHRASE) and has_tag(s, top, NOUNS | 1 << p.PRP):
        if not s[top].kind & (w.ADVERBIAL_NOUN | w.NOMINATIVE) and not 1 << s[top].relation & SUBJECTS:
            verb.object = top
