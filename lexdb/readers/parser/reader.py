"""The `parser` reader: text to tokens, tags, lemmas and trees, and those to frames."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from lexdb.corpus.tokens import VERSION as TOKENIZER_VERSION
from lexdb.corpus.tokens import tokenize
from lexdb.readers.parser.decoding import write_tags, write_trees
from lexdb.readers.parser.features import embed, shape_rows, type_rows, type_vectors
from lexdb.readers.parser.language import mark_foreign
from lexdb.readers.parser.layers import Bytes, recur
from lexdb.readers.parser.model import DEPTH, SHIPPED, load_model
from lexdb.readers.parser.outputs import FRAME_COUNT
from lexdb.readers.parser.review import review
from lexdb.readers.parser.spelling import write_words
from lexdb.readers.reading import Reading
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import rules

#: Changes whenever the same model would give other tags, lemmas or trees.
VERSION = "2"
#: Sentences go through the network in blocks of about this many tokens, which stay in the processor's cache.
BLOCK = 4096


class ParserReader:
    """Reads with the shipped model, or with one from `lexdb train`. One instance serves many threads."""

    def __init__(self, model: Path | None = None) -> None:
        self.model = load_model(SHIPPED if model is None else Path(model))
        #: Names all that decides what `tag` and `parse` give.
        self.parser_version = f"{self.model.digest()}.{TOKENIZER_VERSION}.{VERSION}"
        self.version = f"{self.parser_version}.{rules.VERSION}"

    def read(self, text: bytes) -> Reading:
        return self.read_joined(text, [0])

    def read_joined(self, text: bytes, starts: Sequence[int]) -> Reading:
        parsed, scores = self._analyse(text, DEPTH)
        return review(rules.read_frames(parsed, starts), parsed, scores)

    def parse(self, text: bytes) -> p.Parsed:
        """Tags, lemmas and trees for clean text."""
        return self._analyse(text, DEPTH)[0]

    def tag(self, text: bytes) -> p.Parsed:
        """Tags and lemmas alone, several times faster. No token has a head; MARGIN is about verbs' tags."""
        return self._analyse(text, 1)[0]

    def _analyse(self, text: bytes, depth: int) -> tuple[p.Parsed, Bytes]:
        """Run so many layers. After all of them, each verb has the network's scores for its frames."""
        model, found = self.model, tokenize(text)
        bounds, shapes, rows = found.sentences, shape_rows(found.shapes), type_rows(found, model.known)
        vectors = type_vectors(model.table, rows)
        tokens = np.empty((len(shapes), p.TOKEN_COLUMNS), np.int32)
        scores = np.empty((len(shapes), FRAME_COUNT), np.uint8)
        cuts = np.unique(np.searchsorted(bounds, [*range(0, len(tokens), BLOCK), len(tokens)]))
        for first, last in pairwise(cuts.tolist()):
            block, sentences = slice(bounds[first], bounds[last]), bounds[first : last + 1]
            x = embed(model.table, vectors, found.types[block], shapes[block])
            for layer in range(depth):
                x = recur(x, sentences - sentences[0], model.sides(layer))
            if depth == DEPTH:
                write_trees(x, sentences, model.layers, tokens, scores)
            else:
                write_tags(x, model.layers["tags"], tokens[block])
        mark_foreign(found, rows, tokens)
        return p.Parsed(text, write_words(found, tokens), tokens, bounds), scores
