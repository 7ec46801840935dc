"""Run every benchmark, or the named ones. Each is also a program: `python -m benchmarks.NAME --help`."""

import argparse
import subprocess
import sys
import time
from pathlib import Path


def main() -> None:
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    names = [module.stem for module in modules if '"--data"' in module.read_text()]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder of corpora, dictionaries and treebanks"
    )
    options = parser.parse_args()
    failed = []
    for name in options.names or names:
        print(f"\n== {name}, from {time.strftime('%H:%M')}", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}", "--data", options.data]):
            failed.append(name)
    sys.exit(f"These did not finish: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
