"""What every grammar offers: a tree for every sentence, on as many cores as are asked for."""

import math
import os
import signal
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from lexdb.errors import LexdbError, UsageError
from lexdb.grammar.transforms import TOP
from lexdb.grammar.trees import Tree, escape_word
from lexdb.grouping import grouped

if TYPE_CHECKING:
    from lexdb.grammar.words import Emissions

#: A longer sentence gets a flat tree. Users may raise the first number up to the second.
MAX_WORDS, MAX_WORDS_LIMIT = 120, 250
TOO_LONG, UNDERIVABLE = "too long", "underivable"
_BATCH_WORDS = 1000


class Sentence(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str] | None = None


class Parse(NamedTuple):
    """A flat tree has minus infinity, and `TOO_LONG` or `UNDERIVABLE` as its `failure`."""

    tree: Tree
    log_probability: float
    failure: str = ""


class Valencies(NamedTuple):
    """What a lexicon knows of its verbs, for steering a parser."""

    counts: Sequence[tuple[str, str, int]]  # verb, frame and tokens, for all that was seen
    frames: Sequence[tuple[str, str]]  # each verb with each accepted frame
    markers: Sequence[tuple[str, str]]  # each verb with each accepted preposition or particle


class Grammar(ABC):
    #: `pcfg`, `parent` or `lexicalised`.
    model: str
    emissions: "Emissions"

    def parse(
        self, words: Sequence[str], tags: Sequence[str] | None = None, max_words: int = MAX_WORDS
    ) -> Parse:
        """Parse one tokenized sentence, keeping its `tags` if they are given."""
        if isinstance(words, str) or (tags is not None and len(tags) != len(words)):
            raise UsageError("give a list of words and, if any tags, one for each word")
        if not 0 < max_words <= MAX_WORDS_LIMIT:
            raise UsageError(f"the longest sentence to parse must have from 1 to {MAX_WORDS_LIMIT} words")
        words = list(map(escape_word, words))
        if not words:
            return Parse(Tree(TOP), 0.0)
        known = self.emissions.respelled(words)
        found = self.derive(known, tags) if len(words) <= max_words else None
        if found is None:
            tagged = zip(tags or self.emissions.likeliest(known), words, strict=True)
            flat = Tree(TOP, [Tree(tag, None, word) for tag, word in tagged])
            return Parse(flat, -math.inf, TOO_LONG if len(words) > max_words else UNDERIVABLE)
        if known != words:
            for leaf, word in zip(found.tree.leaves(), words, strict=True):
                leaf.word = word
        return found

    def adapted(self, lexicon: Valencies | None = None, function_tags: bool = False) -> "Grammar":
        """The same grammar, leaning toward a lexicon's frames and markers, or writing -SBJ and -ADV."""
        raise UsageError(
            f"only the lexicalised model takes --lexicon and --function-tags; this is {self.model}"
        )

    @abstractmethod
    def derive(self, words: list[str], tags: Sequence[str] | None) -> Parse | None:
        """The best parse, if there is one."""

    @abstractmethod
    def tree_log_probability(self, tree: Tree) -> float:
        """Minus infinity if the grammar gives the tree no probability."""

    @abstractmethod
    def data(self) -> dict[str, Any]:
        """Arrays, and values that JSON can hold, from which the grammar can be made again."""

    @abstractmethod
    def describe(self) -> str:
        """Its size, for a message."""


def parse_all(grammar: Grammar, sentences: Iterable[Sentence], jobs: int, max_words: int) -> Iterator[Parse]:
    """The parses in order. The first batch is parsed here, so that kernels compile only once."""
    batches = grouped(((sentence, len(sentence.words) + 1) for sentence in sentences), _BATCH_WORDS)
    for sentence in chain.from_iterable(islice(batches, 1) if jobs > 1 else batches):
        yield grammar.parse(*sentence, max_words)
    if second := next(batches, None):
        yield from _in_processes(grammar, chain([second], batches), jobs, max_words)


def _in_processes(
    grammar: Grammar, batches: Iterable[list[Sentence]], jobs: int, limit: int
) -> Iterator[Parse]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    waiting: deque[Future[list[Parse]]] = deque()
    pool = ProcessPoolExecutor(jobs, initializer=_adopt, initargs=(grammar,))
    try:
        for batch in batches:
            waiting.append(pool.submit(_parse_batch, batch, limit))
            if len(waiting) > 4 * jobs:
                yield from waiting.popleft().result()
        for future in waiting:
            yield from future.result()
    except BrokenExecutor:
        raise LexdbError(
            "a parsing process was killed, perhaps for lack of memory: try fewer --jobs"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


_grammar: Grammar


def _adopt(grammar: Grammar) -> None:
    global _grammar
    _grammar = grammar
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's processes would wait for work for ever after their parent is killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _parse_batch(batch: list[Sentence], max_words: int) -> list[Parse]:
    return [_grammar.parse(*sentence, max_words) for sentence in batch]
