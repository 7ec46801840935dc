"""One sentence as the rules see it: a record for each word, linked to its dependents.

Words are numbered from 1. Record 0 and the records after the last word are blank, so 0 means "no word",
and a rule may look a little past either end.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexdb.kernels import leaf
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import words as w

Sentence = NDArray[Any]
Ints = NDArray[np.int32]

_READ = "form lemma tag head relation start end margin kind lemma_kind"
_LINKS = (
    "first_child next_sibling relations left right"  # `relations` has a bit for each dependent's relation
)
_FOUND = "passive subject object second clause marker oblique cue"  # what the rules find for a verb
WORD = np.dtype([(name, np.int64) for name in f"{_READ} {_LINKS} {_FOUND}".split()])

#: Blank records after the last word.
PADDING = 3
#: No rule follows a chain of heads further than this, so a tree with a cycle does no harm.
MAX_STEPS = 8
#: Stands for an object that is understood, but is no word of the sentence.
UNSPOKEN = -1
BLANK = -1  # the tag and relation of a blank record


def blank_sentence(bounds: Ints) -> Sentence:
    """Room for the longest sentence."""
    sentence = np.zeros(int(np.diff(bounds).max(initial=0)) + 2 * PADDING + 1, WORD)
    sentence["tag"] = sentence["relation"] = BLANK
    return sentence


@leaf
def load_words(s: Sentence, tokens: Ints, kinds: NDArray[np.int64], bounds: Ints, sentence: int) -> int:
    """Fill the records from a sentence's rows of `tokens`, and return its length."""
    first, length = np.int64(bounds[sentence]), int(bounds[sentence + 1] - bounds[sentence])
    for i in range(1, length + PADDING + 1):
        word = s[i]
        word.first_child = word.next_sibling = word.relations = word.passive = word.subject = word.object = 0
        word.second = word.clause = word.marker = word.oblique = word.cue = 0
        word.left = word.right = i
        if i > length:
            word.tag = word.relation = BLANK
            word.kind = word.lemma_kind = word.head = word.start = 0
            continue
        row = first + i - 1
        word.form, word.lemma = tokens[row, p.FORM], tokens[row, p.LEMMA]
        word.tag, word.relation = tokens[row, p.TAG], tokens[row, p.RELATION]
        word.start, word.end, word.margin = tokens[row, p.START], tokens[row, p.END], tokens[row, p.MARGIN]
        word.kind, word.lemma_kind = kinds[word.form], kinds[word.lemma]
        head = tokens[row, p.HEAD] - first + 1
        word.head = head if 0 < head <= length else 0
    return length


@leaf
def link_words(s: Sentence, length: int) -> None:
    """List each word's dependents in order, and find the edges of its phrase, punctuation aside."""
    for i in range(length, 0, -1):
        head = s[i].head
        if head:
            s[i].next_sibling, s[head].first_child = s[head].first_child, i
            s[head].relations |= 1 << s[i].relation
        while head and s[head].right < i and s[i].relation != p.PUNCT:
            s[head].right, head = i, s[head].head
    for i in range(1, length + 1):
        head = s[i].head
        while head and s[head].left > i and s[i].relation != p.PUNCT:
            s[head].left, head = i, s[head].head


@leaf
def child(s: Sentence, head: int, relations: int) -> int:
    """The first dependent with one of the `relations`, a set of bits; or 0."""
    if not s[head].relations & relations:
        return 0
    found: int = s[head].first_child
    while not 1 << s[found].relation & relations:
        found = s[found].next_sibling
    return found


@leaf
def has_tag(s: Sentence, i: int, tags: int) -> bool:
    """Whether a word has one of the `tags`, a set of bits."""
    return bool(s[i].tag >= 0 and tags >> s[i].tag & 1)


@leaf
def is_human(s: Sentence, i: int) -> bool:
    """Whether a word is a name, a personal pronoun other than "it", or a common noun for a person."""
    return i > 0 and bool(s[i].lemma_kind & w.HUMAN or s[i].kind & w.HUMAN or has_tag(s, i, NAMES))


@leaf
def is_adjunct(s: Sentence, marker: int, noun: int) -> bool:
    """Whether a prepositional phrase is of a kind that no verb governs: on Tuesday, in 1990, of course."""
    if s[marker].kind & (w.FREE_PREPOSITION | w.BY) or s[noun].kind & w.ADVERBIAL_NOUN or s[noun].tag == p.CD:
        return True
    return bool(noun == marker + 1 and s[noun].kind & w.SET_PHRASE)


def bits(*numbers: int) -> int:
    """A set of tags or relations."""
    return sum(1 << number for number in set(numbers))


VERBS = bits(p.VB, p.VBP, p.VBZ, p.VBD, p.VBN, p.VBG)
PARTICIPLES = bits(p.VBN, p.VBG)
FINITE = bits(p.VBP, p.VBZ, p.VBD, p.MD)
COMMON_NOUNS, NAMES = bits(p.NN, p.NNS), bits(p.NNP, p.NNPS)
NOUNS = COMMON_NOUNS | NAMES
NOMINALS = NOUNS | bits(p.PRP, p.CD, p.CURRENCY)
ADJECTIVES, ADVERBS = bits(p.JJ, p.JJR, p.JJS), bits(p.RB, p.RBR, p.RBS)
DETERMINERS = bits(p.DT, p.PDT, p.PRP_POSSESSIVE)
WH_WORDS = bits(p.WDT, p.WP, p.WP_POSSESSIVE, p.WRB)
PREPOSITIONS = bits(p.IN, p.TO, p.RP)
PUNCTUATION = bits(*range(p.COMMA, len(p.TAGS)))

SUBJECTS, OBJECTS = bits(p.NSUBJ, p.NSUBJ_PASS), bits(p.OBJ, p.IOBJ)
AUXILIARIES = bits(p.AUX, p.AUX_PASS, p.COP)
CLAUSES = bits(p.CCOMP, p.XCOMP)
