"""Rebuild the reference lexicon that the package ships, from the corpus without its biomedical part."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from lexdb import Lexicon
from lexdb.explore.snapshot_file import REFERENCE

CREDIT = (
    "Counted in English novels published by 1928 (Computational Stylistics Group), Wikipedia (CC BY-SA), "
    "the Open American National Corpus (anc.org) and State of the Union addresses."
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reference", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds core/ and more/")
    folders = [
        folder for folder in sorted(parser.parse_args().corpus.glob("*/*/")) if folder.name != "biomed"
    ]
    with TemporaryDirectory() as work, Lexicon(Path(work, "reference.db")) as lexicon:
        lexicon.ingest(folders)
        print(*lexicon.save_snapshot(REFERENCE, credit=CREDIT))


if __name__ == "__main__":
    main()
