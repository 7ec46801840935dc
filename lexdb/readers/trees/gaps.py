"""Objects that are not where they belong: in relative clauses and questions, or shared between verbs."""

from lexdb.kernels import leaf
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.clauses import marked_by, wh_word
from lexdb.readers.trees.sentence import (
    CLAUSES,
    MAX_STEPS,
    SUBJECTS,
    VERBS,
    Sentence,
    child,
    has_tag,
)


@leaf
def clause_top(s: Sentence, v: int) -> int:
    """The highest verb of the chain that a gap can be reached through: want to try to read."""
    top = v
    for _ in range(MAX_STEPS):
        is_conjunct = s[top].relation == p.CONJ and not s[top].relations & SUBJECTS
        is_open = 1 << s[top].relation & CLAUSES and s[top].head < top and not wh_word(s, top)
        if not (is_conjunct or is_open) or not has_tag(s, s[top].head, VERBS):
            break
        top = s[top].head
    return top


@leaf
def stray_pronoun(s: Sentence, v: int) -> int:
    """A "what", "which" or "whom" before the subject, to which the parser gave no role in the clause."""
    subject, c = 0, s[v].first_child
    while c and c < v:
        subject = c if 1 << s[c].relation & SUBJECTS else subject
        c = s[c].next_sibling
    at = subject - 1 if s[subject].tag == p.PRP else s[subject].left - 1
    if at < 1 or s[at].tag not in (p.WP, p.WDT) or s[at].margin == p.SURE or s[at - 1].tag in (p.IN, p.TO):
        return 0
    is_taken = s[at].relations & 1 << p.CASE or (s[at].relation == p.OBJ and s[at].head > v)
    return 0 if is_taken or (s[at].head == v and s[at].relation == p.OBJ) else int(at)


@leaf
def antecedent(s: Sentence, v: int) -> int:
    """The word whose gap may be in the clause of `v`, with no arc to show it: the book I want to read."""
    top = clause_top(s, v)
    head: int = s[top].head
    stray = stray_pronoun(s, top)
    if stray and (top == v or s[v].relation != p.CONJ):
        return stray
    if s[top].relation != p.RELCL:
        is_tough = s[head].kind & w.TOUGH and head < top and not s[head].relations & 1 << p.EXPL
        is_open = s[top].relation != p.NSUBJ and not s[top].relations & SUBJECTS and not s[v].passive
        return head if is_tough and is_open and marked_by(s, top, w.TO_WORD) else 0
    subject = child(s, top, SUBJECTS)
    if s[head].kind & w.ADVERBIAL_NOUN or s[head].tag == p.WRB or wh_word(s, top):
        return 0
    if top != v and s[top].object == head and s[v].relation != p.CONJ:
        return 0
    is_filled = s[s[top].left].kind & w.THAT_WORD and s[s[top].left].relation != p.MARK
    return head if not is_filled and (subject or marked_by(s, top, w.TO_WORD)) else 0


@leaf
def shared_object(s: Sentence, v: int) -> int:
    """The first conjunct's object, if it is beyond both verbs: buy and sell shares, what he made and sold."""
    first = s[v].head
    if s[v].relation != p.CONJ or s[v].relations & SUBJECTS or s[v].passive or s[first].passive:
        return 0
    shared = child(s, first, 1 << p.OBJ)
    return shared if shared > v or (shared < first and s[v].right == v) else 0
