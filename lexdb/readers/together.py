"""Reading many short texts in one call, at about the cost of one long text, and parting the result."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Protocol, runtime_checkable

import numpy as np

from lexdb.readers import reading as r
from lexdb.readers.cues import SITE_KINDS


@runtime_checkable
class JointReader(Protocol):
    def read_joined(self, text: bytes, starts: Sequence[int]) -> r.Reading:
        """Read texts that begin at `starts`. The attachments of text i have i * SITE_KINDS added to SITE."""


def read_together(reader: r.Reader, texts: Sequence[bytes]) -> list[r.Reading]:
    """The same counts as reading each text by itself."""
    if len(texts) < 2 or not isinstance(reader, JointReader):
        return [reader.read(text) for text in texts]
    starts = [0, *accumulate(map(len, texts[:-1]))]
    whole, pieces = reader.read_joined(b"".join(texts), starts), np.arange(len(texts) + 1)
    uses, sites = whole.uses, whole.attachments
    use_owner = np.searchsorted(starts, uses[:, r.START], side="right") - 1
    site_owner, sites[:, r.SITE] = np.divmod(sites[:, r.SITE], SITE_KINDS)
    uses[:, r.START : r.SENTENCE_END + 1] -= np.array(starts, np.int32)[use_owner, None]

    size = len(whole.words)
    use_words = use_owner[:, None] * size + uses[:, r.WORD_COLUMNS]
    site_words = site_owner[:, None].astype(np.int64) * size + sites[:, [r.HEAD, r.PREPOSITION]]
    kept = np.unique(np.concatenate([pieces * size, use_words.ravel(), site_words.ravel()]))
    first_word = np.searchsorted(kept, pieces * size)
    uses[:, r.WORD_COLUMNS] = np.searchsorted(kept, use_words) - first_word[use_owner, None]
    sites[:, [r.HEAD, r.PREPOSITION]] = np.searchsorted(kept, site_words) - first_word[site_owner, None]

    words = np.array(whole.words, object)[kept % size].tolist()
    edges = np.column_stack([first_word, *(np.searchsorted(o, pieces) for o in (use_owner, site_owner))])
    return [r.Reading(words[a:x], uses[b:y], sites[c:z]) for (a, b, c), (x, y, z) in pairwise(edges.tolist())]
