"""Commands that look after the database: its past runs, schema, roles and backups."""

import os
import sys
from typing import Annotated

import typer

from lexdb.cli.options import Db, open_lexicon
from lexdb.cli.output import Format, FormatOption, emit

app = typer.Typer()

RUN = "A run's number or label."


@app.command()
def history(
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help=RUN)] = None,
    gold: Annotated[str | None, typer.Option(help="Show only the scores against this dictionary.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Show only the latest runs. [default: all]")
    ] = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """List the runs and how their scores moved, or what one run accepted and withdrew."""
    emit(open_lexicon(db, create=True).history(run, gold=gold, limit=limit), form)


@app.command()
def pin(
    label: Annotated[str | None, typer.Argument(metavar="[LABEL]", help="A name to cite it by.")] = None,
    run: Annotated[str | None, typer.Option(help=f"{RUN} [default: the last]")] = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Keep the last run whole, so that `export --run` gives it for ever."""
    emit(open_lexicon(db).pin(label, run=run), form)


@app.command()
def unpin(run: Annotated[str, typer.Argument(help=RUN)], db: Db = None) -> None:
    """Drop a pinned run's figures. Its accepted frames stay in the history."""
    open_lexicon(db).unpin(run)


@app.command()
def migrate(db: Db = None, form: FormatOption = Format.table) -> None:
    """Create the database's tables, or upgrade them, and do nothing else."""
    emit(open_lexicon(db, create=True).migrate(), form)


@app.command()
def analyst(
    name: Annotated[str, typer.Argument(help="The role's name.")],
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Make a read-only PostgreSQL role. Its password is LEXDB_ANALYST_PASSWORD, or is asked for."""
    lexicon, password = open_lexicon(db, create=True), os.environ.get("LEXDB_ANALYST_PASSWORD")
    if password is None and sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    emit(lexicon.analyst(name, password or ""), form)


@app.command()
def backup(
    file: Annotated[str, typer.Argument(help="A new file.")], db: Db = None, form: FormatOption = Format.table
) -> None:
    """Write one snapshot of the whole database to a file, while work goes on."""
    emit(open_lexicon(db).backup(file), form)


@app.command()
def restore(
    file: Annotated[str, typer.Argument(help="A backup.")], db: Db = None, form: FormatOption = Format.table
) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup."""
    emit(open_lexicon(db, create=True).restore(file), form)
