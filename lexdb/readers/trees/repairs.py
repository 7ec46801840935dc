"""English word order overrules a parser. An arc that is SURE, as a treebank's all are, stands."""

from lexdb.kernels import leaf
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.sentence import (
    ADJECTIVES,
    ADVERBS,
    AUXILIARIES,
    CLAUSES,
    COMMON_NOUNS,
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
    child,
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
_BARE_ROLES = (p.ADVMOD, p.PARTICLE)
_OPENERS = DETERMINERS | bits(p.PRP, p.CD, p.CURRENCY, p.WP)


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
    start, is_recipient = s[c].left, s[first].relation == p.IOBJ
    if s[first].left != v + 1 or not s[first].right < start <= next_word(s, s[first].right):
        return False
    if s[start].tag in (p.CC, p.IN, p.TO) or s[c].kind & (w.REFLEXIVE | w.NOMINATIVE | w.FLOATING):
        return False
    is_firm = is_recipient and min(s[first].margin, s[c].margin) >= FIRM // 2
    if s[c].kind & w.ADVERBIAL_NOUN or s[first].tag == p.DT:
        return bool(is_firm)
    is_opened = has_tag(s, start, _OPENERS)
    if s[first].tag == p.PRP:
        is_address = start == c and is_human(s, c) and s[c].tag == p.NNS  # thank you guys
        return bool(not is_address and (is_opened or is_firm or not s[first].kind & w.HER))
    if is_recipient:
        return bool(is_opened or is_human(s, first) or is_firm)
    return is_opened or (has_tag(s, first, NAMES) and has_tag(s, c, COMMON_NOUNS))


@leaf
def _object_relation(s: Sentence, v: int, first: int, c: int) -> int:
    """The relation for an object, of which `first` is an earlier one after the verb."""
    start, relation = s[c].left, int(s[c].relation)
    if c < v:
        is_wh = s[start].tag in (p.WDT, p.WP, p.WP_POSSESSIVE) or s[start].kind & w.THAT_WORD
        is_wh = is_wh or (s[start].tag == p.WRB and start < c)
        return relation if is_wh or (s[c].margin >= FIRM // 2 and not s[v].passive) else p.DEP
    if s[c].kind & w.NOMINATIVE or _is_inverted(s, v):
        return p.DEP if s[v].relations & SUBJECTS else p.NSUBJ
    if first and s[c].tag == p.JJ and start == c == s[first].right + 1:
        return p.XCOMP
    if first:
        if not _may_be_second(s, v, first, c):
            return p.DEP
        is_title = has_tag(s, c, NAMES) and start == c and not has_tag(s, first, NAMES)
        is_role = is_human(s, c) and s[c].tag != p.PRP and s[first].margin < FIRM // 2
        return p.XCOMP if is_title or is_role else relation
    if s[v].passive:
        is_next = start <= next_word(s, v) and not s[c].kind & (w.ADVERBIAL_NOUN | w.REFLEXIVE)
        if is_next and has_tag(s, c, NAMES) and s[start].tag != p.DT:
            return p.XCOMP
        is_phrase = has_tag(s, start, _OPENERS) or s[c].margin >= FIRM // 2
        is_whole = s[v].relations & AUXILIARIES and (is_human(s, s[v].subject) or s[c].margin >= FIRM)
        return relation if is_next and is_phrase and is_whole else p.DEP
    return p.DEP if has_tag(s, start - 1, _PAUSES) and start - 1 == v + 1 and s[c].margin < FIRM else relation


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
                word.relation = _open_relation(s, v, edge, c)
            elif word.tag == p.IN and not word.kind & w.PARTICLE_WORD and word.relation in _BARE_ROLES:
                is_stranded = word.relation == p.PARTICLE or (c == v + 1 and verb.passive)  # was laughed at
                word.relation = p.OBL if is_stranded else word.relation
            elif word.relation == p.CCOMP:
                word.relation = _closed_relation(s, v, edge, c)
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
        is_unfit = s[top].kind & (w.ADVERBIAL_NOUN | w.NOMINATIVE) or 1 << s[top].relation & SUBJECTS
        verb.object = 0 if is_unfit else top


@leaf
def _is_inverted(s: Sentence, v: int) -> bool:
    """Whether a verb lacks a subject and follows "there", a place or a time: here comes the bus."""
    verb = s[v]
    if s[child(s, v, 1 << p.EXPL)].kind & w.THERE and not verb.relations & SUBJECTS:
        return True
    if verb.tag not in (p.VBZ, p.VBD) or verb.relations & SUBJECTS or verb.relation != p.ROOT:
        return False
    first = verb.first_child
    return bool(first < v and s[first].relation in (p.ADVMOD, p.OBL) and s[first].right == v - 1)


@leaf
def _open_relation(s: Sentence, v: int, edge: int, c: int) -> int:
    """The relation for an open complement, where the verb and its objects end at `edge`."""
    start = s[c].left
    if c > v and s[start].tag == p.IN and start < c and not s[start].kind & (w.TO_WORD | w.FOR | w.WHETHER):
        return p.ADVCL if s[start].relation == p.MARK else p.OBL
    if has_tag(s, c, NOUNS) and _is_inverted(s, v):
        return p.NSUBJ
    if s[v].passive and s[c].tag == p.VB and not s[c].relations & 1 << p.MARK:
        return p.ADVCL
    if s[c].margin >= FIRM or (c < v and has_tag(s, start, WH_WORDS)):
        return p.XCOMP
    if c < v or has_tag(s, start - 1, _PAUSES) or s[c].relations & 1 << p.CASE:
        return p.ADVCL if has_tag(s, c, VERBS) else p.OBL if s[c].relations & 1 << p.CASE else p.DEP
    if s[s[c].next_sibling].relation == p.OBJ and s[c].right + 1 == s[s[c].next_sibling].left:
        return p.XCOMP if has_tag(s, s[c].right + 1, DETERMINERS) else p.DEP  # make clear the point
    return p.XCOMP if start <= next_word(s, edge) or s[c].relations & 1 << p.MARK else p.ADVCL


@leaf
def _closed_relation(s: Sentence, v: int, edge: int, c: int) -> int:
    """The same for a clause with a subject. Without "that" or a wh-word it must follow at once."""
    first = s[s[c].left]
    if c < v or s[c].margin >= FIRM:
        return p.CCOMP
    if first.kind & (w.THAT_WORD | w.WHETHER) or has_tag(s, s[c].left, WH_WORDS):
        is_relative = first.tag == p.WDT or (first.kind & w.WHO and s[c].left > edge + 1)
        return p.ADVCL if is_relative and s[c].left > v + 1 and s[edge].tag != p.PRP else p.CCOMP
    if first.relation == p.MARK and first.head == c and not first.kind & (w.TO_WORD | w.FOR):
        return p.ADVCL
    is_next = s[c].left <= next_word(s, edge + has_tag(s, edge + 1, _PAUSES))
    return p.CCOMP if is_next or s[s[c].left - 1].kind & (w.QUOTE_MARK | w.THAT_WORD) else p.PARATAXIS


@leaf
def is_question(s: Sentence, v: int, c: int) -> bool:
    """Whether what is labelled an object opens a question: explain why they left."""
    if not has_tag(s, s[c].left, WH_WORDS) or s[s[c].left].kind & w.WHEN:
        return False
    is_split = s[c].margin < p.SURE and s[v].clause > c and s[s[v].clause].relation == p.CCOMP
    return bool(s[c].tag == p.WRB or is_split)
