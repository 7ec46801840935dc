"""The parameter files, input lines and report of evalb (Sekine and Collins)."""

from collections.abc import Iterable, Iterator

from lexdb.errors import InputError
from lexdb.grammar.parseval import ERROR, SKIPPED, Comparison, Counts, Scores, Settings, percent, pooled
from lexdb.grammar.trees import Tree, read_trees

_NUMBERS = {"DEBUG": 0, "MAX_ERROR": 10, "CUTOFF_LEN": 40, "LABELED": 1}
_RULE = "=" * 76
_HEADING = f"""\
  Sent.                        Matched  Bracket   Cross        Correct Tag
 ID  Len.  Stat. Recal  Prec.  Bracket gold test Bracket Words  Tags Accracy
{_RULE}"""


def read_parameters(lines: Iterable[str], name: str) -> Settings:
    """The settings in a .prm file. `name` is for messages."""
    numbers = dict(_NUMBERS)
    lists: dict[str, set[str]] = {
        "DELETE_LABEL": set(),
        "DELETE_LABEL_FOR_LENGTH": set(),
        "QUOTE_LABEL": set(),
    }
    pairs: dict[str, dict[str, str]] = {"EQ_LABEL": {}, "EQ_WORD": {}}
    for number, line in enumerate(lines, 1):
        match line.split():
            case [key, value] if key in numbers and value.isdecimal() and len(value) < 10:
                numbers[key] = int(value)
            case [key, *values] if key in lists and len(values) < 2:
                lists[key].add("".join(values))
            case [key, first, second] if key in pairs:
                _equate(pairs[key], first, second)
            case [key, *_] if not key.startswith("#"):
                raise InputError(f"{name}, line {number}: {line.strip()[:40]!r} is not a parameter of evalb")
    return Settings(
        cutoff=numbers["CUTOFF_LEN"],
        labelled=bool(numbers["LABELED"]),
        by_gold_tags=False,
        deleted=frozenset(lists["DELETE_LABEL"]),
        deleted_for_length=frozenset(lists["DELETE_LABEL_FOR_LENGTH"]),
        same_labels=pairs["EQ_LABEL"],
        same_words=pairs["EQ_WORD"],
        max_errors=numbers["MAX_ERROR"],
    )


def read_sentences(lines: list[str], name: str) -> Iterator[list[Tree]]:
    """Each line's trees, which may be none or several; or, where trees run over lines, each tree."""
    if all(line.count("(") == line.count(")") for line in lines):
        return ([found.tree for found in read_trees(line, name, n)] for n, line in enumerate(lines, 1))
    return ([found.tree] for found in read_trees(lines, name))


def report(scores: Scores) -> str:
    """What evalb prints. Its row of totals has the number of sentences without crossing under `Cross`."""
    lines = [_HEADING, *(_row(number, one) for number, one in enumerate(scores.sentences, 1)), _RULE]
    c = pooled(scores.sentences)
    totals = f"{c.matched:6} {c.gold:6} {c.test:4} {c.no_crossing:6}"
    lines += [f"{'':16}{_ratios(c)} {totals} {_tags(c)}", "=== Summary ==="]
    for scope, sentences in scores.scopes().items():
        lines += ["", f"-- {'All' if scope == 'all' else scope} --", *_summary(sentences)]
    return "\n".join(lines)


def _equate(same: dict[str, str], first: str, second: str) -> None:
    kept, merged = same.get(first, first), same.get(second, second)
    same |= {name: kept for name, value in same.items() if value == merged} | {merged: kept}


def _ratios(c: Counts) -> str:
    return f"{percent(c.matched, c.gold):6.2f} {percent(c.matched, c.test):6.2f}"


def _tags(c: Counts) -> str:
    return f"{c.words:6} {c.right_tags:5} {percent(c.right_tags, c.words):8.2f}"


def _row(number: int, one: Comparison) -> str:
    c = one.counts
    brackets = f"{c.matched:5} {c.gold:6} {c.test:4} {c.crossing:6}"
    return f"{number:4} {one.length:4} {one.status:4}  {_ratios(c)} {brackets} {_tags(c)}"


def _summary(sentences: list[Comparison]) -> Iterator[str]:
    c, statuses = pooled(sentences), [one.status for one in sentences]
    counts = {
        "Number of sentence": len(sentences),
        "Number of Error sentence": statuses.count(ERROR),
        "Number of Skip  sentence": statuses.count(SKIPPED),
        "Number of Valid sentence": c.sentences,
    }
    figures = {
        "Bracketing Recall": percent(c.matched, c.gold),
        "Bracketing Precision": percent(c.matched, c.test),
        "Complete match": percent(c.exact, c.sentences),
        "Average crossing": c.crossing / max(c.sentences, 1),
        "No crossing": percent(c.no_crossing, c.sentences),
        "2 or less crossing": percent(c.two_or_less_crossing, c.sentences),
        "Tagging accuracy": percent(c.right_tags, c.words),
    }
    yield from (f"{name:26}= {count:6}" for name, count in counts.items())
    yield from (f"{name:26}= {figure:6.2f}" for name, figure in figures.items())
