"""Looking verbs up, exporting the lexicon, and users' own SQL."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Connection

from lexdb.api.base import Connected, Names, flattened
from lexdb.errors import UsageError
from lexdb.store import editions, lookup
from lexdb.store.dialects import tabulate
from lexdb.store.editions import Edition
from lexdb.table import Table

_UNPINNED = "run {} was not pinned, so only its accepted frames are kept"


class Querying(Connected):
    def show(
        self,
        *verbs: str | Iterable[str],
        corpora: Names | None = None,
        everything: bool = False,
        verdicts: bool = False,
    ) -> Table:
        """The verbs' accepted frames; with `everything`, all that were seen.

        With `corpora`, the tests are run on those alone, and nothing is published.
        """
        words = flattened(verbs)
        with self.database.read() as connection:
            forms = [lookup.word_form(word) for word in words]
            only = {base for form in forms for base in (form, *lookup.base_forms(form))} if corpora else None
            lexicon = editions.edition(connection, corpora, only)
            found, notes = [], []
            for word in words:
                try:
                    in_trial = lookup.known_verb(connection, word, lexicon.verbs) if corpora else None
                    found.append(in_trial or lookup.find_verb(connection, word))
                except UsageError as error:
                    notes.append(str(error))
            if notes and not found:
                raise UsageError(notes[0])
            table = lookup.entries_of(
                connection, editions.reviewed(lexicon) if verdicts else lexicon, found, everything
            )
        table.sort(key=lambda row: found.index(row["verb"]))
        bare = sorted(set(found) - {row["verb"] for row in table})
        hint = "" if everything else "; --all shows what was seen"
        table.notes += notes + [f"{verb} has too little evidence for any frame{hint}" for verb in bare]
        return table

    def export(
        self,
        *,
        corpora: Names | None = None,
        run: int | str | None = None,
        markers: bool = False,
        everything: bool = False,
        verdicts: bool = False,
    ) -> Table:
        """The `lexicon` view, or the `lexicon_markers` view. `run` is a past run's number or label."""
        with self.database.read() as connection:
            lexicon = _edition(connection, corpora, run, verdicts)
            if lexicon is not None:
                return tabulate(
                    connection,
                    (lookup.markers_query if markers else lookup.frames_query)(lexicon, everything),
                )
            assert run is not None
            if markers or everything or verdicts:
                raise UsageError(_UNPINNED.format(run))
            table = tabulate(connection, editions.accepted_by(editions.run_named(connection, run).id))
        table.notes.append(f"Run {run} was not pinned, so its figures are not kept.")
        return table

    def dictionary(
        self, *, corpora: Names | None = None, run: int | str | None = None, verdicts: bool = False
    ) -> str:
        """The lexicon as text for people to read."""
        with self.database.read() as connection:
            lexicon = _edition(connection, corpora, run, verdicts)
            if lexicon is None:
                raise UsageError(_UNPINNED.format(run))
            table = lookup.entries_of(connection, lexicon, None)
        lines = []
        for verb, group in groupby(table, itemgetter("verb")):
            rows = list(group)
            lines.append(f"{verb} ({rows[0]['verb_count']:,})")
            for row in rows:
                markers = f" [{row['markers'].replace(' ', ', ')}]" if row["markers"] else ""
                example = f": {row['example']}" if row["example"] else ""
                lines.append(f"  {row['share'] or 0:4.0%} {row['frame']}{markers}{example}")
            lines.append("")
        return "\n".join(lines)

    def sql(self, query: str) -> Table:
        """Run one SELECT. It cannot write."""
        return self.database.query(query)


def _edition(
    connection: Connection, corpora: Names | None, run: int | str | None, verdicts: bool
) -> Edition | None:
    """None for a past run that is not kept whole."""
    if corpora and run is not None:
        raise UsageError("a past run has its own corpora: give --run or --corpus, not both")
    lexicon = editions.edition(connection, corpora)
    if run is not None and (past := editions.run_named(connection, run)).id != lexicon.run:
        if not past.pinned:
            return None
        lexicon = editions.pinned(past)
    return editions.reviewed(lexicon) if verdicts else lexicon
