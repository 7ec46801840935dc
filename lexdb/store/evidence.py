"""Reading pooled counts for the hypothesis tests."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, Table

from lexdb.decide.evidence import Evidence
from lexdb.frames import VOICES
from lexdb.store.spreading import spread
from lexdb.store.tables import KINDS, cue_lists


def pooled_evidence(connection: Connection, corpora: Sequence[str], table: Table = cue_lists) -> Evidence:
    words, (head, frame, marker, numeral, count) = spread(connection, table, corpora)
    (verbs, verb), (markers, marker), (numerals, numeral) = (
        renumbered(words, column) for column in (head, np.append(marker, 0), numeral)
    )
    cue, voice = np.divmod(np.array(numerals, np.int64)[numeral], len(VOICES))
    shape = len(verbs) + 1, len(KINDS[table]), len(markers), len(VOICES), cue.max(initial=0) + 1
    keys, row = np.unique(
        np.ravel_multi_index((verb, frame, marker[:-1], voice, cue), shape), return_inverse=True
    )
    totals = np.bincount(row, count).astype(np.int64)
    return Evidence(verbs, markers, *np.array([*np.unravel_index(keys, shape), totals]))


def renumbered(words: list[str], column: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The words that a column names, and the column as places among them."""
    used = np.bincount(column, minlength=len(words)) > 0
    return np.array(words, object)[used].tolist(), (np.cumsum(used) - 1)[column]
