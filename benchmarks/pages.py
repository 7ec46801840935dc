"""A verb's entry on the core corpus and on the whole one, the other pages, and the start of `lexdb show`."""

import argparse
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import fmean

import httpx
from sqlalchemy import event

from benchmarks.measuring import LEXDB, measure, report
from lexdb import Lexicon
from tests.web.serving import served

#: From the commonest verbs, which have the longest entries, to rare ones.
VERBS = "have", "go", "make", "take", "told", "look", "give", "persuade", "rely", "donate", "Whispers", "thaw"
OTHER_PAGES = (
    *("/", "/search?q=persaude", "/frame/np", "/history", "/verbs?alternation=dative"),
    *("/fillers/have", "/similar/have", "/bias/have", "/examples/have"),
)
ROUNDS = 25
SIZES = "core", "whole"


def milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)


def get(client: httpx.Client, prefix: str, name: str = "") -> None:
    client.get(prefix + name).raise_for_status()


def entries(way: str, fetchers: Iterable[Callable[[str], object]]) -> None:
    """The mean of each verb's best time. The databases take turns, so that other work slows both alike."""
    times, turns = defaultdict(list), list(zip(SIZES, fetchers, strict=True))
    for _ in range(ROUNDS):
        turns.reverse()
        for verb in VERBS:
            for size, fetch in turns:
                times[size, verb].append(milliseconds(partial(fetch, verb)))
    core, whole = ([min(times[size, verb]) for verb in VERBS] for size in SIZES)
    report(f"{way}: core corpus, ms", fmean(core), most=20)
    report(f"{way}: whole corpus, ms", fmean(whole), most=20)
    report(f"{way}: whole corpus, slowest verb, ms", max(whole), most=20)
    report(f"{way}: whole over core", fmean(whole) / fmean(core), most=1)


def queries(lexicons: Iterable[Lexicon]) -> None:
    counts = []
    for lexicon in lexicons:

        def count(*_: object) -> None:
            counts[-1] += 1

        event.listen(lexicon.database.engine, "before_cursor_execute", count)
        for verb in VERBS:
            counts.append(0)
            lexicon.entry(verb)
        event.remove(lexicon.database.engine, "before_cursor_execute", count)
    report("statements for an entry, fewest", min(counts))
    report("statements for an entry, most", max(counts), most=min(counts))


def start_up(db: str) -> None:
    peer = sys.executable, "-c", "import sqlalchemy.orm, typer, rich"
    for verb in ("tell", "told"):
        pairs = [(measure(LEXDB, "show", verb, "--db", db), measure(*peer)) for _ in range(9)]
        for clock, name in (("seconds", "elapsed"), ("cpu_seconds", "CPU")):
            ours, theirs = (min(getattr(cost, clock) for cost in costs) for costs in zip(*pairs, strict=True))
            report(f"lexdb show {verb}: {name}, ms (best of 9)", 1000 * ours)
            report(f"lexdb show {verb}: {name}, over the bare imports", ours / theirs, most=1.5)


def build(data: Path, corpus: str, db: Path) -> str:
    measure(LEXDB, "learn", data / corpus, "--db", db)
    measure(LEXDB, "gold", "add", "oald", data / "gold/oald.tsv", "--db", db)
    return str(db)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data", type=Path)
    source.add_argument("--databases", nargs=2, metavar=("CORE", "WHOLE"), help="use these, and build none")
    given = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        databases = given.databases or [
            build(given.data, corpus, folder / f"{size}.db")
            for size, corpus in zip(SIZES, ("corpus/core", "corpus"), strict=True)
        ]
        lexicons = [stack.enter_context(Lexicon(db)) for db in databases]
        clients = [stack.enter_context(served(db)) for db in databases]
        for size, lexicon in zip(SIZES, lexicons, strict=True):
            report(f"{size} corpus, millions of words", lexicon.overview()["run"]["words"] / 1e6)
        queries(lexicons)
        entries("Lexicon.entry", (lexicon.entry for lexicon in lexicons))
        for prefix in ("/api/verb/", "/verb/"):
            entries(f"GET {prefix}VERB", (partial(get, client, prefix) for client in clients))
        for path in OTHER_PAGES:
            first, *later = (milliseconds(partial(get, clients[1], path)) for _ in range(4))
            report(f"GET {path}: first, ms", first)
            report(f"GET {path}: later, ms", min(later))
        start_up(databases[1])


if __name__ == "__main__":
    main()
