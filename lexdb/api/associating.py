"""The words that verbs keep company with: fillers, similar verbs, and where prepositions attach."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from lexdb.api.asking import Asking, checked_limit, unseen_note
from lexdb.api.base import Location, Names
from lexdb.explore import chosen
from lexdb.frames import SLOTS
from lexdb.store import questions
from lexdb.table import Table

if TYPE_CHECKING:
    from lexdb.explore.attachment import Associations
    from lexdb.explore.similarity import Space
    from lexdb.store.lists import Lists


class Associating(Asking):
    def fillers(
        self,
        verb: str,
        slot: str | None = None,
        marker: str | None = None,
        *,
        corpora: Names | None = None,
        limit: int | None = 10,
    ) -> Table:
        """The most typical words in each of a verb's slots. `strength` is how choosy the slot is, in bits."""
        from lexdb.explore.fillers import Preferences

        slot = slot and chosen("slot", slot, SLOTS)
        with self.database.read() as connection:
            pool = questions.counted_pool(connection, corpora, "fillers")
            verb = questions.verb_in(connection, pool, verb)
            preferences = self._kept(
                connection, pool, "fillers", lambda: Preferences(self._lists(connection, pool))
            )
        table = preferences.of(verb, slot, marker and marker.strip().lower(), checked_limit(limit))
        table.notes += [f"No such filler of {verb} was seen."] * (not table)
        return table

    def similar(self, verb: str, *, corpora: Names | None = None, limit: int | None = 10) -> Table:
        """The verbs that are used most like this one, with the frames and fillers that make them so."""
        with self.database.read() as connection:
            pool = questions.counted_pool(connection, corpora)
            verb, space = questions.verb_in(connection, pool, verb), self._space(connection, pool)
        return space.nearest(verb, checked_limit(limit))

    def similarity(
        self,
        pairs: Location | Iterable[Sequence[Any]],
        *,
        corpora: Names | None = None,
        encoding: str | None = None,
    ) -> Table:
        """Score pairs of verbs, a list or a file. If they have ratings, a note gives Spearman's rho."""
        from lexdb.explore import pairs as rated

        given = rated.read(pairs, encoding)
        words = [word for pair in given for word in (pair.first, pair.second)]
        with self.database.read() as connection:
            pool = questions.counted_pool(connection, corpora)
            lemmas = questions.verbs_in(connection, pool, words)
            table = rated.scored(given, lemmas, self._space(connection, pool))
        table.notes += unseen_note(words, lemmas)
        return table

    def attach(
        self,
        cases: Location | Iterable[Sequence[str]],
        *,
        train: Location | Iterable[Sequence[str]] | None = None,
        corpora: Names | None = None,
        encoding: str | None = None,
    ) -> Table:
        """Say whether each prepositional phrase goes with the verb (V) or the noun (N).

        A case is a verb, its object, a preposition and its object, and maybe the answer, in a list or a file.
        The corpus counts decide, together with the labelled cases in `train` if there are any.
        """
        from lexdb.explore import attachment, quadruples

        asked = quadruples.read(cases, encoding)
        labelled = [] if train is None else quadruples.read(train, encoding, labelled=True)
        with self.database.read() as connection:
            corpus = self._associations(connection, questions.counted_pool(connection, corpora, "attachment"))
        return attachment.attach(asked, labelled, corpus)

    def _associations(self, connection: Connection, pool: list[str]) -> "Associations":
        from lexdb.explore.attachment import Associations
        from lexdb.store import lists

        def build() -> Associations:
            sites = lists.attachments(connection, pool)
            return Associations(
                sites, self._lists(connection, pool), questions.with_objects(connection, pool)
            )

        return self._kept(connection, pool, "attachment", build)

    def _space(self, connection: Connection, pool: list[str]) -> "Space":
        from lexdb.explore.similarity import Space
        from lexdb.store.evidence import pooled_evidence

        return self._kept(
            connection,
            pool,
            "space",
            lambda: Space(pooled_evidence(connection, pool), self._lists(connection, pool)),
        )

    def _lists(self, connection: Connection, pool: list[str]) -> "Lists":
        from lexdb.store import lists

        return self._kept(connection, pool, "lists", lambda: lists.fillers(connection, pool))
