"""The `lexdb` command. Each subcommand calls one library function and imports only what it needs."""

import gc
import logging
import os
import sys
from copy import copy
from importlib import import_module
from typing import Annotated

import typer

from lexdb import __version__
from lexdb.cli.output import printable, say
from lexdb.errors import LexdbError
from lexdb.memory import share_one_heap

app = typer.Typer(
    help="Learn verbs' subcategorization frames from English text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 110},
)
_MODULES = (
    *("learning", "querying", "scoring", "exploring", "annotating", "reviewing", "sharing"),
    *("reading", "service", "keeping", "pages", "treebank"),
)
for _name in _MODULES:
    app.add_typer(import_module(f"lexdb.cli.{_name}").app)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"lexdb {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    pass


def _holding(group: typer.Typer, name: str) -> typer.Typer | None:
    """A copy of the group with only the named command. Typer is slow to build each command's options."""
    narrow = copy(group)
    narrow.registered_commands = [
        command
        for command in group.registered_commands
        if (command.name or getattr(command.callback, "__name__", None)) == name
    ]
    narrow.registered_groups = [inner for inner in group.registered_groups if inner.name == name]
    for inner in group.registered_groups:
        if not inner.name and inner.typer_instance and (found := _holding(inner.typer_instance, name)):
            narrow.add_typer(found)
    return narrow if narrow.registered_commands or narrow.registered_groups else None


class _Messages(logging.StreamHandler):  # type: ignore[type-arg]
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin beside our own
    gc.set_threshold(100_000)  # importing and counting make many objects, and next to no cycles
    share_one_heap()
    log = logging.getLogger("lexdb")
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        (_holding(app, "".join(sys.argv[1:2])) or app)()
    except (LexdbError, OSError) as error:
        sys.exit(f"lexdb: {printable(str(error))}")
    finally:
        gc.freeze()  # or Python would search every object for cycles on its way out
