"""Random faults on real processes while the corpus is ingested, and then its counts against a clean run's."""

import argparse
import gzip
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.measuring import report
from tests.contents import contents, learned_afresh
from tests.servers import Postgres, Redis
from tests.service.chaos import Chaos
from tests.service.cluster import Cluster, querying

CHUNK_BYTES = 100_000
SECONDS_PER_MEGABYTE = "2"  # Brent's reader is slowed, or there would be no work left to strike


def loads(corpus: Path, folder: Path) -> Iterator[list[Path]]:
    """The corpus, a few files at a time, again and again under new first lines."""
    files = sorted(corpus.rglob("*.gz"))
    for number in count(0, 5):
        load = {folder / f"{n}.txt": files[n % len(files)] for n in range(number, number + 5)}
        for path, original in load.items():
            path.write_bytes(f"Text {path.stem}\n\n".encode() + gzip.decompress(original.read_bytes()))
        yield list(load)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options, began = parser.parse_args(), time.perf_counter()
    with (
        tempfile.TemporaryDirectory() as name,
        Postgres() as postgres,
        Redis() as redis,
        Cluster(folder := Path(name), postgres.new_database(), redis, postgres) as cluster,
        querying(cluster.url, pause=2) as answers,
        cluster.order("slow", SECONDS_PER_MEGABYTE),
    ):
        texts = loads(options.data / "corpus", folder)
        chaos = Chaos(cluster, texts, options.seed, ("--chunk-bytes", CHUNK_BYTES))
        chaos.run(options.faults)
        found, expected, status = (
            contents(cluster.lexicon),
            learned_afresh(chaos.kept, reader="brent"),
            cluster.status(),
        )
        retried = cluster.lexicon.sql("SELECT id FROM chunks WHERE attempts > 1")
    for fault, times in sorted(chaos.dealt.items()):
        report(f"  {fault.replace('_', ' ')}", times)
    report("faults", chaos.dealt.total(), least=200)
    report("million words", status["words"] / 1e6)
    report("chunks", status["chunks"])
    report("  of which taken more than once", len(retried))
    report("  of which parked", status["parked"], most=0)
    report(
        "rows that differ from a clean run's", sum(len({*found[v]} ^ {*expected[v]}) for v in found), most=0
    )
    report("queries meanwhile, each of which saw a whole lexicon", len(answers))
    report("minutes", (time.perf_counter() - began) / 60)


if __name__ == "__main__":
    main()
