"""Penn trees into arrays. Disfluencies and markup are left out; the text is rebuilt from the words."""

from collections.abc import Iterable, Iterator

import numpy as np

from lexdb.corpus.document import UNIT_CUT, UNIT_END, WRAP
from lexdb.errors import InputError
from lexdb.grammar.trees import Tree, read_trees
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees.conversion import dependencies
from lexdb.readers.trees.phrases import Word

_QUOTES = ("``", "''", '"')
_NO_SPACE_BEFORE = (p.COMMA, p.STOP, p.CLOSE_QUOTE, p.RRB, p.POS, p.HYPH)
_NO_SPACE_AFTER = (p.OPEN_QUOTE, p.LRB, p.HYPH, p.CURRENCY)
_CLITICS = frozenset({"n't", "'s", "'m", "'re", "'ve", "'ll", "'d", "na", "ta", ";", ":", "%"})


def load_penn(chunk: bytes, line: int = 1, unsaid: bool = True) -> p.Parsed:
    """Read the whole trees of a chunk that starts on `line`. See `load_trees` for `unsaid`."""
    return _arrays(numbered_trees(chunk, line), unsaid)


def numbered_trees(chunk: bytes, line: int) -> Iterator[tuple[Tree, int]]:
    """Each tree of a chunk that starts on `line`, with the number of the chunk's lines before it."""
    text = chunk.replace(WRAP, UNIT_END).decode(errors="replace")
    try:
        for found in read_trees(text, "", line):
            yield found.tree, found.line - line
    except InputError as error:
        raise InputError(str(error).removeprefix(", ")) from None


def load_trees(trees: Iterable[Tree], unsaid: bool = True) -> p.Parsed:
    """Tree i is line i of the text. With `unsaid`, a missing relative pronoun is a token of no width."""
    return _arrays(((tree, line) for line, tree in enumerate(trees)), unsaid)


def _arrays(trees: Iterable[tuple[Tree, int]], unsaid: bool) -> p.Parsed:
    text, numbers, bounds, reached = bytearray(), {"": 0}, [0], 0
    rows: list[int] = []
    for tree, line in trees:
        words = dependencies(tree, unsaid)
        if not any(word.text for word in words):
            continue
        text += UNIT_END * (line - reached) or (UNIT_CUT if text else b"")
        first = bounds[-1]
        for word, (start, end) in zip(words, _spell(words, text), strict=True):
            form = numbers.setdefault(word.form, len(numbers))
            lemma = numbers.setdefault(word.lemma, len(numbers))
            head, relation = (first + word.head.place, word.relation) if word.head else (p.NO_HEAD, p.ROOT)
            rows += form, lemma, word.tag, head, relation, start, end, p.SURE
        bounds.append(first + len(words))
        reached = line
    tokens = np.array(rows, np.int32).reshape(-1, p.TOKEN_COLUMNS)
    return p.Parsed(bytes(text + UNIT_END), list(numbers), tokens, np.array(bounds, np.int32))


def _spell(words: list[Word], text: bytearray) -> list[tuple[int, int]]:
    """Add the words to `text`, spaced as in print, and return their offsets."""
    spans, joined, quoted = [], True, False
    for word in words:
        if word.text == '"' and word.tag == p.CLOSE_QUOTE and not quoted and word is not words[-1]:
            follows_pause = word.place > 0 and words[word.place - 1].tag in (p.COMMA, p.STOP)
            after_speech = follows_pause and not any(
                p.VB <= w.tag <= p.VBG for w in words[max(word.place - 3, 0) : word.place - 1]
            )
            word.tag = p.CLOSE_QUOTE if after_speech else p.OPEN_QUOTE  # MASC has one tag for both sides
        if word.tag in (p.OPEN_QUOTE, p.CLOSE_QUOTE):
            quoted = word.tag == p.OPEN_QUOTE
        if word.text and not (joined or word.tag in _NO_SPACE_BEFORE or word.form in _CLITICS):
            text += b" "
        start = len(text)
        text += b'"' if word.text in _QUOTES else word.text.encode(errors="replace")
        spans.append((start, len(text)))
        joined = word.tag in _NO_SPACE_AFTER if word.text else joined
    return spans
