"""The closed classes of English that the rules know, as bits. No list here says what a verb takes."""

from itertools import repeat

import numpy as np
from numpy.typing import NDArray

MAX_VERB_LENGTH, MAX_NOUN_LENGTH = 24, 32

_CLASSES = (
    "be am is are was were been being 'm 're art wast wert",
    "have has had having 've hath hast",
    "do does did doth dost",
    "that",
    "whether if",
    "to na ta",
    "for",
    "by",
    "of",
    "it itself",
    "i he she we they thou",
    "me him us them thee",
    "myself yourself himself herself itself ourselves yourselves themselves oneself thyself",
    "who whom whoever",
    "\" ' “ ” ‘ `` '' ` « » „",
    ",",
    "? ! -- — – ... …",
    # Adverbs that work as particles.
    "up down out off away back over in on about around round along aside apart through forth forward together",
    # Words that introduce a clause and never a gerund's prepositional phrase.
    "while whilst when if whether though although because unless whereas once that so than until till lest",
    # Prepositions that verbs hardly ever govern.
    "during after before since until till despite without because due according than like unlike throughout "
    "within except besides including per via near under behind beside above below beyond outside amid",
    # Nouns that can stand as adverbs, and so need no gap in a relative clause.
    "time times day days night nights year years week weeks month months hour hours minute minutes moment "
    "moments morning evening afternoon instant while century today yesterday tomorrow tonight way ways reason "
    "place monday tuesday wednesday thursday friday saturday sunday january february march april june july "
    "august september october november december",
    # Heads that are the object of an infinitive after them: nothing to say, easy to read.
    "nothing something anything everything much more little lot plenty thing things easy easier hard harder "
    "difficult impossible tough pleasant",
    # Participles that follow "be" without being passive.
    "gone come",
)
(
    BE, HAVE, DO, THAT_WORD, WHETHER, TO_WORD, FOR, BY, OF, NEUTER, NOMINATIVE, ACCUSATIVE, REFLEXIVE, WHO,
    QUOTE_MARK, COMMA_MARK, SPEECH_END, PARTICLE_WORD, SUBORDINATOR, FREE_PREPOSITION, ADVERBIAL_NOUN,
    TOUGH, NEVER_PASSIVE,
) = (1 << bit for bit in range(len(_CLASSES)))  # fmt: skip

_KINDS: dict[str, int] = {}
for _bit, _members in enumerate(_CLASSES):
    for _word in _members.split():
        _KINDS[_word] = _KINDS.get(_word, 0) | 1 << _bit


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
