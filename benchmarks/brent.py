"""The whole `learn --reader brent` process beside a plain Python counter, on the whole corpus."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import LEXDB, measure, report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    corpus = parser.parse_args().data / "corpus"
    with tempfile.TemporaryDirectory() as folder:
        learn = LEXDB, "learn", corpus, "--reader", "brent", "--db"
        costs = [measure(*learn, Path(folder, f"{n}.db")) for n in range(4)][1:]  # the first may compile
    ours = sorted(costs, key=lambda cost: cost.seconds)[1]
    peer = measure(sys.executable, Path(__file__).with_name("plain_counter.py"), corpus)
    report("plain counter, seconds", peer.seconds)
    report("learn --reader brent, seconds (median of 3)", ours.seconds)
    report("learn --reader brent, CPU seconds", ours.cpu_seconds)
    report("times as fast as the plain counter", peer.seconds / ours.seconds, least=8)
    report("peak memory, MB", ours.megabytes, most=500)


if __name__ == "__main__":
    main()
