"""PARSEVAL: counts that add over sentences, and the ratios made from them last."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from types import MappingProxyType
from typing import NamedTuple

from lexdb.corpus.document import ESCAPES
from lexdb.grammar.trees import CODE, EMPTY, WRAPPERS, Tree
from lexdb.table import Table

Bracket = tuple[str, int, int]
VALID, ERROR, SKIPPED = range(3)
_PUNCTUATION = frozenset({",", ":", "``", "''", "."})


class Settings(NamedTuple):
    """What is compared. With `by_gold_tags`, the gold tags say which words of both trees are deleted."""

    cutoff: int = 40
    labelled: bool = True
    by_gold_tags: bool = True
    deleted: frozenset[str] = WRAPPERS | _PUNCTUATION | {EMPTY}
    deleted_for_length: frozenset[str] = frozenset({EMPTY})
    same_labels: Mapping[str, str] = MappingProxyType({"PRT": "ADVP"})
    same_words: Mapping[str, str] = MappingProxyType(ESCAPES)
    max_errors: int = 0


class Counts(NamedTuple):
    sentences: int = 0
    gold: int = 0  # brackets
    test: int = 0
    matched: int = 0
    matched_unlabelled: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0
    exact: int = 0  # sentences, as are the rest
    no_crossing: int = 0
    two_or_less_crossing: int = 0
    flat: int = 0


class Comparison(NamedTuple):
    """One sentence. Unless it is `VALID`, `counts` has only its words, and `problem` says what is wrong."""

    status: int
    length: int
    counts: Counts
    problem: str = ""
    labels: tuple[Sequence[str], ...] = ((), (), ())  # of the matched, gold and test brackets


def compare(gold: Tree, test: Tree, settings: Settings) -> Comparison:
    (gold_leaves, gold_phrases), (test_leaves, test_phrases) = _parts(gold), _parts(test)
    length = sum(leaf.label not in settings.deleted_for_length for leaf in gold_leaves)
    absent = {EMPTY} if settings.by_gold_tags else settings.deleted
    gold_words, test_words = (
        [leaf for leaf in leaves if leaf.label not in absent] for leaves in (gold_leaves, test_leaves)
    )
    if not test_words and not (settings.by_gold_tags and gold_words):
        return Comparison(SKIPPED, length, Counts(words=len(gold_words)))
    if problem := _difference(gold_words, test_words, settings.same_words):
        return Comparison(ERROR, length, Counts(words=len(gold_words)), problem)
    pairs = [
        pair for pair in zip(gold_words, test_words, strict=True) if pair[0].label not in settings.deleted
    ]
    kept = {id(leaf) for pair in pairs for leaf in pair}
    wanted = _brackets(gold_leaves, gold_phrases, kept, settings)
    found = _brackets(test_leaves, test_phrases, kept, settings)
    matched = wanted & found
    unlabelled = (_unlabelled(wanted) & _unlabelled(found)).total()
    right = matched.total() if settings.labelled else unlabelled
    crossing = _crossing(wanted, found - matched, len(pairs))
    same = settings.same_labels
    counts = Counts(
        1, wanted.total(), found.total(), right, unlabelled, crossing, len(pairs),
        right_tags=sum(same.get(a.label, a.label) == same.get(b.label, b.label) for a, b in pairs),
        exact=int(right == wanted.total() == found.total()),
        no_crossing=int(crossing == 0),
        two_or_less_crossing=int(crossing <= 2),
        flat=int(bool(wanted) and not found),
    )  # fmt: skip
    labels = tuple([bracket[0] for bracket in brackets.elements()] for brackets in (matched, wanted, found))
    return Comparison(VALID, length, counts, labels=labels)


def pooled(sentences: Iterable[Comparison]) -> Counts:
    return Counts(*map(sum, zip(*(one.counts for one in sentences if one.status == VALID), strict=True)))


def percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def ratios(matched: int, gold: int, test: int) -> tuple[float, float, float]:
    """Precision, recall and F."""
    return percent(matched, test), percent(matched, gold), percent(2 * matched, gold + test)


@dataclass(frozen=True)
class Scores:
    """The comparison of two treebanks. Figures are percentages, except counts and mean crossing brackets."""

    sentences: list[Comparison]
    settings: Settings

    def scopes(self) -> dict[str, list[Comparison]]:
        short = [one for one in self.sentences if one.length <= self.settings.cutoff]
        return {"all": self.sentences, f"len<={self.settings.cutoff}": short}

    def summary(self) -> Table:
        """A row for all sentences, and one for those up to the cut-off."""
        columns = (
            "scope", "sentences", "precision", "recall", "f", "unlabelled_precision", "unlabelled_recall",
            "unlabelled_f", "exact", "crossing", "no_crossing", "tag_accuracy", "flat", "errors", "skipped",
        )  # fmt: skip
        rows = []
        for scope, sentences in self.scopes().items():
            c, statuses = pooled(sentences), [one.status for one in sentences]
            rows.append((
                scope, c.sentences, *ratios(c.matched, c.gold, c.test),
                *ratios(c.matched_unlabelled, c.gold, c.test), percent(c.exact, c.sentences),
                c.crossing / max(c.sentences, 1), percent(c.no_crossing, c.sentences),
                percent(c.right_tags, c.words), c.flat, statuses.count(ERROR), statuses.count(SKIPPED),
            ))  # fmt: skip
        return Table(columns, rows, self.notes())

    def measures(self) -> Table:
        """The summary on its side, to two decimals, for reading."""
        rows = self.summary()
        cells = (
            (
                name,
                *(f"{row[name]:8.2f}" if isinstance(row[name], float) else f"{row[name]:8}" for row in rows),
            )
            for name in rows.columns[1:]
        )
        return Table(("measure", *(f"{row['scope']:>8}" for row in rows)), cells, rows.notes)

    def per_label(self) -> Table:
        matched, gold, test = (
            Counter(label for one in self.sentences for label in one.labels[side]) for side in range(3)
        )
        labels = sorted(gold | test, key=lambda label: (-gold[label], label))
        counts = ((label, matched[label], gold[label], test[label]) for label in labels)
        rows = ((*row, *ratios(*row[1:])) for row in counts)
        return Table(("label", "matched", "gold", "test", "precision", "recall", "f"), rows, self.notes())

    def per_sentence(self) -> Table:
        columns = ("sentence", "length", "status", "matched", "gold", "test", "precision", "recall", "f")
        rows = (
            (number, length, ("valid", "error", "skipped")[status], c.matched, c.gold, c.test,
             *ratios(c.matched, c.gold, c.test), c.crossing, c.words, c.right_tags)
            for number, (status, length, c, _, _) in enumerate(self.sentences, 1)
        )  # fmt: skip
        return Table((*columns, "crossing", "words", "right_tags"), rows, self.notes())

    def notes(self) -> list[str]:
        numbered = enumerate(self.sentences, 1)
        notes = [f"Sentence {number} is left out: {one.problem}." for number, one in numbered if one.problem]
        if skipped := sum(one.status == SKIPPED for one in self.sentences):
            notes.append(f"Skipped for having no words: {skipped:,}.")
        if flat := pooled(self.sentences).flat:
            notes.append(f"Flat trees, scored as misses: {flat:,}.")
        return notes


def _parts(tree: Tree) -> tuple[list[Tree], list[Bracket]]:
    """Copies of the leaves, with markup made empty, and the phrases. The root itself is not one."""
    leaves: list[Tree] = []
    phrases = []
    for node, start, end in tree.spans():
        if node.word:
            leaves.append(Tree(node.label, None, node.word))
        elif node is not tree:
            phrases.append((node.category, start, end))
        if node.label == CODE:
            for leaf in leaves[start:end]:
                leaf.label = EMPTY
    return leaves, phrases


def _difference(gold: list[Tree], test: list[Tree], same: Mapping[str, str]) -> str:
    for place, (a, b) in enumerate(zip(gold, test, strict=False), 1):
        if same.get(a.word, a.word) != same.get(b.word, b.word):
            return f"word {place} is {a.word[:40]!r} in the gold tree and {b.word[:40]!r} in the test tree"
    return (
        "" if len(gold) == len(test) else f"the gold tree has {len(gold)} words and the test tree {len(test)}"
    )


def _brackets(
    leaves: list[Tree], phrases: list[Bracket], kept: set[int], settings: Settings
) -> Counter[Bracket]:
    places = list(accumulate((id(leaf) in kept for leaf in leaves), initial=0))
    return Counter(
        (settings.same_labels.get(label, label), places[start], places[end])
        for label, start, end in phrases
        if places[start] < places[end] and label not in settings.deleted
    )


def _unlabelled(brackets: Counter[Bracket]) -> Counter[tuple[int, int]]:
    return Counter(bracket[1:] for bracket in brackets.elements())


def _crossing(gold: Iterable[Bracket], test: Counter[Bracket], length: int) -> int:
    """A bracket crosses if the narrowest gold bracket around one of its ends lacks the other."""
    waiting = sorted((bracket[1:] for bracket in gold), key=lambda span: (-span[0], span[1]))
    around, stack = [], [(-1, length + 1)]
    for place in range(length + 1):
        while stack[-1][1] <= place:
            stack.pop()
        around.append(stack[-1])
        while waiting and waiting[-1][0] == place:
            stack.append(waiting.pop())
    return sum(
        count for (_, start, end), count in test.items() if around[start][1] < end or around[end][0] > start
    )
