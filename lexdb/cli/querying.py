"""Commands that read the lexicon."""

from enum import StrEnum
from typing import Annotated

import typer

from lexdb.cli.options import Corpora, Db, Verdicts, open_lexicon
from lexdb.cli.output import Format, FormatOption, emit, printable
from lexdb.errors import UsageError

app = typer.Typer()

Everything = Annotated[bool, typer.Option("--all", help="Include what was seen but not accepted.")]
_ON_SCREEN = "verb", "frame", "count", "share", "p_value", "confidence", "status", "markers", "example"


class ExportFormat(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"
    dictionary = "dictionary"


@app.command()
def show(
    verbs: Annotated[list[str], typer.Argument(metavar="VERB...")],
    everything: Everything = False,
    corpora: Corpora = None,
    verdicts: Verdicts = False,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Show verbs' frames, with their markers and an example."""
    table = open_lexicon(db).show(verbs, corpora=corpora, everything=everything, verdicts=verdicts)
    emit(table.only(*_ON_SCREEN) if form == Format.table else table, form)


@app.command()
def export(
    markers: Annotated[
        bool, typer.Option("--markers", help="Export prepositions and particles instead.")
    ] = False,
    everything: Everything = False,
    corpora: Corpora = None,
    run: Annotated[str | None, typer.Option(help="A past run's number, or a pin's label.")] = None,
    verdicts: Verdicts = False,
    db: Db = None,
    form: Annotated[
        ExportFormat, typer.Option("--format", case_sensitive=False, help="How to print.")
    ] = ExportFormat.tsv,
) -> None:
    """Print the whole lexicon."""
    lexicon = open_lexicon(db)
    if form != ExportFormat.dictionary:
        table = lexicon.export(
            corpora=corpora, run=run, markers=markers, everything=everything, verdicts=verdicts
        )
        emit(table, Format(form))
    elif everything:
        raise UsageError("a dictionary has only accepted frames: give --all with another --format")
    else:
        for line in lexicon.dictionary(corpora=corpora, run=run, verdicts=verdicts).split("\n"):
            print(printable(line))


@app.command()
def sql(query: str, db: Db = None, form: FormatOption = Format.table) -> None:
    """Run one SELECT. It cannot write."""
    emit(open_lexicon(db, create=True).sql(query), form)
