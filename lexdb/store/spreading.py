"""Reading a table of lists into columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import Connection, Table, select

from lexdb.store import state
from lexdb.store.tables import KINDS

_ROWS_AT_ONCE = 500


def spread(
    connection: Connection, table: Table, corpora: Sequence[str]
) -> tuple[list[str], list[NDArray[np.int64]]]:
    """Sorted words, beginning with "", and the columns head, kind, marker, word and count.

    All but the kind and the count index the words. A key comes once for each part of the pool that has it.
    """
    vocabulary: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    kinds = {kind: number for number, kind in enumerate(KINDS[table])}

    def numbers(words: Iterable[str]) -> NDArray[np.int64]:
        return np.fromiter(map(vocabulary.__getitem__, words), np.int64)

    c = table.c
    query = select(c.head, c.kind, c.detail).where(c.part_id.in_(state.parts(corpora)))
    keys, members = [np.zeros((4, 0), np.int64)], [np.zeros((2, 0), np.int64)]
    with connection.execute(query) as result:
        while rows := result.cursor.fetchmany(_ROWS_AT_ONCE):
            heads, names, details = zip(*rows, strict=True)
            lists = orjson.loads(f"[{','.join(details)}]")
            groups = list(chain.from_iterable(map(dict.values, lists)))
            owners = np.repeat([numbers(heads), list(map(kinds.get, names))], list(map(len, lists)), axis=1)
            keys.append(np.vstack([owners, numbers(chain.from_iterable(lists)), list(map(len, groups))]))
            counts = np.fromiter(chain.from_iterable(map(dict.values, groups)), np.int64)
            members.append(np.array([numbers(chain.from_iterable(groups)), counts]))

    words = sorted(vocabulary)
    rank = np.argsort(numbers(words))
    (head, kind, marker, size), (word, counts) = np.hstack(keys), np.hstack(members)
    return words, [
        *(np.repeat(column, size) for column in (rank[head], kind, rank[marker])),
        rank[word],
        counts,
    ]
