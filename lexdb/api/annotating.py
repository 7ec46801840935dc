"""Annotating a text, with or without a database."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from lexdb.api.asking import Asking
from lexdb.api.base import Location, Names, flattened
from lexdb.corpus.document import Options
from lexdb.explore import FLAGS, chosen
from lexdb.store import editions, questions, state
from lexdb.table import Table

if TYPE_CHECKING:
    from lexdb.explore.flags import Norms


def annotate(
    *paths: Location | Iterable[Location],
    reader: str = "parser",
    flags: str = "on",
    input_format: str | None = None,
    encoding: str | None = None,
    text_field: str | None = None,
    norms: "Callable[[], Norms | None]" = lambda: None,
) -> Table:
    """A row for each verb token in files, folders, URLs or `-`. `flag` says what speaks against the use.

    `flags` may be `on`, `off`, or `only` to keep just the flagged rows. The reference lexicon is the judge.
    """
    from lexdb.explore.annotating import annotated, reference_norms

    reader = chosen("reader for annotation", reader, ("parser", "manning"))
    flags = chosen("--flags", flags, FLAGS)
    own = None if flags == "off" else norms()
    judge = None if flags == "off" else own or reference_norms()
    table = annotated(
        flattened(paths), Options(input_format, encoding, text_field), reader, judge, flags == "only"
    )
    table.notes[:] = [
        f"{note} The evidence is {'your' if own else 'the reference'} lexicon's." for note in table.notes
    ]
    return table


class Annotating(Asking):
    def annotate(
        self,
        *paths: Location | Iterable[Location],
        corpora: Names | None = None,
        verdicts: bool = False,
        **options: Any,
    ) -> Table:
        """The function `annotate`, with this lexicon as the judge if the parser has read anything for it.

        With `verdicts`, a frame that you accepted is never flagged.
        """

        def norms() -> "Norms | None":
            with self.database.read() as connection:
                return _norms(connection, corpora, verdicts)

        return annotate(*paths, norms=norms, **options)


def _norms(connection: Connection, corpora: Names | None, verdicts: bool) -> "Norms | None":
    from lexdb.explore.flags import Norms
    from lexdb.store.evidence import pooled_evidence

    pool, now, run = state.pool(connection, corpora), state.current(connection), editions.last_run(connection)
    if not corpora and not (pool and run and now.reader == "parser"):
        return None
    pool = questions.counted_pool(connection, corpora, "flags")
    lexicon = editions.edition(connection, corpora)
    accepted = questions.accepted(connection, editions.reviewed(lexicon) if verdicts else lexicon)
    return Norms(pooled_evidence(connection, pool), accepted)
