"""Verbs that are used alike: the cosine of their positive PMI with frames, markers and fillers."""

import numpy as np
from scipy import sparse

from lexdb.decide.evidence import Evidence
from lexdb.frames import FRAMES, NO_FRAME, SLOTS, VOICES
from lexdb.store.lists import Lists
from lexdb.table import Table

COLUMNS = "verb", "similar", "similarity", "reasons"
#: The part of a cosine that frames make, and each of the slots. Prepositions' objects tell the most.
_FRAME_WEIGHT, _SLOT_WEIGHTS = 0.1, (0.15, 0.2, 0, 0.55)
_FILLER_POWER = 0.75  # raises rare fillers' probabilities, and so lowers their PMI
_FRAME_DOUBT = 5  # a frame seen so often has half its PMI: a rarer one may be a misreading
_NEIGHBOUR_COUNT = 20  # a rarer verb is no one's neighbour, unless the corpus is small
_NEIGHBOURS = 200
_REASONS = 5


class Space:
    """A unit vector for each verb."""

    def __init__(self, evidence: Evidence, fillers: Lists) -> None:
        self.verbs = {verb: row for row, verb in enumerate(evidence.verbs)}
        self._evidence, self._words = evidence, fillers.words
        self.counts = np.bincount(evidence.verb, evidence.count)
        frames, self._frames = _frame_features(evidence)
        words, self._fillers = _filler_features(fillers, self.verbs)
        blocks = [_unit(_ppmi(frames, 1, _FRAME_DOUBT)) * _FRAME_WEIGHT**0.5]
        for slot, weight in enumerate(_SLOT_WEIGHTS):
            first, last = np.searchsorted(self._fillers[0], [slot, slot + 1])
            blocks.append(_unit(_ppmi(words[:, first:last], _FILLER_POWER, 0)) * weight**0.5)
        self._vectors = _unit(sparse.hstack(blocks, format="csr"))
        self._vectors.eliminate_zeros()

    def nearest(self, verb: str, limit: int | None) -> Table:
        row = self.verbs[verb]
        cosines = self._vectors @ self._vectors[[row]].toarray()[0]
        common = self.counts >= min(_NEIGHBOUR_COUNT, np.sort(self.counts)[-_NEIGHBOURS:][0])
        order = np.argsort(-cosines.round(12), kind="stable")
        others = order[common[order] & (order != row) & (cosines[order] > 0)][:limit]
        names = self._evidence.verbs
        return Table(COLUMNS, ((verb, names[n], *self.likeness(verb, names[n])) for n in others))

    def likeness(self, first: str, second: str) -> tuple[float, str]:
        """The cosine, and the shared features that add most to it."""
        shared = self._vectors[[self.verbs[first]]].multiply(self._vectors[[self.verbs[second]]]).tocsr()
        best = shared.indices[np.lexsort((shared.indices, -shared.data))[:_REASONS]]
        return min(float(shared.sum()), 1.0), "; ".join(map(self._name, best))

    def _name(self, feature: int) -> str:
        if feature < self._frames.shape[1]:
            frame, marker, voice = self._frames[:, feature]
            return " ".join(
                filter(None, [VOICES[voice] * voice, FRAMES[frame], self._evidence.markers[marker]])
            )
        slot, marker, word = self._fillers[:, feature - self._frames.shape[1]]
        return f"{self._words[marker] or SLOTS[slot]} {self._words[word]}"


def _frame_features(e: Evidence) -> tuple[sparse.csr_array, np.ndarray]:
    seen = e.frame != NO_FRAME
    return _matrix(len(e.verbs), e.verb[seen], np.array([e.frame, e.marker, e.voice])[:, seen], e.count[seen])


def _filler_features(lists: Lists, verbs: dict[str, int]) -> tuple[sparse.csr_array, np.ndarray]:
    cells = lists.counts.tocoo()
    rows = np.array([verbs.get(word, 0) for word in lists.words])[lists.head[cells.row]]
    return _matrix(
        len(verbs), rows, np.array([lists.kind[cells.row], lists.marker[cells.row], cells.col]), cells.data
    )


def _matrix(
    verbs: int, rows: np.ndarray, keys: np.ndarray, counts: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    """Counts by verb and distinct key, and those keys."""
    shape = tuple(keys.max(axis=1, initial=0) + 1)
    numbers = np.ravel_multi_index(tuple(keys), shape)
    # Asking for the index brings a stable sort, which is quicker on these long sorted runs.
    features, _, columns = np.unique(numbers, return_index=True, return_inverse=True)
    matrix = sparse.csr_array((counts.astype(float), (rows, columns)), (verbs, len(features)))
    return matrix, np.array(np.unravel_index(features, shape))


def _ppmi(counts: sparse.csr_array, power: float, doubt: float) -> sparse.csr_array:
    cells, weights = counts.tocoo(), counts.sum(axis=0) ** power
    pmi = np.log(cells.data * weights.sum() / (counts.sum(axis=1)[cells.row] * weights[cells.col]))
    pmi *= cells.data / (cells.data + doubt)
    return sparse.csr_array((pmi[pmi > 0], (cells.row[pmi > 0], cells.col[pmi > 0])), counts.shape)


def _unit(vectors: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ vectors
