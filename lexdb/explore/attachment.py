"""Whether a prepositional phrase goes with the verb or with its object.

After Hindle and Rooth (1993): the log-odds for the verb is a weighted sum of how strongly the corpus ties the
preposition to each of the other three words. Labelled cases add a logistic model of the words themselves.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations

import numpy as np
from scipy import sparse, special

from lexdb.corpus.lemmas import lemma
from lexdb.decide.statistics import Floats
from lexdb.explore.quadruples import Case
from lexdb.frames import SLOTS
from lexdb.readers import cues as c
from lexdb.store.lists import Lists
from lexdb.table import Table

COLUMNS = "verb", "noun", "preposition", "object", "attachment", "probability", "answer"

#: What is weighed for the verb. `python -m benchmarks.explore --fit` fits the weights.
WEIGHTS = {
    "constant": -0.85,
    "the preposition follows verbs rather than nouns": 0.72,
    "it follows this verb directly": 0.24,
    "it follows this verb's objects": 0.33,
    "it follows this noun where no verb competes": -0.3,
    "it follows this noun where a verb does": -0.32,
    "its object is one that it has after verbs": 0.21,
    "its object is one that it has after this verb": 0.49,
    "it is 'of'": -3.16,
    "the verb is 'be'": -1.41,
    "the noun is a pronoun": 2.57,
}
#: A head's own counts weigh as much as the mean over all heads once it is seen so often.
_VERB_DOUBT, _NOUN_DOUBT, _OBJECT_DOUBT = 20, 70, 3
_PENALTY = 2.0  # on the squared weights of labelled cases' words
_WORDS_KEPT = 1 << 15
_OBLIQUE = SLOTS.index("oblique")
_NUMBER = re.compile(r"[$.]?\d|(?:hundred|thousand|[mb]illion|trillion)$")
_PRONOUNS = dict.fromkeys(("it", "this", "that", "itself"), c.IT) | dict.fromkeys(
    ("me", "you", "him", "her", "us", "them", "himself", "herself", "themselves"), c.PERSON
)


class Associations:
    """What a corpus knows about prepositions."""

    def __init__(self, sites: Lists, fillers: Lists, with_objects: Sequence[tuple[str, str, int]]) -> None:
        self._sites, self._fillers = sites, fillers
        self._all_sites, self._all_fillers = sites.over_heads(), fillers.over_heads()
        self._after = {(verb, marker): count for verb, marker, count in with_objects}
        self._objects: Counter[str] = Counter()
        self._all_after: Counter[str] = Counter()
        for verb, marker, count in with_objects:
            self._objects[verb] += count
            self._all_after[marker] += count

    def features(self, cases: Sequence[Case]) -> Floats:
        """A row for each case and a column for each of WEIGHTS."""
        verb, noun, preposition, target = zip(*map(normalised, cases), strict=True)
        blank = [""] * len(cases)

        def seen(site: int, heads: Sequence[str]) -> Floats:
            return self._sites.look_up(heads, site, blank, preposition)

        @cache
        def anywhere(site: int) -> Floats:
            return self._all_sites.look_up(blank, site, blank, preposition) + 0.5

        def rate(site: int, total: int) -> Floats:
            return anywhere(site) / (self._all_sites.look_up([""], total, [""]) + 1)

        def pull(site: int, total: int, heads: Sequence[str], doubt: int) -> Floats:
            return _lift(
                seen(site, heads), self._sites.look_up(heads, total, blank), rate(site, total), doubt
            )

        after = np.array([self._after.get(key, 0) for key in zip(verb, preposition, strict=True)])
        objects = np.array([self._objects[word] for word in verb])
        all_after = np.array([self._all_after[word] for word in preposition])
        verbal = anywhere(c.VERB_OBJECT) / (anywhere(c.VERB_OBJECT) + anywhere(c.NOUN_OBJECT))
        by_verbs, by_nouns = seen(c.VERB_OBJECT, target), seen(c.NOUN_OBJECT, target)
        own, usual = (
            [lists.look_up(heads, _OBLIQUE, preposition, words) for words in (target, None)]
            for lists, heads in ((self._fillers, verb), (self._all_fillers, blank))
        )
        columns = [
            np.ones(len(cases)),
            np.log(rate(c.VERB_SITE, c.VERB_TOTAL) / rate(c.NOUN_SITE, c.NOUN_TOTAL)),
            pull(c.VERB_SITE, c.VERB_TOTAL, verb, _VERB_DOUBT),
            _lift(after, objects, (all_after + 0.5) / (self._objects.total() + 1), _VERB_DOUBT),
            pull(c.NOUN_SITE, c.NOUN_TOTAL, noun, _NOUN_DOUBT),
            pull(c.NOUN_RIVAL, c.NOUN_TOTAL, noun, _NOUN_DOUBT),
            np.log((by_verbs / verbal + _OBJECT_DOUBT) / (by_nouns / (1 - verbal) + _OBJECT_DOUBT)),
            np.log((own[0] + 0.5) / (own[1] * usual[0] / (usual[1] + 1) + 0.5)),
            np.equal(preposition, "of"),
            np.equal(verb, "be"),
            np.isin(noun, [c.IT, c.PERSON]),
        ]
        return np.column_stack(columns)


def _lift(count: Floats, total: Floats, rate: Floats, doubt: int) -> Floats:
    """The log of a head's smoothed rate over the usual rate."""
    return np.asarray(np.log((count / rate + doubt) / (total + doubt)))


