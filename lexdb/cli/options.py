"""Options that several commands share."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from lexdb.errors import UsageError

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
InputFormat = Annotated[
    str | None, typer.Option(help="The files' format. [default: by name and first lines]")
]
TextField = Annotated[
    str | None, typer.Option(help="The field that holds the text in JSONL, CSV or Parquet.")
]
Corpus = Annotated[str, typer.Option(help="The corpus that the texts join.")]
Reader = Annotated[
    str | None, typer.Option(help="parser, manning or brent. A database keeps its first. [default: parser]")
]
Broker = Annotated[str | None, typer.Option(help="A Redis URL. [default: LEXDB_BROKER_URL]")]
Gold = Annotated[str | None, typer.Option(help="The dictionary's name. [default: the only one]")]
Verdicts = Annotated[bool, typer.Option("--verdicts", help="Let your verdicts overrule the test.")]


def open_lexicon(db: str | None, *, create: bool = False) -> "Lexicon":
    """A command that is of no use on an empty database does not `create` one: the path may be mistyped."""
    from lexdb.lexicon import Lexicon

    if not create and (path := missing_file(db)):
        raise UsageError(
            f"there is no database at {path}: check --db, or start one with `lexdb learn PATH` "
            "or `lexdb reference`"
        )
    return Lexicon(db)


def missing_file(db: str | None) -> str | None:
    """The path of an SQLite database that does not exist yet."""
    from lexdb.store.database import MEMORY, database_url

    url = database_url(db)
    path = url.database or MEMORY
    is_file = url.get_backend_name() == "sqlite" and path != MEMORY and "uri" not in url.query
    return path if is_file and not os.path.exists(path) else None
