"""The classes of English words that the rules know, as bits. No list here says what a verb takes."""

from itertools import repeat

import numpy as np
from numpy.typing import NDArray

MAX_VERB_LENGTH, MAX_NOUN_LENGTH = 24, 32

_KINDS: dict[str, int] = {}
_BITS = (1 << place for place in range(63))


def _kind(members: str) -> int:
    bit = next(_BITS)
    for word in members.split():
        _KINDS[word] = _KINDS.get(word, 0) | bit
    return bit


BE = _kind("be am is are was were been being 'm 're art wast wert")
HAVE = _kind("have has had having 've hath hast")
DO = _kind("do does did doth dost")
IS_OR_HAS = _kind("'s")
THERE = _kind("there")
GET = _kind("get")
THAT_WORD = _kind("that")
WHETHER = _kind("whether if")
TO_WORD = _kind("to na ta")
FOR = _kind("for")
BY = _kind("by")
OF = _kind("of")
LIKE = _kind("like")
THAN = _kind("than")
AS = _kind("as")
ARTICLE = _kind("a an the")
FLOATING = _kind("all both each")
NEUTER = _kind("it itself")
NOMINATIVE = _kind("i he she we they thou")
PERSONAL = _kind("i you he she we they thou who")
HER = _kind("her")
ACCUSATIVE = _kind("me him us them thee")
REFLEXIVE = _kind("myself yourself himself herself itself ourselves yourselves themselves oneself thyself")
WHO = _kind("who whom whoever")
#: The wh-words that open adverbial and relative clauses far more often than questions.
WHEN = _kind("when whenever wherever whatever whichever whoever however whereby wherein whereupon")
QUOTE_MARK = _kind("\" ' “ ” ‘ `` '' ` « » „")
COMMA_MARK = _kind(",")
SPEECH_END = _kind("? ! -- — – ... …")
#: Adverbs that work as particles.
PARTICLE_WORD = _kind(
    "up down out off away back over in on about around round along aside apart through forth forward together"
)
#: Words that introduce a clause and never a gerund's prepositional phrase.
SUBORDINATOR = _kind(
    "while whilst when if whether though although because unless whereas once that so than until till lest"
)
#: Prepositions that verbs hardly ever govern.
FREE_PREPOSITION = _kind(
    "during after before since until till despite without because due according than like unlike throughout "
    "within except besides including per via near under behind beside above below beyond outside amid"
)
#: Nouns of time, which can stand as adverbs.
TIME = _kind(
    "time times day days night nights year years week weeks month months hour hours minute minutes moment "
    "moments seconds morning evening afternoon instant while century centuries decade decades today to-day "
    "yesterday tomorrow to-morrow tonight to-night summer winter autumn season period weekend noon midnight "
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july "
    "august september october november december"
)
#: Other nouns that can stand as adverbs, and so need no gap in a relative clause.
MANNER = _kind("way ways reason reasons place home mile miles yards bit")
ADVERBIAL_NOUN = TIME | MANNER
#: Nouns that make a set phrase with a preposition, which no verb governs: in fact, for example.
SET_PHRASE = _kind(
    "fact example instance course addition general particular least last first once length all turn case "
    "manner order sake present part average"
)
#: Heads that are the object of an infinitive after them: nothing to say, easy to read.
TOUGH = _kind(
    "nothing something anything everything much more little lot plenty thing things easy easier hard harder "
    "difficult impossible tough pleasant"
)
#: Participles that follow "be" without being passive.
NEVER_PASSIVE = _kind("gone come")
#: Pronouns and lemmas of nouns that stand for people.
HUMAN = _kind(
    "i he she we they thou you me him her us them thee who whom myself yourself himself herself ourselves "
    "themselves someone somebody anyone anybody everyone everybody nobody man woman child boy girl people "
    "person friend father mother son daughter brother sister wife husband parent family baby kid lady "
    "gentleman uncle aunt cousin student teacher reader user customer client patient doctor worker employee "
    "servant master guest visitor neighbour neighbor stranger king queen member citizen audience player "
    "owner officer soldier colleague fellow"
)


def word_kinds(words: list[str]) -> NDArray[np.int64]:
    """Each word's classes."""
    return np.fromiter(map(_KINDS.get, words, repeat(0)), np.int64, len(words))


def is_verb(word: str) -> bool:
    """Whether a lemma is fit to be an entry: letters, with at most one hyphen inside (co-opt)."""
    return 2 <= len(word) <= MAX_VERB_LENGTH and (word.isalpha() or _is_hyphenated(word))


def is_filler(word: str) -> bool:
    """Whether a word is fit to be kept as a marker or as the head of a slot."""
    return len(word) <= MAX_NOUN_LENGTH and (word.isalpha() or _is_hyphenated(word))


def _is_hyphenated(word: str) -> bool:
    first, _, second = word.partition("-")
    return first.isalpha() and second.isalpha()