def normalised(case: Case) -> tuple[str, str, str, str]:
    """The words as the counts have them."""
    capitals = all(word.isupper() or not word.isalpha() for word in case[:4])
    noun, target = (_noun(word.lower() if capitals else word) for word in (case.noun, case.object))
    return _verb(case.verb), noun, case.preposition.lower(), target


@lru_cache(_WORDS_KEPT)
def _verb(word: str) -> str:
    return lemma(word.lower(), "VBD")


@lru_cache(_WORDS_KEPT)
def _noun(word: str) -> str:
    if _NUMBER.match(word):
        return c.NUMBER
    if word[0].isupper() and word.lower() not in _PRONOUNS:
        return c.NAME
    return _PRONOUNS.get(word.lower()) or (lemma(word, "NNS") if word.endswith(("s", "men")) else word)


def attach(cases: Sequence[Case], labelled: Sequence[Case], corpus: Associations) -> Table:
    """`probability` is that of the verb. If the cases have answers, a note gives the accuracy."""
    if not cases:
        return Table(COLUMNS)
    features = corpus.features([*labelled, *cases])
    log_odds = features @ list(WEIGHTS.values())
    if labelled:
        design = sparse.hstack(
            [sparse.csr_array(features), _word_features([*labelled, *cases])], format="csr"
        )
        known = slice(len(labelled))
        log_odds += design @ fit(design[known], labelled, log_odds[known], _PENALTY)
    chances = special.expit(log_odds[len(labelled) :]).tolist()
    table = Table(
        COLUMNS,
        ((*case[:4], "NV"[p > 0.5], p, case.answer) for case, p in zip(cases, chances, strict=True)),
    )
    right = [row["attachment"] == row["answer"] for row in table if row["answer"]]
    if not right:
        return table.only(*COLUMNS[:-1])
    source = "corpus counts" + (f" and {len(labelled):,} labelled cases" if labelled else " alone")
    table.notes.append(f"Accuracy {np.mean(right):.1%} on {len(right):,} cases, from {source}.")
    return table


def _word_features(cases: Sequence[Case]) -> sparse.csr_array:
    """The preposition with each choice of the other words, and each of those words alone."""
    numbers: dict[tuple[object, ...], int] = {}
    columns = []
    for case in cases:
        verb, noun, preposition, target = normalised(case)
        words = ("verb", verb), ("noun", noun), ("object", target)
        groups = [(preposition, *group) for size in range(4) for group in combinations(words, size)]
        columns.append([numbers.setdefault(key, len(numbers)) for key in (*groups, *words)])
    rows = np.repeat(np.arange(len(cases)), len(columns[0]))
    return sparse.csr_array((np.ones(len(rows)), (rows, np.ravel(columns))))


def fit(design: Floats | sparse.csr_array, cases: Sequence[Case], offset: Floats, penalty: float) -> Floats:
    """The weights of a logistic regression, which add to the log-odds in `offset`."""
    from scipy.optimize import minimize

    is_verb = np.array([case.answer == "V" for case in cases])

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = offset + design @ weights
        value = np.logaddexp(0, log_odds).sum() - log_odds @ is_verb + penalty * (weights @ weights) / 2
        return value, design.T @ (special.expit(log_odds) - is_verb) + penalty * weights

    return np.asarray(minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x)
