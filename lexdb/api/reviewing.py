"""A lexicographer's review of where the corpus and a dictionary disagree."""

import os
from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection

from lexdb.api.base import Connected, Location, Names, word_list
from lexdb.api.scoping import scoped
from lexdb.errors import InputError, UsageError
from lexdb.explore import SIDES, VERDICTS, chosen
from lexdb.frames import frame_named
from lexdb.store import editions, evaluation, lookup, reviews
from lexdb.store.dialects import Lock
from lexdb.table import Table

_COLUMNS = "verb", "frame", "verdict", "note"


class Reviewing(Connected):
    def review(
        self,
        gold: str | None = None,
        verbs: Location | Iterable[str] | None = None,
        frames: Names | None = None,
        *,
        only_in: str | None = None,
        new_verbs: bool = False,
        everything: bool = False,
        min_tokens: int = evaluation.MIN_TOKENS,
        corpora: Names | None = None,
        encoding: str | None = None,
    ) -> Table:
        """The entries that only the corpus or only the dictionary has, and that have no verdict yet.

        `new_verbs` lists the verbs that the dictionary lacks altogether; `everything` keeps judged entries.
        """
        side = only_in and chosen("side", only_in, SIDES)
        listed = None if verbs is None else word_list(verbs, encoding)
        with self.database.read() as connection:
            lexicon = editions.edition(connection, corpora)
            scope, notes = scoped(connection, lexicon, gold, listed, frames, min_tokens)
            unlisted = reviews.unlisted_verbs(connection, lexicon, scope.gold, min_tokens)
            if new_verbs:
                scope = replace(scope, verbs=[verb for verb in unlisted if listed is None or verb in listed])
            table = reviews.disagreements(connection, lexicon, scope)
        rows = [row for row in table if side in (None, row["only_in"])]
        table[:] = [row for row in rows if everything or not row["verdict"]]
        table.notes.append(f"{len(table):,} entries of {len(scope.verbs):,} verbs, against {scope.gold}.")
        table.notes += notes
        if not scope.verbs:
            table.notes.append(f"Only verbs with {min_tokens:,} or more uses are listed: lower --min-tokens.")
        if len(table) < len(rows):
            table.notes.append(f"{len(rows) - len(table):,} more have a verdict; --all shows them.")
        if unlisted and not new_verbs and listed is None:
            table.notes.append(
                f"{scope.gold} lacks {len(unlisted):,} verbs altogether; --new-verbs shows them."
            )
        return table

    def accept(self, verb: str, frame: str, note: str | None = None) -> Table:
        """Record that a verb has a frame. Verdicts outlive every run, and apply only where asked for."""
        return self._judge(verb, frame, "accept", note)

    def reject(self, verb: str, frame: str, note: str | None = None) -> Table:
        """Record that a verb lacks a frame."""
        return self._judge(verb, frame, "reject", note)

    def forget(self, verb: str, frame: str) -> None:
        """Take a verdict back."""
        with self.database.write(Lock.SCORES) as connection:
            if not reviews.forget(connection, _headword(connection, verb), frame_named(frame)):
                raise UsageError(f"there is no verdict on {verb} {frame}: `lexdb review verdicts` lists them")

    def verdicts(self) -> Table:
        with self.database.read() as connection:
            return reviews.listing(connection)

    def import_verdicts(self, path: Location, encoding: str | None = None) -> Table:
        """Record a spreadsheet's verdicts, all or none. Its columns: verb, frame, verdict, maybe note."""
        from lexdb.corpus.lists import read_rows
        from lexdb.explore.sheets import named_rows

        name = os.fspath(path)
        if (sheet := named_rows(read_rows(name, encoding), _COLUMNS[:3])) is None:
            raise InputError(f"{name}: no header row with the columns {', '.join(_COLUMNS[:3])}")
        rows = [(line, row) for line, row in sheet if row["verdict"]]
        given: dict[tuple[str, str], reviews.Verdict] = {}
        with self.database.write(Lock.SCORES) as connection:
            known = reviews.headwords(connection, [row["verb"] for _, row in rows])
            for line, row in rows:
                try:
                    verb = row["verb"] if row["verb"] in known else _headword(connection, row["verb"])
                    key = verb, frame_named(row["frame"])
                    verdict = chosen("verdict", row["verdict"], VERDICTS)
                    if key in given and given[key][2] != verdict:
                        raise UsageError(f"{' '.join(key)} is both accepted and rejected")
                except UsageError as error:
                    raise InputError(f"{name}, line {line}: {error}") from None
                given[key] = *key, verdict, row.get("note") or None
            reviews.record(connection, list(given.values()))
        return Table(_COLUMNS, given.values(), [f"Verdicts recorded: {len(given):,}"])

    def _judge(self, verb: str, frame: str, verdict: str, note: str | None) -> Table:
        with self.database.write(Lock.SCORES) as connection:
            row = _headword(connection, verb), frame_named(frame), verdict, note or None
            reviews.record(connection, [row])
        return Table(_COLUMNS, [row])


def _headword(connection: Connection, word: str) -> str:
    form = word.strip().lower()
    return form if reviews.headwords(connection, [form]) else lookup.find_verb(connection, word)
