"""Showing how long work is going, and how it ended."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from lexdb.cli.output import Format, emit, say
from lexdb.errors import SkippedError
from lexdb.ingest.threads import Progress, no_progress
from lexdb.table import Table

_UNITS = {"storing": "files", "counting": "words"}


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage, on a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress
    from rich.console import Console

    columns = (
        "{task.description}",
        progress.BarColumn(),
        "{task.completed:,} of {task.total:,} {task.fields[unit]}",
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage.capitalize(), total=total, unit=_UNITS[stage])
            bars.update(tasks[stage], completed=done, total=total)

        yield show


def run_and_report(work: Callable[[Progress], Table], form: Format) -> None:
    """Print the summary, then a line for each file that failed."""
    try:
        with progress_bars() as progress:
            summary = work(progress)
    except SkippedError as skipped:
        if skipped.summary is not None:
            emit(skipped.summary, form)
        for error in skipped.errors:
            say(f"lexdb: {error}")
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        say("Interrupted. Nothing is lost: the same command finishes the job.")
        raise typer.Exit(130) from None
    emit(summary, form)
