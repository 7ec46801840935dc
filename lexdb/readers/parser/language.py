"""Find the sentences that are not English, so that their words do not enter the lexicon as verbs.

Each word votes. Function words say most, and a word that the model has never met counts against.
"""

from functools import cache

import numpy as np

from lexdb.corpus.shapes import CAPITAL, NOT_ALPHABETIC
from lexdb.corpus.tokens import Tokens
from lexdb.corpus.words import Hashes, class_table, look_up
from lexdb.kernels import kernel
from lexdb.readers.parser.features import NOTHING
from lexdb.readers.parser.layers import Bytes, Ints
from lexdb.readers.trees import parsed as p

_KNOWN, _UNKNOWN, _ENGLISH, _FOREIGN, _SHARED = range(5)
_CLASSES = {
    _ENGLISH: """
        the of and to is are were be been being has have had does did would should could can must might it
        its this that these those they them their we us our you your she him his her my with from for by at
        not but or if which who what when where how there than then into about out up n't 's 'll 've
    """,
    # Function words of other languages. The model knows them from names and quotations.
    _FOREIGN: """
        de la le les el los las un une una uno del della di da du des et est sont dans pour avec sur qui que
        quien por para con pero como su sus se lo al en y es il ils elle nous vous je ne pas au aux ce cette
        che non sono gli nel è não uma os dos das com der dem ein eine einen und ist sind nicht ich sie wir
        mit von zu auf für sich auch wird aber bei nach het een van niet zijn voor dat och att det som är på
        og ikke jeg ja ei nie się jest bir bu yang dan ad cum sed quod ut sunt
    """,
    # English words that are as common elsewhere.
    _SHARED: """
        a an in i me no so do as on was am he man die war hat will also den son come ha o e um em er im na
    """,
}
#: Each class's vote, in lower case and with a capital.
_VOTES = np.array([(1, 0), (-2, 0), (4, 4), (-4, -1), (0, 0)])
#: An unknown word that ends like an English verb does not vote.
_ED, _NG = int.from_bytes(b"ed"), int.from_bytes(b"ng")


@cache
def _classes() -> Hashes:
    return class_table(_CLASSES)


@kernel
def _classify(
    table: Hashes, hashes: Hashes, rows: Ints, vocabulary: Bytes, offsets: Ints, kinds: Bytes
) -> None:
    for word in range(len(hashes)):
        kinds[word] = look_up(table, hashes[word])
        if kinds[word] == _KNOWN and rows[word, 0] == NOTHING:
            ending = 256 * vocabulary[offsets[word + 1] - 3] + vocabulary[offsets[word + 1] - 2]
            kinds[word] = _SHARED if ending in (_ED, _NG) else _UNKNOWN


@kernel
def _vote(kinds: Bytes, types: Ints, shapes: Bytes, bounds: Ints, tokens: Ints) -> None:
    for sentence in range(len(bounds) - 1):
        votes = 0
        for i in range(bounds[sentence], bounds[sentence + 1]):
            if kinds[types[i]] == _ENGLISH or not shapes[i] & NOT_ALPHABETIC:
                votes += _VOTES[kinds[types[i]], shapes[i] // CAPITAL]
        if votes < 0:
            for i in range(bounds[sentence], bounds[sentence + 1]):
                tokens[i, p.TAG] = p.FW


def mark_foreign(found: Tokens, rows: Ints, tokens: Ints) -> None:
    """Tag every token of such sentences FW. `rows` are the types' rows in the model's table."""
    kinds = np.empty(len(rows), np.uint8)
    _classify(_classes(), found.hashes, rows, found.vocabulary, found.offsets, kinds)
    _vote(kinds, found.types, found.shapes, found.sentences, tokens)
