"""Options that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from lexdb.lexicon import Lexicon

Db = Annotated[
    str | None,
    typer.Option("--db", help="A path or an SQLAlchemy URL. [default: LEXDB_URL, or lexicon.db]"),
]
Corpora = Annotated[
    list[str] | None, typer.Option("--corpus", help="Use only this corpus; repeat it to pool several.")
]
Jobs = Annotated[int | None, typer.Option("--jobs", "-j", min=1, help="Cores to use. [default: all]")]
Encoding = Annotated[str | None, typer.Option(help="The files' encoding, such as cp1252. [default: UTF-8]")]


def open_lexicon(db: str | None) -> "Lexicon":
    from lexdb.lexicon import Lexicon

    return Lexicon(db)
