"""The command that annotates a text."""

from typing import Annotated, Any

import typer

from lexdb.cli.options import (
    Corpora,
    Db,
    Encoding,
    InputFormat,
    TextField,
    Verdicts,
    missing_file,
    open_lexicon,
)
from lexdb.cli.output import Format, FormatOption, emit
from lexdb.explore import FLAGS

app = typer.Typer()

_ON_SCREEN = "verb", "frame", "marker", "voice", "start", "end", "flag", "sentence"


@app.command()
def annotate(
    paths: Annotated[list[str], typer.Argument(metavar="FILE...", help="Any corpus format, or - for stdin.")],
    flags: Annotated[
        str, typer.Option(metavar="|".join(FLAGS), help="Flag doubtful uses, or not, or list only those.")
    ] = "on",
    reader: Annotated[str, typer.Option(metavar="parser|manning")] = "parser",
    corpora: Corpora = None,
    verdicts: Verdicts = False,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    text_field: TextField = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Give each verb token's frame, and flag uses that the lexicon has good evidence against."""
    from lexdb.api import annotating

    options: dict[str, Any] = {"input_format": input_format, "encoding": encoding, "text_field": text_field}
    options |= {"reader": reader, "flags": flags}
    if corpora or not missing_file(db):
        table = open_lexicon(db).annotate(paths, corpora=corpora, verdicts=verdicts, **options)
    else:
        table = annotating.annotate(paths, **options)
    emit(table.only(*_ON_SCREEN) if form == Format.table else table, form)
