"""How the store and the workers scale: python -m benchmarks.scale --data DIR [PART...]

size     the database against the plain text, and `decide` against `ingest`, on both databases
workers  two workers on PostgreSQL against two local jobs
writers  32 processes that replay real increments into PostgreSQL
growth   time, memory and size at ten times the corpus
"""

import argparse
import gzip
import os
import tempfile
from pathlib import Path

from benchmarks.measuring import LEXDB, Cost, measure, report
from benchmarks.writers import replay
from lexdb import Lexicon
from tests.commands import EXAMPLES
from tests.contents import contents
from tests.servers import Postgres, Redis
from tests.service.cluster import Cluster

COPIES = 10
#: As in docker-compose.yml. Commits are flushed to disk.
POSTGRES = "shared_buffers=512MB", "max_wal_size=4GB", "max_connections=200"
#: Each copy of the corpus spells these its own way, so that the vocabulary keeps growing as new text's does.
RESPELT = b"tio", b"men", b"anc", b"ist", b"ter"


class Bench:
    def __init__(self, corpus: Path, folder: Path, reader: str, learned: Path | None) -> None:
        self.corpus, self.folder, self.reader, self.learned = corpus, folder, reader, learned
        self.files = sorted(corpus.rglob("*.gz"))
        self.plain = sum(len(gzip.decompress(file.read_bytes())) for file in self.files)
        measure(LEXDB, "learn", EXAMPLES / "corpus", "--reader", reader, "--db", folder / "compile.db")

    def ingest(self, text: Path, database: object) -> Cost:
        return measure(LEXDB, "ingest", text, "--reader", self.reader, "--jobs", 2, "--db", database)

    def size(self) -> None:
        with Postgres(*POSTGRES) as postgres:
            for name, url in (("SQLite", self.folder / "size.db"), ("PostgreSQL", postgres.new_database())):
                ingest, decide = self.ingest(self.corpus, url), measure(LEXDB, "decide", "--db", url)
                report(f"{name}: ingest, seconds", ingest.seconds)
                report(f"{name}: decide / ingest, time", decide.seconds / ingest.seconds, most=0.1)
                report(f"{name}: database / plain text, bytes", stored_bytes(url) / self.plain, most=1)
        self.learned = self.learned or self.folder / "size.db"

    def workers(self) -> None:
        local = self.folder / "local.db"
        measure(LEXDB, "ingest", EXAMPLES / "corpus", "--reader", self.reader, "--db", local)
        alone = self.ingest(self.corpus, local)
        with (
            Postgres(*POSTGRES) as postgres,
            Redis() as redis,
            Cluster(self.folder, postgres.new_database(), redis, settings={}) as cluster,
        ):
            cluster.lexicon.ingest(EXAMPLES / "corpus", reader=self.reader)
            for worker in [cluster.start("worker", "--jobs", 1) for _ in range(2)]:
                worker.says("Working for")
            queue = "--queue", "--wait", "--db", cluster.url, "--broker", redis.url()
            queued = measure(LEXDB, "ingest", self.corpus, *queue)
            with Lexicon(local) as lexicon:
                assert contents(cluster.lexicon) == contents(lexicon), "the workers' counts differ"
            report("two local jobs on SQLite, seconds", alone.seconds)
            report("two workers on PostgreSQL, seconds", queued.seconds)
            report("workers' throughput / local", alone.seconds / queued.seconds, least=0.85)
            report("PostgreSQL: database / plain text, bytes", stored_bytes(cluster.url) / self.plain, most=1)
        self.learned = self.learned or local

    def writers(self) -> None:
        if self.learned is None:
            self.learned = self.folder / "learned.db"
            self.ingest(self.corpus, self.learned)
        with Postgres(*POSTGRES) as postgres:
            replay(self.learned, postgres.new_database())

    def growth(self) -> None:
        """One process reads the corpus, and a second adds all the other copies to the same database."""
        database, copies = self.folder / "growth.db", self.folder / "copies"
        first, first_run = self.ingest(self.corpus, database), measure(LEXDB, "decide", "--db", database)
        first_bytes = stored_bytes(database)
        describe("the corpus", first, first_run, database)
        copies.mkdir()
        for number, file in enumerate(self.files):
            text = gzip.decompress(file.read_bytes())
            for letter in b"bcdfgklpvz"[: COPIES - 1]:
                (copies / f"{chr(letter)}{number}.txt").write_bytes(respelt(text, letter))
        rest, last_run = self.ingest(copies, database), measure(LEXDB, "decide", "--db", database)
        describe(f"{COPIES - 1} more copies", rest, last_run, database)
        report("CPU time / the corpus's", 1 + rest.cpu_seconds / first.cpu_seconds, most=1.1 * COPIES)
        report("size / the corpus's", stored_bytes(database) / first_bytes, most=1.1 * COPIES)
        report("peak memory / the corpus's", rest.megabytes / first.megabytes, most=1.25)


def respelt(text: bytes, letter: int) -> bytes:
    for letters in RESPELT:
        text = text.replace(letters, letters[:2] + bytes([letter]) + letters[2:])
    return text


def describe(name: str, ingest: Cost, decide: Cost, database: Path) -> None:
    with Lexicon(database) as lexicon:
        report(f"{name}: million words in the database", lexicon.status()[0]["words"] / 1e6)
    report(f"{name}: ingest, CPU seconds", ingest.cpu_seconds)
    report(f"{name}: ingest, peak MB", ingest.megabytes, most=500)
    report(f"{name}: decide, CPU seconds", decide.cpu_seconds)
    report(f"{name}: decide, peak MB", decide.megabytes)
    report(f"{name}: database, MB", stored_bytes(database) / 1e6)


def stored_bytes(database: str | Path) -> int:
    """As it stands, with no vacuum. PostgreSQL's includes its own catalogue, and not its log."""
    if isinstance(database, Path):
        return os.path.getsize(database)
    with Lexicon(database) as lexicon:
        return int(lexicon.sql("SELECT pg_database_size(current_database()) AS bytes")[0]["bytes"])


def main() -> None:
    parts = "size", "workers", "writers", "growth"
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--reader", default="parser", help="the targets are for the default")
    parser.add_argument("--corpus", default="corpus", help="a folder of the data, such as corpus/core")
    parser.add_argument(
        "--learned", type=Path, help="for writers: an SQLite lexicon of the corpus, to save time"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part named {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.data / options.corpus, Path(folder), options.reader, options.learned)
        for part in options.parts or parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
