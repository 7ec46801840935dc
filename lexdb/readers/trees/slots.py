"""The words that fill slots, and the counts that tell where prepositional phrases attach."""

from lexdb.kernels import leaf
from lexdb.readers import cues as c
from lexdb.readers.reading import HEAD, PREPOSITION, SITE
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w
from lexdb.readers.trees.sentence import (
    ADJECTIVES,
    ADVERBS,
    COMMON_NOUNS,
    DETERMINERS,
    MAX_STEPS,
    NAMES,
    NOMINALS,
    VERBS,
    WH_WORDS,
    Ints,
    Sentence,
    bits,
    has_tag,
)

#: The class words are numbered from the end of the vocabulary, where they are added.
_NAME, _NUMBER, _PERSON, _IT = range(-len(c.CLASS_WORDS), 0)
#: No token gives more rows of attachment counts than this.
SITES_PER_TOKEN = 2

_MODIFIED = NOMINALS | bits(p.POS, p.HYPH)
_INSIDE_PHRASE = _MODIFIED | DETERMINERS | ADJECTIVES
_CLAUSE_EDGES = WH_WORDS | bits(p.STOP, p.COLON, p.MD)


@leaf
def head_word(s: Sentence, i: int) -> int:
    """A noun's lemma, or the class word of a name, number or pronoun; or 0."""
    if has_tag(s, i, COMMON_NOUNS):
        return int(s[i].lemma)
    if has_tag(s, i, NAMES):
        return _NAME
    if s[i].tag in (p.CD, p.CURRENCY):
        return _NUMBER
    if s[i].kind & (w.NEUTER | w.THAT_WORD):
        return _IT
    return _PERSON if s[i].tag == p.PRP or s[i].kind & w.WHO else 0


@leaf
def filler(s: Sentence, i: int) -> int:
    """The word for a slot. A relative pronoun stands for its antecedent."""
    if i > 0 and (s[i].tag in (p.WDT, p.WP) or s[i].kind & w.THAT_WORD):
        clause = s[i].head
        for _ in range(MAX_STEPS):
            if s[clause].relation == p.RELCL:
                return head_word(s, s[clause].head)
            clause = s[clause].head if s[clause].relation in (p.XCOMP, p.CCOMP, p.CONJ) else 0
    return head_word(s, max(i, 0))


@leaf
def _ends_phrase(s: Sentence, i: int) -> bool:
    if s[i].tag == p.PRP:
        return True
    return has_tag(s, i, NOMINALS) and (s[i + 1].tag == p.PRP or not has_tag(s, i + 1, _MODIFIED))


@leaf
def _object_after(s: Sentence, i: int) -> int:
    """The head word of the noun phrase that follows `i`; or 0."""
    for at in range(i + 1, i + 1 + MAX_STEPS):
        if not has_tag(s, at, _INSIDE_PHRASE):
            break
        if _ends_phrase(s, at):
            return head_word(s, at)
    return 0


@leaf
def _note(sites: Ints, count: int, site: int, head: int, preposition: int) -> int:
    sites[count, SITE], sites[count, HEAD], sites[count, PREPOSITION] = site, head, preposition
    return count + (head != 0)


@leaf
def count_sites(s: Sentence, length: int, sites: Ints, count: int) -> int:
    """Add the sentence's rows to `sites`, from row `count` on, and return the new count.

    `verb` is the clause's last verb, `noun` the last noun phrase since, and `phrases` their number.
    """
    verb = noun = phrases = 0
    for i in range(1, length + 1):
        word = s[i]
        if has_tag(s, i, VERBS) and word.relation != p.AMOD:
            verb, noun, phrases = i, 0, 0
            if not word.lemma_kind & w.BE and word.relation != p.AUX:
                count = _note(sites, count, c.VERB_TOTAL, word.lemma, 0)
        elif _ends_phrase(s, i):
            if word.tag != p.PRP:
                noun, phrases = i, phrases + 1
                count = _note(sites, count, c.NOUN_TOTAL, head_word(s, i), 0)
        elif has_tag(s, i, _CLAUSE_EDGES) or word.kind & w.SUBORDINATOR:
            verb = noun = phrases = 0
        elif word.tag in (p.IN, p.TO) and word.relation != p.MARK:
            follows_verb = verb == i - 1 or s[i - 1].tag == p.PRP or has_tag(s, i - 1, ADVERBS)
            is_lexical = verb and not s[verb].lemma_kind & w.BE
            target = 0 if word.kind & w.OF else _object_after(s, i)
            if is_lexical and phrases == 0 and follows_verb:
                count = _note(sites, count, c.VERB_SITE, s[verb].lemma, word.form)
                count = _note(sites, count, c.VERB_OBJECT, target, word.form)
            elif noun and noun == i - 1 and not verb:
                count = _note(sites, count, c.NOUN_SITE, head_word(s, noun), word.form)
                count = _note(sites, count, c.NOUN_OBJECT, target, word.form)
            elif is_lexical and noun == i - 1 and phrases == 1:
                count = _note(sites, count, c.VERB_RIVAL, s[verb].lemma, word.form)
                count = _note(sites, count, c.NOUN_RIVAL, head_word(s, noun), word.form)
            phrases += 1
    return count
