"""Commands for reviewing entries."""

from typing import Annotated

import typer

from lexdb.cli.options import Corpora, Db, Encoding, Gold, open_lexicon
from lexdb.cli.output import Format, FormatOption, emit
from lexdb.errors import UsageError
from lexdb.explore import SIDES

app = typer.Typer()
review_app = typer.Typer()
app.add_typer(review_app, name="review")

Note = Annotated[str | None, typer.Option(help="Your reason.")]
_ON_SCREEN = "verb", "frame", "only_in", "status", "count", "verb_count", "confidence", "verdict", "example"


@review_app.callback(invoke_without_command=True)
def review(
    context: typer.Context,
    gold: Gold = None,
    only_in: Annotated[str | None, typer.Option(metavar="|".join(SIDES), help="[default: both]")] = None,
    verbs: Annotated[str | None, typer.Option(metavar="FILE", help="The verbs, one on each line.")] = None,
    frames: Annotated[
        str | None, typer.Option(metavar="A,B", help="[default: all that both can express]")
    ] = None,
    new_verbs: Annotated[
        bool, typer.Option("--new-verbs", help="List verbs that the dictionary lacks.")
    ] = False,
    everything: Annotated[bool, typer.Option("--all", help="Include entries that have a verdict.")] = False,
    min_tokens: Annotated[int, typer.Option(min=0, help="Without --verbs, list verbs seen this often.")] = 50,
    corpora: Corpora = None,
    encoding: Encoding = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """List what only the corpus or only a dictionary has, and record your verdicts."""
    if context.invoked_subcommand:
        if db is not None or encoding is not None or form != Format.table:
            raise UsageError(f"put --db and other options after `{context.invoked_subcommand}`")
        return
    table = open_lexicon(db).review(
        gold,
        verbs,
        frames,
        only_in=only_in,
        new_verbs=new_verbs,
        everything=everything,
        min_tokens=min_tokens,
        corpora=corpora,
        encoding=encoding,
    )
    emit(table.only(*_ON_SCREEN) if form == Format.table else table, form)


@review_app.command()
def accept(
    verb: str, frame: str, note: Note = None, db: Db = None, form: FormatOption = Format.table
) -> None:
    """Record that a verb has a frame."""
    emit(open_lexicon(db).accept(verb, frame, note), form)


@review_app.command()
def reject(
    verb: str, frame: str, note: Note = None, db: Db = None, form: FormatOption = Format.table
) -> None:
    """Record that a verb lacks a frame."""
    emit(open_lexicon(db).reject(verb, frame, note), form)


@review_app.command()
def forget(verb: str, frame: str, db: Db = None) -> None:
    """Take a verdict back."""
    open_lexicon(db).forget(verb, frame)


@review_app.command("import")
def import_verdicts(
    file: str, encoding: Encoding = None, db: Db = None, form: FormatOption = Format.table
) -> None:
    """Record the verdicts in a spreadsheet: the review list, with accept or reject under `verdict`."""
    emit(open_lexicon(db).import_verdicts(file, encoding), form)


@review_app.command()
def verdicts(db: Db = None, form: FormatOption = Format.table) -> None:
    """List the verdicts."""
    emit(open_lexicon(db).verdicts(), form)
