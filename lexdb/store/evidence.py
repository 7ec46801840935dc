"""Reading pooled counts for the hypothesis tests."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, func, select

from lexdb.decide.evidence import Evidence
from lexdb.frames import FRAMES
from lexdb.store import state
from lexdb.store.tables import cue_counts
from lexdb.store.vocabulary import Vocabulary

_FRAME_NUMBERS = {name: number for number, name in enumerate([*FRAMES, ""])}
_ROWS_AT_ONCE = 10_000


def pooled_evidence(connection: Connection, corpora: Sequence[str]) -> Evidence:
    """The counts of a pool of corpora."""
    c = cue_counts.c
    key = c.verb, c.frame, c.marker, c.voice, c.cue
    pooled = select(*key, func.sum(c.count).cast(c.count.type)).where(c.part_id.in_(state.parts(corpora)))
    verbs, markers = Vocabulary(), Vocabulary()
    pieces = [np.zeros((6, 0), np.int64)]
    with connection.execute(pooled.group_by(*key).order_by(*key)) as result:
        while rows := result.cursor.fetchmany(_ROWS_AT_ONCE):
            verb, frame, marker, *numbers = map(list, zip(*rows, strict=True))
            frames = list(map(_FRAME_NUMBERS.__getitem__, frame))
            pieces.append(
                np.array([verbs.numbers(verb) - 1, frames, markers.numbers(marker), *numbers], np.int64)
            )
    columns = np.concatenate(pieces, axis=1)
    columns[2] = np.argsort(np.argsort(np.array(markers.words(), object)))[columns[2]]
    return Evidence(verbs.words()[1:], sorted(markers.words()), *columns)
