"""Find a verb's complements, those that have moved or are shared included, and name its frame."""

from lexdb import frames as f
from lexdb.kernels import leaf
from lexdb.readers.cues import LOOSE, MOVED
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.clauses import (
    BARE,
    clause_form,
    is_parenthetical,
    is_speech,
    marked_by,
)
from lexdb.readers.trees.gaps import antecedent, shared_object
from lexdb.readers.trees.repairs import FIRM, adopt_complement, is_question, repair_dependents
from lexdb.readers.trees.sentence import (
    ADJECTIVES,
    AUXILIARIES,
    CLAUSES,
    MAX_STEPS,
    OBJECTS,
    PREPOSITIONS,
    SUBJECTS,
    UNSPOKEN,
    WH_WORDS,
    Sentence,
    bits,
    child,
    has_tag,
)
from lexdb.readers.trees.speech import follows_speech, opens_speech

_PHRASES = bits(p.OBL, p.NMOD, p.IOBJ, p.ADVCL)


@leaf
def _preposition(s: Sentence, v: int, c: int) -> int:
    """The preposition by which the dependent `c` could be a complement of `v`; or 0."""
    if not 1 << s[c].relation & _PHRASES:
        return 0
    if s[c].relation == p.ADVCL:  # insist on going, regard it as true, talk about what to do
        mark = child(s, c, 1 << p.MARK | 1 << p.CASE)
        mark = mark or (s[c].left if s[s[c].left].kind & w.AS and s[c].left < c else 0)
        if c < v or not (s[mark].tag == p.IN or s[mark].kind & w.AS) or s[mark].kind & w.SUBORDINATOR:
            return 0
        tag = s[child(s, c, AUXILIARIES) or c].tag
        is_phrase = tag == p.VBG or (has_tag(s, c, ADJECTIVES) and tag == s[c].tag)
        return mark if is_phrase or has_tag(s, mark + 1, WH_WORDS) else 0
    case = child(s, c, 1 << p.CASE) or (s[c].left if s[s[c].left].tag == p.IN and s[c].left < c else 0)
    if not case:
        return c if c > v and has_tag(s, c, PREPOSITIONS) else 0
    if s[case].tag == p.POS:
        return 0
    if case > v or has_tag(s, case + 1, WH_WORDS):
        return case
    return case if 0 < child(s, v, SUBJECTS | AUXILIARIES) < case else 0  # as in German


@leaf
def _find_phrase(s: Sentence, v: int) -> None:
    """Take the first prepositional phrase that no comma sets off. One of time gives way to a later one."""
    verb, c = s[v], s[v].first_child
    while c:
        marker = _preposition(s, v, c)
        is_agent = verb.passive and s[marker].kind & w.BY
        if marker and not is_agent and (marker < v or s[marker - 1].tag not in (p.COMMA, p.COLON, p.LRB)):
            is_free = s[marker].kind & w.FREE_PREPOSITION or s[c].kind & w.ADVERBIAL_NOUN
            if not (is_free and verb.marker):
                verb.marker, verb.oblique = marker, c if c != marker else child(s, c, 1 << p.OBJ)
            if not is_free:
                return
        c = s[c].next_sibling


@leaf
def _is_pair(s: Sentence, v: int, first: int, c: int) -> bool:
    """A fronted object goes with another only if that is a recipient: what he gave me."""
    return bool(first > v or (c > v and (s[c].relation == p.IOBJ or s[c].kind & w.ACCUSATIVE)))


@leaf
def _is_comparison(s: Sentence, c: int) -> bool:
    """Whether a clause is like that of "it looks as if he left", for which there is no frame."""
    first = s[s[c].left]
    return bool(s[c].relation == p.CCOMP and first.relation == p.MARK and first.kind & (w.AS | w.LIKE))


@leaf
def _find_objects(s: Sentence, v: int) -> None:
    """`object` is the first object and `second` the other."""
    verb, c = s[v], s[v].first_child
    while c:
        relation = s[c].relation
        if relation == p.OBJ or (relation == p.IOBJ and not _preposition(s, v, c)):
            if not verb.object or (s[verb.object].margin < p.SURE and not _is_pair(s, v, verb.object, c)):
                verb.object = c
            elif verb.object < v < c or (relation == p.IOBJ and s[verb.object].relation == p.OBJ):
                verb.object, verb.second = c, verb.object
            else:
                verb.second = c
        elif relation == p.EXPL and c > v and s[c].kind & w.NEUTER and verb.relations & 1 << p.XCOMP:
            verb.object = c  # find it hard to say
        elif 1 << relation & CLAUSES and verb.clause < v and not _is_comparison(s, c):
            verb.clause = c
        c = s[c].next_sibling


@leaf
def _particle(s: Sentence, v: int) -> int:
    """A particle, or an adverb like one that follows the verb or its object: take it away."""
    particle = child(s, v, 1 << p.PARTICLE)
    if particle:
        return particle
    after: int = s[s[v].object].right + 1 if s[v].object > v and s[v + 1].relation != p.ADVMOD else v + 1
    is_like = s[after].kind & w.PARTICLE_WORD and s[after].relation == p.ADVMOD and s[after].head == v
    opens_phrase = after > v + 1 and s[after - 1].tag != p.PRP and s[after + 1].tag in (p.IN, p.TO)
    return after if is_like and not opens_phrase else 0


