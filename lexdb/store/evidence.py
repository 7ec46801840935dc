"""Reading pooled counts for the hypothesis tests."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, Text, cast, func, select

from lexdb.decide.evidence import Evidence
from lexdb.store import state
from lexdb.store.tables import FRAME_NUMBERS, cue_counts
from lexdb.store.vocabulary import Vocabulary

_GROUPS_AT_ONCE = 5000
_CUE_BITS = 15


def pooled_evidence(connection: Connection, corpora: Sequence[str]) -> Evidence:
    """The counts of a pool of corpora. They travel joined into strings, at a third of the cost of rows."""
    c = cue_counts.c
    number = (c.count * 2 + c.voice) * (1 << _CUE_BITS) + c.cue
    joined = (func.aggregate_strings(column, "\n") for column in (c.marker, cast(number, Text)))
    query = select(c.verb, c.frame, func.count(), *joined).where(c.part_id.in_(state.parts(corpora)))
    verbs, markers = Vocabulary(), Vocabulary()
    pieces = [np.zeros((4, 0), np.int64)]
    with connection.execute(query.group_by(c.verb, c.frame).order_by(c.verb)) as result:
        while rows := result.cursor.fetchmany(_GROUPS_AT_ONCE):
            verb, frame, size, marker, numbers = map(list, zip(*rows, strict=True))
            groups = np.repeat([verbs.numbers(verb) - 1, list(map(FRAME_NUMBERS.get, frame))], size, axis=1)
            members = (
                markers.numbers("\n".join(marker).split("\n")),
                np.fromstring("\n".join(numbers), np.int64, sep="\n"),
            )
            pieces.append(np.vstack([groups, *members]))
    verb_of, frame_of, marker_of, packed = np.hstack(pieces)
    marker_of = np.argsort(np.argsort(np.array(markers.words(), object)))[marker_of]
    shape = len(verbs), len(FRAME_NUMBERS), len(markers), 2, 1 << _CUE_BITS
    count, voice_and_cue = np.divmod(packed, 2 << _CUE_BITS)
    keys = np.ravel_multi_index(
        (verb_of, frame_of, marker_of, *np.divmod(voice_and_cue, 1 << _CUE_BITS)), shape
    )
    keys, row = np.unique(keys, return_inverse=True)
    totals = np.bincount(row, count).astype(np.int64)
    return Evidence(
        verbs.words()[1:], sorted(markers.words()), *np.array([*np.unravel_index(keys, shape), totals])
    )
