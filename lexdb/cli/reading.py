"""`lexdb train`."""

from pathlib import Path
from typing import Annotated

import typer

from lexdb.cli.output import say

app = typer.Typer()


@app.command()
def train(
    treebanks: Annotated[
        list[str],
        typer.Argument(
            help="CoNLL-U or Penn trees. Of a folder with splits, only the *train* files are read."
        ),
    ],
    out: Annotated[Path, typer.Option(help="The model file to write.")],
    text: Annotated[
        list[str] | None,
        typer.Option(help="Raw text, from which words that the treebanks lack are learned. May be repeated."),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the treebanks.")] = 30,
    seed: Annotated[int, typer.Option(min=0, help="For the random numbers.")] = 0,
) -> None:
    """Train the tagger and parser. Set LEXDB_MODEL to the new file to read with it."""
    from lexdb.readers.parser.training import treebanks as training

    training.train(treebanks, text or [], out, epochs, seed)
    say(f"Wrote {out}. Set LEXDB_MODEL to this path to read with it.")
