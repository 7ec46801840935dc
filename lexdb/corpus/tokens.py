"""The one tokenizer: clean text to tokens, their word types and sentences.

Tokens follow the English Web Treebank (do n't, ca n't, can not, gon na, 's, U.S., 3.5), except that a
hyphenated word stays whole: split, `well-known`, `to-morrow` and `make-up` would show verbs and frames that
are not there. What is found in a unit depends on that unit alone.
"""

from dataclasses import dataclass

import numpy as np

from lexdb.corpus.boundaries import COMMA, token_end
from lexdb.corpus.characters import (
    BLANK,
    BREAK,
    FILL,
    LETTER,
    PADDING,
    SPACE,
    UPPER,
    Bytes,
    empty_hash,
    extend_hash,
    fold,
    hash_form,
)
from lexdb.corpus.english import FUSED_THREE, FUSED_TWO, english_table
from lexdb.corpus.sentences import Indexes, split_sentences
from lexdb.corpus.shapes import CAPITAL
from lexdb.corpus.words import Hashes, home_slot, look_up
from lexdb.kernels import kernel, leaf

#: Changes whenever the same text would give other tokens or sentences. The readers' versions include it.
VERSION = "1"
#: A longer token is known by its first so many bytes.
MAX_FORM = 100
_BYTES_PER_SLOT = 32  # enough for the word types of ordinary text; other text is scanned again


@dataclass(frozen=True)
class Tokens:
    """A text's tokens. A type is a form: lower case, with straight quotes, `--` for dashes and `...`."""

    starts: Indexes  # by token: its first byte
    ends: Indexes  # by token: the byte after its last
    types: Indexes  # by token: its type; types are numbered from 0 as they first appear
    shapes: Bytes  # by token: the bits of lexdb.corpus.shapes
    sentences: Indexes  # sentence s is the tokens from sentences[s] up to sentences[s + 1]
    vocabulary: Bytes  # the forms in UTF-8, each followed by a line feed
    offsets: Indexes  # type t is vocabulary[offsets[t] : offsets[t + 1] - 1]
    hashes: Hashes  # by type: what `lexdb.corpus.words.hash_words` gives for its form

    def words(self) -> list[str]:
        """The form of each type."""
        return self.vocabulary.tobytes().decode().split("\n")[:-1]


@leaf
def _form_end(forms: Bytes, start: int, end: int) -> int:
    if end - start > MAX_FORM:
        end = start + MAX_FORM
        while forms[end] & 0xC0 == 0x80:
            end -= 1
    return end


@leaf
def _add_form(forms: Bytes, start: int, end: int, vocabulary: Bytes, size: int) -> int:
    """Append a form and a line feed to the first `size` bytes of `vocabulary`, and return the new size."""
    for i in range(start, _form_end(forms, start, end)):
        vocabulary[size] = forms[i]
        size += forms[i] != FILL
    vocabulary[size] = 10
    return size + 1


@leaf
def _plain_word(kinds: Bytes, forms: Bytes, start: int) -> tuple[int, np.uint64, int]:
    """The end, hash and kinds of the run of letters at `start`, found in one pass. Most tokens are one."""
    at, key, seen = np.uint64(start), empty_hash(), 0
    while kinds[at] & LETTER:
        key, seen = extend_hash(key, forms[at]), seen | kinds[at]
        at += np.uint64(1)
    return np.int64(at), key, seen  # type: ignore[return-value]


@kernel
def _scan(
    kinds: Bytes,
    forms: Bytes,
    english: Hashes,
    slots: Indexes,
    columns: Indexes,
    shapes: Bytes,
    vocabulary: Bytes,
    offsets: Indexes,
    hashes: Hashes,
) -> tuple[int, int]:
    """Fill the arrays of `Tokens`, and count tokens and types; or give -1 twice if `hashes` is too short.

    The rows of `columns` are starts, ends and types. `slots` is a hash table of types, -1 where empty.
    """
    size = len(kinds) - PADDING
    at = tokens = types = 0
    fused_end, blanks = -1, BLANK
    while at < size:
        if kinds[at] & BLANK:
            blanks |= SPACE | kinds[at]
            at += 1
            continue
        end, key, seen = _plain_word(kinds, forms, at)
        if fused_end >= 0 or not 0 < end - at <= MAX_FORM or not (kinds[end] & BLANK or forms[end] == COMMA):
            end = fused_end if fused_end >= 0 else token_end(kinds, forms, at, english)
            key, seen, fused_end = hash_form(forms, at, _form_end(forms, at, end)), 0, -1
            for i in range(at, end):
                seen |= kinds[i]
        slot = home_slot(key, len(slots))
        while slots[slot] >= 0 and hashes[slots[slot]] != key:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            classes = look_up(english, key)
            if classes & (FUSED_TWO | FUSED_THREE):
                fused_end = end - (2 if classes & FUSED_TWO else 3)
                continue
            if types == len(hashes):
                return -1, -1
            slots[slot], hashes[types] = types, key
            offsets[types + 1] = _add_form(forms, at, end, vocabulary, offsets[types])
            types += 1
        columns[0, tokens], columns[1, tokens], columns[2, tokens] = at, end, slots[slot]
        shapes[tokens] = seen | blanks | CAPITAL * (kinds[at] == UPPER)
        tokens += 1
        blanks = kinds[end] & SPACE
        at = end + (blanks != 0)
    shapes[tokens] = SPACE | BREAK
    return tokens, types


def tokenize(text: bytes) -> Tokens:
    """Split clean text into tokens and sentences."""
    kinds, forms = fold(text)
    english, size = english_table(), len(text) + 1
    columns, shapes = np.empty((3, size), np.int32), np.empty(size, np.uint8)
    vocabulary = np.empty(2 * size, np.uint8)
    capacity, types = max(size // _BYTES_PER_SLOT, min(size, 4096)), -1
    while types < 0:
        slots = np.full(2 << capacity.bit_length(), -1, np.int32)
        offsets, hashes = np.zeros(capacity + 1, np.int32), np.empty(capacity, np.uint64)
        count, types = _scan(kinds, forms, english, slots, columns, shapes, vocabulary, offsets, hashes)
        capacity *= 4
    starts, ends, ids = columns[0, :count], columns[1, :count], columns[2, :count]
    firsts = np.empty(count + 1, np.int32)
    found = split_sentences(forms, starts, ends, shapes, ids, hashes, english, firsts)
    offsets, hashes = offsets[: types + 1], hashes[:types]
    return Tokens(
        starts, ends, ids, shapes[:count], firsts[:found], vocabulary[: offsets[-1]], offsets, hashes
    )
