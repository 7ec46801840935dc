"""Commands for dictionaries and scores."""

from typing import Annotated

import typer

from lexdb.cli.options import Corpora, Db, Encoding, Gold, Verdicts, open_lexicon
from lexdb.cli.output import Format, FormatOption, emit
from lexdb.gold import GOLD_FORMATS

app = typer.Typer()
gold_app = typer.Typer(help="Add, list and remove the dictionaries to score against.", no_args_is_help=True)
app.add_typer(gold_app, name="gold")


@gold_app.command()
def add(
    name: str,
    path: str,
    input_format: Annotated[
        str | None, typer.Option(help=f"{', '.join(GOLD_FORMATS)}. [default: by name and first lines]")
    ] = None,
    encoding: Encoding = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Store a dictionary: TSV or CSV, WordNet, VerbNet, or Mitton's OALD."""
    emit(
        open_lexicon(db, create=True).gold.add(name, path, input_format=input_format, encoding=encoding), form
    )


@gold_app.command("list")
def list_golds(db: Db = None, form: FormatOption = Format.table) -> None:
    """List the dictionaries."""
    emit(open_lexicon(db, create=True).gold.list(), form)


@gold_app.command()
def remove(name: str, db: Db = None) -> None:
    """Delete a dictionary. Past scores stay."""
    open_lexicon(db).gold.remove(name)


@app.command()
def evaluate(
    gold: Gold = None,
    verbs: Annotated[
        str | None, typer.Option(metavar="FILE", help="The verbs to score, one on each line.")
    ] = None,
    frames: Annotated[
        str | None, typer.Option(metavar="A,B", help="[default: all that both can express]")
    ] = None,
    by: Annotated[
        str,
        typer.Option(
            help="A row for each frame, verb, wrong entry, missed entry, or error of either kind.",
            metavar="frame|verb|wrong|missed|error",
        ),
    ] = "frame",
    min_tokens: Annotated[
        int, typer.Option(min=0, help="Without --verbs, score verbs seen this often.")
    ] = 50,
    weight: Annotated[float, typer.Option(help="The weight of precision in F.")] = 0.5,
    treebank: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="Held-out trees, for token recall.")
    ] = None,
    corpora: Corpora = None,
    verdicts: Verdicts = False,
    encoding: Encoding = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Score the lexicon against a dictionary."""
    scores = open_lexicon(db).evaluate(
        gold,
        verbs,
        frames,
        by=by,
        corpora=corpora,
        verdicts=verdicts,
        min_tokens=min_tokens,
        weight=weight,
        treebank=treebank,
        encoding=encoding,
    )
    emit(scores, form)
