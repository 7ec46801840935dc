"""The corpora that the tests are fitted and scored on, read once into databases that can be kept."""

from functools import cache
from pathlib import Path

import numpy as np

import lexdb
from lexdb.decide.evidence import Evidence

TREEBANKS = ("ud/ewt-train.conllu.gz", "ud/gum-train.conllu.gz", "penn/masc-train.mrg.gz")
#: About a million of core's 5.2 million words.
MILLION = 1 / 5.2


def thinned(evidence: Evidence, share: float) -> Evidence:
    """A seeded random sample of the verb tokens."""
    count = np.random.default_rng(0).binomial(evidence.count, share)
    kept = count > 0
    verbs, verb = np.unique(evidence.verb[kept], return_inverse=True)
    columns = (
        column[kept] for column in (evidence.frame, evidence.marker, evidence.voice, evidence.cue, count)
    )
    return Evidence([evidence.verbs[number] for number in verbs], evidence.markers, verb, *columns)


class Counted:
    """A database for each reader in `work`, with a corpus for each subfolder, named like `core-fiction`."""

    def __init__(self, data: Path, work: Path, jobs: int | None) -> None:
        self.data, self.work, self.jobs = data, work, jobs
        self.pool, self.samples = cache(self._pool), cache(self._samples)

    def _pool(self, reader: str, part: str) -> Evidence:
        """The counts of the subfolders whose names hold `part`. Only the parser reads more than core."""
        path = self.work / f"{reader}.db"
        folders = sorted(self.data.glob("corpus/*/*" if reader == "parser" else "corpus/core/*"))
        corpora = {f"{folder.parent.name}-{folder.name}": [folder] for folder in folders}
        if part == "treebanks":
            path = self.work / "treebanks.db"
            corpora = {part: [self.data / "treebanks" / name for name in TREEBANKS]}
        if not path.exists():
            with lexdb.Lexicon(unfinished := path.with_suffix(".part")) as lexicon:
                for corpus, paths in corpora.items():
                    lexicon.ingest(*paths, corpus=corpus, reader=reader, jobs=self.jobs)
            unfinished.rename(path)
        with lexdb.Lexicon(path) as lexicon:
            return lexicon.evidence([corpus for corpus in corpora if part in corpus])

    def _samples(self, reader: str) -> list[Evidence]:
        """What a reader's parameters are fitted on, largest first: several sizes and kinds of text."""
        core = self.pool(reader, "core")
        samples = [core, thinned(core, MILLION), thinned(core, 0.02), thinned(core, 0.001)]
        if reader != "parser":
            return [*samples, self.pool(reader, "fiction")]
        kinds = (self.pool(reader, part) for part in ("more", "fiction", "encyclopedia", "treebanks"))
        return [self.pool(reader, ""), *samples, *kinds]
