"""Commands that run unattended, and that tell how the work is going."""

import logging
import os
import signal
from contextlib import suppress
from typing import Annotated

import typer

from lexdb.cli.options import Broker, Corpus, Db, Encoding, InputFormat, Jobs, Reader, TextField, open_lexicon
from lexdb.cli.output import Format, FormatOption, emit, printable, say
from lexdb.cli.progress import run_and_report
from lexdb.service import settings
from lexdb.table import Table

app = typer.Typer()

Queue = Annotated[
    bool | None,
    typer.Option("--queue/--no-queue", help="Let the workers count. [default: if a broker is set]"),
]


def _every(name: str, job: str) -> object:
    default = f"{settings.variable(name)}, or {settings.INTERVALS[name]}s"
    return typer.Option(metavar="TIME", help=f"How often to {job}. [default: {default}]")


class _LogLine(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def _keep_log() -> None:
    """Give every line, Celery's too, its time and process."""
    handler = logging.StreamHandler()
    handler.setFormatter(
        _LogLine("%(asctime)s %(levelname)s [%(process)d] %(message)s", "%Y-%m-%dT%H:%M:%S%z")
    )
    logging.getLogger("lexdb").handlers.clear()
    logging.basicConfig(handlers=[handler], force=True)


def _set_up(db: str | None, broker: str | None) -> None:
    """Check both servers, and name them where the Celery application looks."""
    from lexdb.service.queueing import check_broker

    os.environ["LEXDB_BROKER_URL"] = settings.broker_url(broker)
    if db:
        os.environ["LEXDB_URL"] = db
    with open_lexicon(db, create=True) as lexicon:
        check_broker(lexicon.database, broker)
    _keep_log()


@app.command()
def worker(
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", "--concurrency", min=1, help="Processes. [default: one a core]"),
    ] = None,
    broker: Broker = None,
    db: Db = None,
) -> None:
    """Count queued chunks and do the scheduled jobs, until stopped."""
    from lexdb.ingest.threads import cores
    from lexdb.workers.processes import run_worker

    _set_up(db, broker)
    raise typer.Exit(run_worker(jobs or cores()))


@app.command()
def beat(
    sweep_every: Annotated[str | None, _every("sweep_every", "requeue lost chunks")] = None,
    decide_every: Annotated[str | None, _every("decide_every", "rerun the tests, if counts changed")] = None,
    evaluate_every: Annotated[str | None, _every("evaluate_every", "score against every dictionary")] = None,
    broker: Broker = None,
    db: Db = None,
) -> None:
    """Have the workers sweep, decide and evaluate on a schedule. Times are such as 30s, 10m or 6h."""
    from lexdb.workers.processes import run_beat

    given = {"sweep_every": sweep_every, "decide_every": decide_every, "evaluate_every": evaluate_every}
    for name, value in given.items():
        every = settings.seconds(value, f"--{name.replace('_', '-')}") if value else settings.interval(name)
        os.environ[settings.variable(name)] = f"{every:f}"
    _set_up(db, broker)
    run_beat()


@app.command()
def watch(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="The folder, with those inside it.")],
    corpus: Corpus = "main",
    reader: Reader = None,
    jobs: Jobs = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let an edited file replace its old text.")
    ] = False,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    text_field: TextField = None,
    settle: Annotated[str, typer.Option(metavar="TIME", help="How long a file must be unchanged.")] = "5s",
    decide_every: Annotated[
        str,
        typer.Option(metavar="TIME", help="With no broker, how often to rerun the tests if counts changed."),
    ] = "10s",
    queue: Queue = None,
    broker: Broker = None,
    db: Db = None,
) -> None:
    """Ingest a folder's new and grown files as they arrive, until stopped."""
    lexicon = open_lexicon(db, create=True)
    _keep_log()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        lexicon.watch(
            folder,
            corpus=corpus,
            reader=reader,
            jobs=jobs,
            replace=replace,
            input_format=input_format,
            encoding=encoding,
            text_field=text_field,
            settle=settle,
            decide_every=decide_every,
            queue=queue,
            broker=broker,
        )


@app.command()
def status(
    parked: Annotated[bool, typer.Option("--parked", help="List the parked chunks instead.")] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Fail if work is waiting and nothing moves.")
    ] = False,
    stalled_after: Annotated[str, typer.Option(metavar="TIME", help="How long nothing may move.")] = "5m",
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Show the backlog, the rate, the time left, the last run and what has failed."""
    lexicon = open_lexicon(db, create=True)
    summary = lexicon.status(stalled_after=stalled_after)
    (row,) = summary
    if parked:
        emit(lexicon.status(parked=True), form)
    else:
        emit(
            Table(("status", "value"), row.items(), summary.notes) if form == Format.table else summary, form
        )
    if check and not row["healthy"]:
        say(
            f"lexdb: chunks are waiting ({row['waiting']:,}), and none has been finished for "
            f"{row['idle_seconds']:,} s: see that a worker and beat are running, or run `lexdb retry`"
        )
        raise typer.Exit(1)


@app.command()
def retry(
    jobs: Jobs = None,
    queue: Queue = None,
    wait: Annotated[bool, typer.Option("--wait", help="Wait until the workers have counted them.")] = False,
    broker: Broker = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Try the parked chunks again."""
    lexicon = open_lexicon(db)
    run_and_report(
        lambda bars: lexicon.retry(jobs, queue=queue, wait=wait, broker=broker, progress=bars), form
    )
