"""The `parser` reader: text to tokens, tags, lemmas and trees, and those to frames."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from lexdb.corpus.tokens import tokenize
from lexdb.readers.parser.decoding import write_tags, write_trees
from lexdb.readers.parser.features import embed, shape_rows, type_rows, type_vectors
from lexdb.readers.parser.layers import recur
from lexdb.readers.parser.model import DEPTH, SHIPPED, load_model
from lexdb.readers.parser.spelling import write_words
from lexdb.readers.reading import Reading
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees import rules

#: Changes whenever the same model would give other tags, lemmas or trees.
VERSION = "1"
#: Sentences go through the network in blocks of about this many tokens, which stay in the processor's cache.
BLOCK = 8192


class ParserReader:
    """Reads with the shipped model, or with one from `lexdb train`. One instance serves many threads."""

    def __init__(self, model: Path | None = None) -> None:
        self.model = load_model(SHIPPED if model is None else Path(model))
        #: Names all that decides what `tag` and `parse` give.
        self.parser_version = f"{self.model.digest()}.{VERSION}"
        self.version = f"{self.parser_version}.{rules.VERSION}"

    def read(self, text: bytes) -> Reading:
        return rules.read_frames(self.parse(text))

    def parse(self, text: bytes) -> p.Parsed:
        """Tags, lemmas and trees for clean text."""
        return self._analyse(text, DEPTH)

    def tag(self, text: bytes) -> p.Parsed:
        """Tags and lemmas alone, several times faster. No token has a head, and MARGIN is about verbs' tags."""
        return self._analyse(text, 1)

    def _analyse(self, text: bytes, depth: int) -> p.Parsed:
        model, found = self.model, tokenize(text)
        bounds, shapes = found.sentences, shape_rows(found.shapes)
        vectors = type_vectors(model.table, type_rows(found, model.known))
        tokens = np.empty((len(shapes), p.TOKEN_COLUMNS), np.int32)
        cuts = np.unique(np.searchsorted(bounds, [*range(0, len(tokens), BLOCK), len(tokens)]))
        for first, last in pairwise(cuts.tolist()):
            start, stop = int(bounds[first]), int(bounds[last])
            inner = bounds[first : last + 1] - bounds[first]
            x = embed(model.table, vectors, found.types[start:stop], shapes[start:stop])
            for layer in range(depth):
                x = recur(x, inner, model.sides(layer))
            if depth == DEPTH:
                write_trees(x, inner, model.layers, tokens[start:stop], start)
            else:
                write_tags(x, model.layers["tags"], tokens[start:stop])
        return p.Parsed(text, write_words(found, tokens), tokens, bounds)
