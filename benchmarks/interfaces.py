"""What each job costs on the command line, in Python and in SQL: on both databases, tiny and large."""

import argparse
import os
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.measuring import LEXDB, measure, report
from lexdb import Lexicon
from tests.commands import EXAMPLES, ROOT
from tests.servers import Postgres

FERRY, HARBOUR = sorted((EXAMPLES / "corpus").iterdir())

#: Each command, and the same in Python.
JOBS: dict[str, Callable[[Lexicon], object]] = {
    "show tell": lambda db: db.show("tell"),
    "show tell --corpus a": lambda db: db.show("tell", corpora="a"),
    "export": lambda db: db.export(),
    "export --format dictionary": lambda db: db.dictionary(),
    "evaluate --min-tokens 5": lambda db: db.evaluate(min_tokens=5),
    "decide": lambda db: db.decide(),
    "status": lambda db: db.status(),
    "history": lambda db: db.history(),
    "examples tell np_inf": lambda db: db.examples("tell", "np_inf"),
    "bias give tell": lambda db: db.bias(["give", "tell"]),
    "verbs --alternation dative": lambda db: db.verbs(alternation="dative"),
    "compare a b": lambda db: db.compare("a", "b"),
    "fillers give": lambda db: db.fillers("give"),
    "similar give": lambda db: db.similar("give"),
    "review": lambda db: db.review(),
}


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def first_runs(folder: Path) -> None:
    for reader in ("parser", "manning", "brent"):
        learn = "env", f"NUMBA_CACHE_DIR={folder / reader}", LEXDB, "learn", FERRY, "--reader", reader, "--db"
        report(
            f"first learn --reader {reader}, compiling, seconds",
            measure(*learn, folder / f"{reader}1.db").seconds,
            most=30,
        )
        report(f"second learn --reader {reader}, seconds", measure(*learn, folder / f"{reader}2.db").seconds)


def costs(url: str, new_text: Path) -> dict[str, tuple[float | None, float | None]]:
    """Seconds as a whole process, and as a second call on an open Lexicon."""
    found: dict[str, tuple[float | None, float | None]] = {}
    with Lexicon(url) as db:
        for command, call in JOBS.items():
            call(db)
            found[command] = measure(LEXDB, *command.split(), "--db", url).seconds, seconds(partial(call, db))
        for name in ("learn", "remove"):
            found[f"{name} (one small file)"] = (
                measure(LEXDB, name, new_text, "--corpus", "a", "--db", url).seconds,
                None,
            )
        cookbook = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/sql.md").read_text(), re.DOTALL)
        slowest, query = max((seconds(partial(db.sql, query)), query) for query in cookbook)
        found["sql (the cookbook's slowest)"] = measure(LEXDB, "sql", query, "--db", url).seconds, slowest
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=("first", "jobs"))
    options = parser.parse_args()
    corpus = options.data / "corpus"
    sizes = {
        "tiny": (FERRY, HARBOUR, EXAMPLES / "dictionary.tsv"),
        "large": (corpus / "core", corpus / "more", options.data / "gold/oald.tsv"),
    }
    with tempfile.TemporaryDirectory() as name, Postgres() as server:
        folder, columns = Path(name), {}
        if options.only != "jobs":
            first_runs(folder)
        if options.only == "first":
            return
        (folder / "new.txt").write_text(HARBOUR.read_text().replace("council", "board"))
        for size, (a, b, gold) in sizes.items():
            path, backup, url = (
                os.fspath(folder / f"{size}.db"),
                folder / f"{size}.backup",
                server.new_database(),
            )
            with Lexicon(path) as db:
                db.ingest(a, corpus="a")
                db.learn(b, corpus="b")
                db.gold.add("gold", gold)
            report(f"{size}: backup, seconds", measure(LEXDB, "backup", backup, "--db", path).seconds)
            report(
                f"{size}: restore to PostgreSQL, seconds",
                measure(LEXDB, "restore", backup, "--db", url).seconds,
            )
            for kind, location in (("SQLite", path), ("PostgreSQL", url)):
                columns[f"{kind}, {size}"] = costs(location, folder / "new.txt")

    print("\nSeconds for the whole command, and in brackets for a call in Python\n")
    print("| Command |", " | ".join(columns), "|\n|" + "---|" * (len(columns) + 1))
    for command in next(iter(columns.values())):
        cells = (
            f"{whole:.1f}" + (f" ({call:.3f})" if call else "")
            for whole, call in (c[command] for c in columns.values())
        )
        print(f"| `{command}` |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
