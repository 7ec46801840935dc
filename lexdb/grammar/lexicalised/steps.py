"""The model's story of a tree: a list of steps, each of which joins one child, or a stop, to a phrase."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from lexdb.grammar.lexicalised.labels import Headed
from lexdb.grammar.rules import symbol_of
from lexdb.grammar.words import signature

#: The fields of a step. Labels and words are numbers, and a field that is not there is `NOTHING`.
FIELDS = 13
(
    SIDE,  # one of the three below
    LABEL,  # of the phrase
    CATEGORY,  # its label without annotations
    PARENT,  # the category of the phrase above
    TAG,  # of the phrase's head word
    WORD,
    HEAD,  # the label of its head child
    PREVIOUS,  # the last child on this side
    EARLIER,  # the child before that
    CHILD,  # the label of the new child; `NOTHING` stops this side
    CHILD_TAG,
    CHILD_WORD,
    CHILD_HEAD,  # the label of the new child's own head child; `NOTHING` if it is a tagged word
) = range(FIELDS)
AT_HEAD, ON_RIGHT, ON_LEFT = range(3)
NOTHING = -1

#: What each distribution predicts, and the conditions that each of its levels adds.
NEXT_CHILD, HEAD_TAG, HEAD_WORD, HEAD_CHILD = range(4)
DISTRIBUTIONS = (
    (CHILD, [(SIDE, LABEL), (PREVIOUS,), (HEAD,), (EARLIER,), (PARENT,), (TAG,), (WORD,)]),
    (CHILD_TAG, [(CHILD,), (CATEGORY, SIDE), (TAG,), (PREVIOUS,), (PARENT,), (WORD,)]),
    (CHILD_WORD, [(CHILD_TAG,), (CHILD,), (CATEGORY, SIDE), (TAG,), (PARENT,), (WORD,)]),
    (CHILD_HEAD, [(CHILD,), (CHILD_TAG,), (CATEGORY, SIDE), (TAG,), (PREVIOUS,), (PARENT,), (CHILD_WORD,)]),
)
#: The same for the kernels. A level is two fields, which may be one twice; `NOTHING` follows the last level.
PREDICTED = np.array([field for field, _ in DISTRIBUTIONS])
CONDITIONS = np.full((len(DISTRIBUTIONS), max(len(levels) for _, levels in DISTRIBUTIONS), 2), NOTHING)
for _kind, (_, _levels) in enumerate(DISTRIBUTIONS):
    CONDITIONS[_kind, : len(_levels)] = [(fields[0], fields[-1]) for fields in _levels]

Step = tuple[int, ...]
_STOP = (NOTHING,) * 4


def vocabulary_of(trees: Sequence[Headed]) -> list[str]:
    """A place for what is unknown, the signatures of words seen once, and the other words in lower case."""
    sentences = [tree.words() for tree in trees]
    counts = Counter(word.lower() for words in sentences for word in words)
    names = {
        word.lower() if counts[word.lower()] > 1 else signature(word, place == 0)
        for words in sentences
        for place, word in enumerate(words)
    }
    return ["", *sorted(names)]


def word_numbers(words: Sequence[str], vocabulary: Mapping[str, int]) -> list[int]:
    """A word that is not in the vocabulary has its signature's number, or failing that 0."""
    return [
        vocabulary.get(word.lower()) or vocabulary.get(signature(word, place == 0), 0)
        for place, word in enumerate(words)
    ]


def steps_of(
    tree: Headed, symbols: Mapping[str, int], categories: Sequence[int], vocabulary: Mapping[str, int]
) -> Iterator[Step]:
    """`categories` gives each symbol's. The root is a step too: it joins a phrase that is all `NOTHING`."""
    tokens = tree.leaves()
    words = dict(
        zip(map(id, tokens), word_numbers([token.word for token in tokens], vocabulary), strict=True)
    )

    def described(node: Headed) -> Step:
        head = symbols[symbol_of(node.children[node.head])] if node.children else NOTHING
        return symbols[symbol_of(node)], symbols[symbol_of(node.token)], words[id(node.token)], head

    waiting = [(tree, described(tree), 0)]
    yield (ON_RIGHT, *(NOTHING,) * (CHILD - 1), *described(tree))
    while waiting:
        node, (label, *heads), parent = waiting.pop()
        phrase = (label, categories[label], parent, *heads)
        children = [described(child) for child in node.children]
        yield (AT_HEAD, *phrase, NOTHING, NOTHING, *children[node.head])
        for side, outward in (ON_RIGHT, children[node.head + 1 :]), (ON_LEFT, children[: node.head][::-1]):
            previous = earlier = NOTHING
            for child in (*outward, _STOP):
                yield (side, *phrase, previous, earlier, *child)
                previous, earlier = child[0], previous
        pairs = zip(node.children, children, strict=True)
        waiting += [(child, fields, categories[label]) for child, fields in pairs if child.children]
