"""Commands for the reference lexicon and other snapshots."""

from typing import Annotated

import typer

from lexdb.cli.options import Corpora, Db, open_lexicon
from lexdb.cli.output import Format, FormatOption, emit

app = typer.Typer()
snapshot_app = typer.Typer(help="Share and merge counts, without their text.", no_args_is_help=True)
app.add_typer(snapshot_app, name="snapshot")


@app.command()
def reference(db: Db = None, form: FormatOption = Format.table) -> None:
    """Load the ready-made lexicon, as a corpus that is kept apart from yours."""
    emit(open_lexicon(db, create=True).reference(), form)


@snapshot_app.command()
def save(
    file: str,
    corpora: Corpora = None,
    credit: Annotated[str, typer.Option(help="A line on the sources, shown to whoever loads it.")] = "",
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Write the counts to a file. It holds no sentence."""
    emit(open_lexicon(db).save_snapshot(file, corpora=corpora, credit=credit), form)


@snapshot_app.command()
def load(
    file: str,
    corpus: Annotated[str, typer.Option(help="The corpus that the counts join.")] = "main",
    apart: Annotated[
        bool, typer.Option("--apart", help="Pool this corpus with others only on request.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Take out earlier snapshots of the same path or text.")
    ] = False,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Add a snapshot's counts, once, and update the lexicon."""
    emit(open_lexicon(db, create=True).load_snapshot(file, corpus=corpus, apart=apart, replace=replace), form)
