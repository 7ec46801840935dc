"""Commands that change the counts or the lexicon."""

from typing import Annotated, Any

import typer

from lexdb.cli.options import (
    Broker,
    Corpus,
    Db,
    Encoding,
    Gold,
    InputFormat,
    Jobs,
    Reader,
    TextField,
    open_lexicon,
)
from lexdb.cli.output import Format, FormatOption, emit
from lexdb.cli.progress import run_and_report

app = typer.Typer()

Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Files, folders, archives, URLs, or - for standard input."),
]
Replace = Annotated[bool, typer.Option("--replace", help="Take out what these paths held before.")]
Queue = Annotated[bool, typer.Option("--queue", help="Hand the chunks to the workers.")]
Wait = Annotated[bool, typer.Option("--wait", help="With --queue, wait until they are counted.")]
ChunkBytes = Annotated[
    int | None, typer.Option(min=1, help="The size of a chunk. It never changes a count. [default: 1 MiB]")
]


def _counting(name: str, description: str) -> None:
    @app.command(name, help=description)
    def command(
        paths: Paths,
        corpus: Corpus = "main",
        reader: Reader = None,
        jobs: Jobs = None,
        replace: Replace = False,
        input_format: InputFormat = None,
        encoding: Encoding = None,
        text_field: TextField = None,
        chunk_bytes: ChunkBytes = None,
        queue: Queue = False,
        wait: Wait = False,
        broker: Broker = None,
        db: Db = None,
        form: FormatOption = Format.table,
    ) -> None:
        method = getattr(open_lexicon(db, create=True), name)
        reading = {"input_format": input_format, "encoding": encoding, "text_field": text_field}
        storing = {"corpus": corpus, "reader": reader, "replace": replace, "chunk_bytes": chunk_bytes}
        counting = {"jobs": jobs, "queue": queue, "wait": wait, "broker": broker}
        run_and_report(lambda bars: method(paths, progress=bars, **reading, **storing, **counting), form)


_counting("learn", "Read texts, count their verbs' frames, and update the lexicon.")
_counting("ingest", "Read texts and count, here or through the workers, without deciding.")


@app.command()
def decide(
    test: Annotated[
        str | None, typer.Option(help="profile, binomial, llr or frequency. [default: the reader's]")
    ] = None,
    favour: Annotated[str | None, typer.Option(help="precision, balance or recall.")] = None,
    alpha: Annotated[float | None, typer.Option(help="The significance level of binomial and llr.")] = None,
    error_rate: Annotated[float | None, typer.Option(help="One error rate for all frames.")] = None,
    cutoff: Annotated[float | None, typer.Option(help="The least share that frequency accepts.")] = None,
    fdr: Annotated[float | None, typer.Option(help="Hold the false discovery rate to this.")] = None,
    corpus: Annotated[
        list[str] | None, typer.Option(help="Pool only these corpora, from now on. Repeat it.")
    ] = None,
    defaults: Annotated[
        bool, typer.Option("--defaults", help="Forget the stored test, pool and calibration.")
    ] = False,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Rerun the hypothesis tests and publish the lexicon. Later runs keep your choices."""
    levels: dict[str, Any] = {"alpha": alpha, "error_rate": error_rate, "cutoff": cutoff, "fdr": fdr}
    emit(open_lexicon(db).decide(test, favour, corpora=corpus, defaults=defaults, **levels), form)


@app.command()
def calibrate(gold: Gold = None, db: Db = None, form: FormatOption = Format.table) -> None:
    """Refit the tests to one of your dictionaries, and decide."""
    emit(open_lexicon(db).calibrate(gold), form)


@app.command()
def remove(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Files or folders, as they were added.")
    ] = None,
    corpus: Annotated[
        str | None, typer.Option(help="Remove from this corpus only; with no path, all of it.")
    ] = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Take files or a corpus out exactly, with their text and examples."""
    emit(open_lexicon(db).remove(paths or [], corpus=corpus), form)


@app.command()
def recount(
    jobs: Jobs = None,
    queue: Queue = False,
    wait: Wait = False,
    broker: Broker = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Reread the stored text with this version's reader. The old lexicon answers meanwhile."""
    lexicon = open_lexicon(db)
    run_and_report(
        lambda bars: lexicon.recount(jobs, queue=queue, wait=wait, broker=broker, progress=bars), form
    )
