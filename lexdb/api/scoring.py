"""Dictionaries, and scores against them."""

import os
from collections import Counter
from collections.abc import Iterable

from sqlalchemy import select

from lexdb.api.base import Connected, Location, Names, flattened, word_list
from lexdb.api.scoping import scoped
from lexdb.errors import InputError, ReadOnlyError, UsageError
from lexdb.explore import chosen
from lexdb.frames import FRAMES
from lexdb.measures import f_intervals, f_measure, ratio
from lexdb.store import dictionaries, editions, evaluation
from lexdb.store.database import Database
from lexdb.store.dialects import Lock, fetch
from lexdb.store.evaluation import MIN_TOKENS, OUTCOMES, POOLED
from lexdb.table import Table

#: What `evaluate` can give a row to.
VIEWS = ("frame", "verb", "wrong", "missed", "error")
_MEASURES = "accuracy", "error", "precision", "recall", "f", "f_low", "f_high", "baseline_f"
_ERRORS = {"wrong": ["fp"], "missed": ["fn"], "error": ["fp", "fn"]}


class Golds:
    """A lexicon's dictionaries."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, name: str, path: Location, *, input_format: str | None = None, encoding: str | None = None
    ) -> Table:
        """Read a dictionary and store it under a name, in place of any that had the name."""
        from lexdb.gold.reading import read_gold

        dictionary = read_gold(os.fspath(path), input_format, encoding)
        with self._database.write(Lock.COUNTS) as connection:
            replaced = dictionaries.add(connection, name, dictionary)
            table = dictionaries.listing(connection)
        table[:] = [row for row in table if row["gold"] == name]
        table.notes += (
            dictionary.notes + [f"This replaces the dictionary that was named {name!r}."] * replaced
        )
        return table

    def remove(self, name: str) -> None:
        """Delete a dictionary. Past scores stay."""
        with self._database.write(Lock.COUNTS) as connection:
            dictionaries.remove(connection, name)

    def list(self) -> Table:
        with self._database.read() as connection:
            return dictionaries.listing(connection)


class Scoring(Connected):
    @property
    def gold(self) -> Golds:
        return Golds(self.database)

    def evaluate(
        self,
        gold: str | None = None,
        verbs: Location | Iterable[str] | None = None,
        frames: Names | None = None,
        *,
        by: str = "frame",
        corpora: Names | None = None,
        verdicts: bool = False,
        min_tokens: int = MIN_TOKENS,
        weight: float = 0.5,
        treebank: Location | Iterable[Location] | None = None,
        encoding: str | None = None,
    ) -> Table:
        """Score the lexicon against a dictionary, and keep the scores with its run.

        `verbs` is a list or a file. By frame, the last row pools the others. `weight` is precision's in F.
        With a held-out `treebank`, `token_recall` is the share of its verb tokens whose frame was learned.
        """
        by = chosen("--by", by, VIEWS)
        if treebank and by != "frame":
            raise UsageError("token recall is given by frame: leave out --by or --treebank")
        if not 0 <= weight <= 1:
            raise UsageError(f"--weight must be from 0 to 1, not {weight}")
        listed = None if verbs is None else word_list(verbs, encoding)
        tokens = treebank_tokens(flattened([treebank]), encoding) if treebank else None
        with self.database.read() as connection:
            lexicon = editions.edition(connection, corpora)
            lexicon = editions.reviewed(lexicon) if verdicts else lexicon
            scope, notes = scoped(connection, lexicon, gold, listed, frames, min_tokens)
            if not scope.verbs:
                raise UsageError(
                    f"{scope.gold!r} has no {scope.label} to score: lower --min-tokens, or give --verbs"
                )
            learned = evaluation.learned_by(lexicon)
            outcomes = evaluation.judged(connection, learned, scope)
            counts = evaluation.by_frame(connection, outcomes, scope)
            if by == "frame":
                trivial = evaluation.judged(connection, evaluation.baseline(connection, scope), scope)
                intervals = f_intervals(
                    fetch(connection, select(outcomes)), scope.verbs, scope.frames, weight
                )
                table = _scores(counts, intervals, evaluation.by_frame(connection, trivial, scope), weight)
                if tokens:
                    _add_token_recall(table, tokens, set(fetch(connection, learned)))
            elif by == "verb":
                table = evaluation.by_verb(connection, outcomes, scope)
            else:
                table = evaluation.errors(connection, outcomes, lexicon, _ERRORS[by])
        subject = f"Run {lexicon.run}" if lexicon.run else "An unpublished trial"
        table.notes.append(
            f"{subject} against {scope.gold}: {len(scope.verbs):,} verbs, {len(scope.frames)} frames, "
            f"verdicts {'applied' if verdicts else 'not applied'}."
        )
        table.notes += notes
        if lexicon.run:
            try:
                with self.database.write(Lock.SCORES) as connection:
                    evaluation.record(connection, lexicon.run, scope, verdicts, counts)
            except ReadOnlyError:
                table.notes.append("The scores are not stored: the database is read-only here.")
        return table


Counts = dict[str, tuple[int, int, int, int]]


def _scores(counts: Counts, intervals: list[list[float]], trivial: Counts, weight: float) -> Table:
    rows = []
    for (frame, (tp, fp, fn, tn)), interval in zip(counts.items(), intervals, strict=True):
        shares = ratio(tp + tn, tp + fp + fn + tn), ratio(fp + fn, tp + fp + fn + tn)
        measures = ratio(tp, tp + fp), ratio(tp, tp + fn), f_measure(tp, fp, fn, weight)
        baseline = f_measure(*trivial[frame][:3], weight)
        rows.append((frame, tp, fp, fn, tn, *shares, *measures, *interval, baseline))
    return Table(("frame", *OUTCOMES, *_MEASURES), rows)


def treebank_tokens(paths: list[str], encoding: str | None) -> Counter[tuple[str, str]]:
    """How often a treebank has each verb with each frame."""
    from lexdb.corpus.document import Options
    from lexdb.corpus.files import documents, locations
    from lexdb.explore.annotating import readings
    from lexdb.readers.reading import FRAME, VERB

    tokens: Counter[tuple[str, str]] = Counter()
    for document in (d for place in locations(paths) for d in documents(place, Options(encoding=encoding))):
        if document.kind == "text":
            raise InputError(f"{document.name} is not a treebank: token recall needs CoNLL-U or Penn trees")
        for _, reading in readings(document):
            tokens.update((reading.words[v], FRAMES[f]) for v, f in reading.uses[:, [VERB, FRAME]].tolist())
    return tokens


def _add_token_recall(table: Table, tokens: Counter[tuple[str, str]], learned: set[tuple[str, str]]) -> None:
    """The pooled row covers every verb token, whatever its verb and frame."""
    table.columns += ("tokens", "token_recall")
    for row in table:
        own = [key for key in tokens if row["frame"] in (key[1], POOLED)]
        row["tokens"] = sum(tokens[key] for key in own)
        row["token_recall"] = ratio(sum(tokens[key] for key in own if key in learned), row["tokens"])
