"""What `lexdb treebank` does, as functions: `train`, `parse`, `score` and `show`."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from lexdb.corpus.lists import Location
from lexdb.errors import InputError, UsageError
from lexdb.grammar import evalb
from lexdb.grammar.inputs import Trees, lines_in, sentences_in, trees_in
from lexdb.grammar.parseval import ERROR, Scores, Settings, compare
from lexdb.grammar.parsing import (
    MAX_WORDS,
    MAX_WORDS_LIMIT,
    TOO_LONG,
    Grammar,
    Parse,
    Sentence,
    Valencies,
    parse_all,
)
from lexdb.grammar.transforms import annotate_parents, binarise, mark_heads, normalise
from lexdb.grammar.trees import Tree

MODELS = ("pcfg", "parent", "lexicalised")
_MARKOV = {"pcfg": None, "parent": 2}
STYLES = ("art", "brackets", "svg")
_log = logging.getLogger("lexdb")


def train(
    trees: Trees,
    model: str = "lexicalised",
    out: Location | None = None,
    *,
    held_out: Trees | None = None,
    markov: int | Literal["all"] | None = None,
    encoding: str | None = None,
) -> Grammar:
    """Learn a grammar, and save it if `out` is given.

    `markov` is how many children a PCFG's rule remembers: by default all for `pcfg`, and 2 for `parent`.
    """
    from lexdb.grammar.models import save

    if model not in MODELS:
        raise UsageError(f"unknown model {model!r}: the models are {', '.join(MODELS)}")
    if markov is not None and (model == "lexicalised" or not (markov == "all" or str(markov).isdecimal())):
        raise UsageError(
            "--markov takes a number of children or `all`, and is for the models pcfg and parent"
        )
    if held_out is not None and model != "lexicalised":
        raise UsageError("--held-out is for the lexicalised model: the others have no weights to fit")
    if out is not None and (Path(out).is_dir() or not os.access(Path(out).parent, os.W_OK)):
        raise UsageError(f"cannot write {out}: name a file in a folder that exists and can be written")
    grammar: Grammar
    if model == "lexicalised":
        from lexdb.grammar.lexicalised.model import Lexicalised

        tuning = () if held_out is None else _usable(trees_in(held_out, encoding), "held-out")
        grammar = Lexicalised.train(_usable(trees_in(trees, encoding), "training"), tuning)
    else:
        from lexdb.grammar.pcfg import Pcfg

        markov = _MARKOV[model] if markov is None else markov
        grammar = Pcfg.train(
            _usable(trees_in(trees, encoding), "training"), model, None if markov == "all" else markov
        )
    if out is not None:
        save(grammar, out)
        _log.info("Wrote the %s model to %s: %s.", model, out, grammar.describe())
    return grammar


def parse(
    model: Grammar | Location,
    source: Trees | Iterable[Sequence[str]],
    *,
    from_trees: bool = False,
    gold_tags: bool = False,
    tokenized: bool = False,
    lexicon: Valencies | None = None,
    function_tags: bool = False,
    max_words: int = MAX_WORDS,
    jobs: int = 1,
    encoding: str | None = None,
) -> Iterator[Parse]:
    """Yield a parse for each sentence of a file, or for each of some trees or lists of words."""
    from lexdb.grammar.models import load

    if tokenized and (from_trees or gold_tags):
        raise UsageError("--tokenized is for text; --from-trees and --gold-tags are for trees")
    grammar = model if isinstance(model, Grammar) else load(model)
    if lexicon is not None or function_tags:
        grammar = grammar.adapted(lexicon, function_tags)
    items: Iterable[Location | Tree | Sequence[str]]
    if not isinstance(source, str | os.PathLike):
        items = [source] if isinstance(source, Tree) else source
    elif from_trees or gold_tags:
        items = trees_in(source, encoding)
    else:
        items = map(str.split, lines_in(source, encoding)) if tokenized else sentences_in(source, encoding)
    sentences = (_sentence(item, gold_tags) for item in items)
    return _reported(parse_all(grammar, sentences, jobs, max_words), max_words)


def score(
    gold: Trees,
    test: Trees,
    *,
    prm: Location | None = None,
    cutoff: int | None = None,
    encoding: str | None = None,
) -> Scores:
    """PARSEVAL. With `prm`, a parameter file, evalb's rules apply and some sentences may be left out."""
    if gold == test == "-":
        raise UsageError("only one of the two files can be standard input")
    settings = Settings() if prm is None else evalb.read_parameters(lines_in(prm), os.fspath(prm))
    settings = settings if cutoff is None else settings._replace(cutoff=cutoff)
    sides = (_lines(side, prm is not None, encoding) for side in (gold, test))
    sentences, errors = [], 0
    for number, (wanted, found) in enumerate(zip_longest(*sides), 1):
        if wanted is None or found is None:
            side = "gold" if wanted is None else "test"
            raise InputError(f"sentence {number} has no {side} tree: the {side} trees end after {number - 1}")
        sentences.append(compare(Tree("", wanted), Tree("", found), settings))
        errors += sentences[-1].status == ERROR
        if errors > settings.max_errors:
            limit = f"; that is more errors than MAX_ERROR in {prm} allows" if prm else ""
            raise InputError(f"sentence {number}: {sentences[-1].problem}{limit}")
    return Scores(sentences, settings)


