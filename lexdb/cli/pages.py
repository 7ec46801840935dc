"""The command that serves the pages."""

from typing import Annotated

import typer

from lexdb.cli.options import Db

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. There is no login.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    db: Db = None,
) -> None:
    """Browse the lexicon: read-only pages and a JSON API."""
    from lexdb.web.server import serve

    serve(db, host, port)