@leaf
def _fill_gap(s: Sentence, v: int) -> None:
    """Give the verb the object that it shares or that has moved, unless a stranded preposition takes it."""
    verb = s[v]
    if verb.marker and not verb.oblique:
        verb.oblique = antecedent(s, v)
        return
    has_room = not verb.object or (not verb.second and s[verb.object].relation == p.IOBJ)
    if has_room and not verb.passive and (not verb.clause or clause_form(s, verb.clause) == f.PRED):
        gap = shared_object(s, v) or antecedent(s, v)
        if gap and gap != verb.object:
            verb.second, verb.object = gap if verb.object else 0, verb.object or gap
            verb.cue |= MOVED


@leaf
def _is_clause(s: Sentence, v: int, subject: int) -> bool:
    return bool(
        s[subject].relations & (SUBJECTS | 1 << p.MARK) and (subject > v or s[subject].margin >= FIRM)
    )


@leaf
def _is_impersonal(s: Sentence, v: int) -> bool:
    """Whether the subject is "it"."""
    c = s[v].first_child
    while c and not (s[c].kind & w.NEUTER and 1 << s[c].relation & (SUBJECTS | 1 << p.EXPL)):
        c = s[c].next_sibling
    return bool(c)


@leaf
def _undo_passive(s: Sentence, v: int) -> None:
    """The subject becomes the first object, or the object of a stranded preposition. The agent is subject."""
    verb = s[v]
    patient, verb.subject = verb.subject or UNSPOKEN, 0
    c = verb.first_child
    while c:
        if s[c].relation == p.OBL_AGENT or (s[c].relation == p.OBL and s[s[c].left].kind & w.BY):
            verb.subject = c if s[c].left < c else child(s, c, 1 << p.OBJ)
        c = s[c].next_sibling
    if verb.marker and not verb.oblique and not verb.object:
        verb.oblique = patient
    elif patient > 0 and not verb.clause and _is_clause(s, v, patient):
        verb.clause = patient  # it is said that he left
    elif not (_is_impersonal(s, v) and s[verb.clause].relation == p.CCOMP):
        verb.object, verb.second = (
            patient,
            verb.object if verb.object > v or s[verb.object].margin >= FIRM else 0,
        )


@leaf
def _subject(s: Sentence, v: int) -> int:
    """The surface subject: the verb's own, its controller, a conjunct's, or the noun that it modifies."""
    for _ in range(MAX_STEPS):
        own, head = child(s, v, SUBJECTS), s[v].head
        if own:
            return own
        if s[v].relation == p.ACL:
            return 0 if marked_by(s, v, w.TO_WORD) or s[v].relations & 1 << p.MARK else int(head)
        if s[v].relation == p.XCOMP and s[head].relations & OBJECTS:
            return child(s, head, OBJECTS)
        if s[v].relation not in (p.XCOMP, p.CONJ):
            break
        v = head
    return 0


@leaf
def _clause_frame(s: Sentence, v: int) -> int:
    """The frame of a verb with a clause or a predicate. A small clause's subject is the verb's object."""
    verb, c = s[v], s[v].clause
    form = clause_form(s, c)
    if s[c].relation == p.CCOMP and is_speech(s, v, c):
        return f.QUOTE
    if s[c].relation == p.CCOMP and c < v:
        form = f.THAT
    if form not in (f.THAT, f.WH) and not verb.object:
        verb.object = child(s, c, SUBJECTS)
        if verb.object and marked_by(s, c, w.FOR):  # wait for him to go
            verb.marker, verb.oblique, verb.object = marked_by(s, c, w.FOR), verb.object, 0
            return f.PP
        if form == f.PRED and s[c].relation == p.CCOMP and not verb.object:
            form, verb.cue = f.THAT, verb.cue | LOOSE
    if form == BARE and not verb.object:  # help do it
        verb.cue |= LOOSE
        return f.INF
    return form + 1 if verb.object and form != BARE else form  # each frame's twin with an object comes next


@leaf
def find_frame(s: Sentence, v: int) -> int:
    """Fill in the verb's complements, and return its frame. `passive` is already set."""
    verb = s[v]
    verb.subject = _subject(s, v)
    repair_dependents(s, v)
    verb.subject = verb.subject or child(s, v, SUBJECTS)
    _find_objects(s, v)
    _find_phrase(s, v)
    if not verb.passive and verb.clause < v and follows_speech(s, v):
        if s[v - 1].tag > p.HYPH and verb.object > v:  # the subject, taken for an object: said Kim
            verb.subject, verb.object = verb.object, 0
        return f.QUOTE
    if verb.object > v and not verb.second and is_question(s, v, verb.object):
        verb.clause, verb.object = verb.object, 0
        return f.WH
    if verb.second > v and is_question(s, v, verb.second):
        verb.clause, verb.second = verb.second, 0
        return f.NP_WH
    if not verb.object and not verb.clause:
        adopt_complement(s, v)
    _fill_gap(s, v)
    particle = _particle(s, v)
    if verb.passive:
        _undo_passive(s, v)
    if particle:
        verb.marker, verb.oblique = particle, 0
        return f.NP_PRT if verb.object else f.PRT
    if verb.clause:
        return _clause_frame(s, v)
    if verb.object == v + 1 and s[v + 1].tag == p.PRP and opens_speech(s, v + 1):
        return f.QUOTE
    if verb.object:
        return f.NP_NP if verb.second else f.NP_PP if verb.marker else f.NP
    if opens_speech(s, v):
        return f.QUOTE
    if is_parenthetical(s, v):
        verb.cue |= MOVED
        return f.THAT
    return f.PP if verb.marker else f.INTRANS