def show(
    trees: Trees,
    style: str = "art",
    *,
    plain: bool = False,
    heads: bool = False,
    parent: bool = False,
    binary: bool = False,
    markov: int | None = None,
) -> Iterator[str]:
    """Yield each tree as `art` or `brackets`, or one `svg` of them all. A transform implies `plain`."""
    from lexdb.grammar.drawing import svg, text_art

    if style not in STYLES:
        raise UsageError(f"unknown style {style!r}: the styles are {', '.join(STYLES)}")
    binary = binary or markov is not None
    shown = trees_in(trees)
    for wanted, transform in (
        (plain or heads or parent or binary, normalise),
        (heads, mark_heads),
        (parent, annotate_parents),
        (binary, lambda tree: binarise(tree, markov)),
    ):
        shown = map(transform, shown) if wanted else shown
    if style == "svg":
        return iter([svg(*shown)])
    return map(str, shown) if style == "brackets" else (text_art(tree) + "\n" for tree in shown)


def _usable(trees: Iterable[Tree], purpose: str) -> Iterator[Tree]:
    used = words = left_out = 0
    for tree in trees:
        if 0 < (length := len(tree.tokens())) <= MAX_WORDS_LIMIT:
            used, words = used + 1, words + length
            yield tree
        else:
            left_out += 1
    if not used:
        raise InputError(f"no {purpose} tree has from 1 to {MAX_WORDS_LIMIT} words")
    rest = f" Left out for having none or over {MAX_WORDS_LIMIT}: {left_out:,}." if left_out else ""
    _log.info("Read %s %s trees with %s words.%s", f"{used:,}", purpose, f"{words:,}", rest)


def _sentence(item: Location | Tree | Sequence[str], gold_tags: bool) -> Sentence:
    if isinstance(item, Tree):
        return Sentence(item.words(), [token.category for token in item.tokens()] if gold_tags else None)
    if gold_tags or isinstance(item, str | os.PathLike):
        raise UsageError("give one path, or trees, or (without gold tags) a list of words for each sentence")
    return Sentence(item)


def _reported(parses: Iterable[Parse], max_words: int) -> Iterator[Parse]:
    failures: Counter[str] = Counter()
    for parsed in parses:
        failures[parsed.failure] += 1
        yield parsed
    flat, long = failures.total() - failures[""], failures[TOO_LONG]
    causes = f" ({long:,} over {max_words} words, {flat - long:,} underivable)" if flat else ""
    level = logging.WARNING if flat else logging.INFO
    _log.log(level, "Sentences: %s. Flat trees: %s%s.", f"{failures.total():,}", f"{flat:,}", causes)


def _lines(source: Trees, as_evalb: bool, encoding: str | None) -> Iterator[list[Tree]]:
    if as_evalb and isinstance(source, str | os.PathLike):
        return evalb.read_sentences(list(lines_in(source, encoding)), os.fspath(source))
    return ([tree] for tree in trees_in(source, encoding))
