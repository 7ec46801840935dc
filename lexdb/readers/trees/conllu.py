"""CoNLL-U into arrays. Ranges and empty nodes are not words; the text is rebuilt from the forms."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lexdb.corpus.document import UNIT_END, WRAP
from lexdb.corpus.lemmas import lemma
from lexdb.errors import InputError
from lexdb.kernels import kernel, leaf
from lexdb.readers.trees.labels import conllu_tag, relation_number
from lexdb.readers.trees.parsed import (
    END,
    FORM,
    HEAD,
    LEMMA,
    MARGIN,
    NO_HEAD,
    RELATION,
    START,
    SURE,
    TAG,
    TAGS,
    TOKEN_COLUMNS,
    Parsed,
)

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]

_TAB, _NEWLINE, _RETURN, _SPACE, _HYPHEN, _ZERO, _NINE, _COMMENT = b"\t\n\r -09#"
_NO_FAULT = -1
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(_FIELDS := 10)
_NO_SPACE = np.frombuffer(b"SpaceAfter=No", np.uint8)

#: Each column of the tokens that is read as a string, with its first and last field.
_STRINGS = np.array([(FORM, _FORM, _FORM), (LEMMA, _LEMMA, _LEMMA), (TAG, _UPOS, _FEATS),
                     (RELATION, _DEPREL, _DEPREL)])  # fmt: skip


def load_conllu(chunk: bytes, line: int = 1) -> Parsed:
    """Read the whole sentences of a chunk that starts on `line`. Missing lemmas are taken to be English."""
    source = np.frombuffer(chunk, np.uint8)
    most = chunk.count(b"\t") // (_FIELDS - 1) + 1
    fields = np.empty((most, _FIELDS + 1), np.int32)
    lines = np.empty(most, np.int32)
    rows, fault = _split_rows(source, fields, lines)
    _check(chunk, line, fault, "a row of CoNLL-U has an ID and nine more fields, with tabs between them")
    tokens, bounds = np.empty((rows, TOKEN_COLUMNS), np.int32), np.empty(rows + 1, np.int32)
    text, token_fields = np.empty(len(chunk) + 1, np.uint8), np.empty_like(fields)
    count, sentences, size = _spell(source, fields[:rows], lines, tokens, token_fields, bounds, text)
    tokens, bounds = tokens[:count], bounds[: sentences + 1]
    problem = "words need IDs from 1 up and a HEAD in their sentence; is this file parsed, and whole?"
    _check(chunk, line, _link(source, token_fields, tokens, bounds), problem)

    numbers = {"": 0}

    def word(string: str) -> int:
        return numbers.setdefault("" if string == "_" else string.lower().replace("’", "'"), len(numbers))

    meanings: dict[int, Callable[[str], int]] = {TAG: conllu_tag, RELATION: relation_number}
    for column, first, last in _STRINGS.tolist():
        starts, ends = token_fields[:count, first].copy(), token_fields[:count, last + 1] - 1
        strings, kinds = _distinct(chunk, starts, ends)
        tokens[:, column] = np.fromiter(map(meanings.get(column, word), strings), np.int32)[kinds]
    missing, forms = tokens[:, LEMMA] == 0, list(numbers)
    pairs, pair_of = np.unique(tokens[missing, FORM] * len(TAGS) + tokens[missing, TAG], return_inverse=True)
    lemmas = [word(lemma(forms[pair // len(TAGS)], TAGS[pair % len(TAGS)])) for pair in pairs.tolist()]
    tokens[missing, LEMMA] = np.array(lemmas, np.int32)[pair_of]
    tokens[:, MARGIN] = SURE
    return Parsed(text[:size].tobytes(), list(numbers), tokens, bounds)


def _check(chunk: bytes, line: int, fault: int, problem: str) -> None:
    """`fault` is the offset of a bad row, or _NO_FAULT."""
    if fault != _NO_FAULT:
        line += chunk.count(UNIT_END, 0, fault) + chunk.count(WRAP, 0, fault)
        raise InputError(f"line {line}: {problem}")


def _distinct(chunk: bytes, starts: Ints, ends: Ints) -> tuple[list[str], Ints]:
    """The different strings among these spans, and which of them each span holds."""
    kinds, firsts = np.empty_like(starts), np.empty_like(starts)
    table = np.full(2 << len(starts).bit_length(), -1, np.int32)
    firsts = firsts[: _intern(np.frombuffer(chunk, np.uint8), starts, ends, table, kinds, firsts)]
    spans = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
    return [chunk[start:end].decode(errors="replace") for start, end in spans], kinds


@kernel
def _split_rows(source: Bytes, fields: Ints, lines: Ints) -> tuple[int, int]:
    """Find the rows. Return their number, and the offset of a line that is no row, comment or blank.

    A row of `fields` gets the offset of each field and of the next line. `lines` gets the line, from 0,
    at which the run of comments and rows around it began.
    """
    rows = line = block = field = start = filled = 0
    for at in range(len(source) + 1):
        byte = source[at] if at < len(source) else _NEWLINE
        if byte == _TAB:
            field += 1
            if field < _FIELDS:
                fields[rows, field] = at + 1
        elif byte in (_NEWLINE, _RETURN):
            if field >= _FIELDS - 1 and _ZERO <= source[start] <= _NINE:
                fields[rows, _ID], fields[rows, _FIELDS], lines[rows] = start, at + 1, block
                rows += 1
            elif filled and source[start] != _COMMENT:
                return rows, start
            line += 1
            if not filled or byte == _NEWLINE:
                block = line
            start, field, filled = at + 1, 0, 0
        else:
            filled |= byte != _SPACE
    return rows, _NO_FAULT


@leaf
def _number(source: Bytes, at: int) -> tuple[int, int]:
    """The value of the digits from `at` on, and the offset after them."""
    value = 0
    while _ZERO <= source[at] <= _NINE:
        value = min(10 * value + source[at] - _ZERO, len(source))
        at += 1
    return value, at


@leaf
def _same(source: Bytes, at: int, other: Bytes, start: int, length: int) -> bool:
    matched = 0
    while matched < length and source[at + matched] == other[start + matched]:
        matched += 1
    return matched == length


@leaf
def _write_form(source: Bytes, row: Ints, text: Bytes, size: int) -> int:
    """Add a row's form to the text, with a space unless MISC says otherwise, and return the new size."""
    for at in range(row[_FORM], row[_FORM + 1] - 1):
        text[size] = source[at]
        size += 1
    for at in range(row[_MISC], row[_FIELDS] - len(_NO_SPACE)):
        if _same(source, at, _NO_SPACE, 0, len(_NO_SPACE)):
            return size
    text[size] = _SPACE
    return size + 1


@kernel
def _spell(
    source: Bytes, fields: Ints, lines: Ints, tokens: Ints, token_fields: Ints, bounds: Ints, text: Bytes
) -> tuple[int, int, int]:
    """Write the text, and each word's offsets and fields. Return the numbers of words, sentences and bytes.

    The words of a range share its form: each has its own part (do, n't), or else the whole (de, el).
    """
    count = sentences = size = line = range_last = start = part = end = 0
    previous = len(source) + 1
    for r in range(len(fields)):
        row = fields[r]
        number, after = _number(source, row[_ID])
        is_word, length = source[after] == _TAB, row[_FORM + 1] - 1 - row[_FORM]
        if not is_word and source[after] != _HYPHEN:
            continue
        if number <= previous:
            if sentences == 0 or bounds[sentences - 1] < count:
                bounds[sentences] = count
                sentences += 1
            while line < lines[r]:
                text[size] = _NEWLINE
                size, line = size + 1, line + 1
            range_last = -1
        if number > range_last:
            start = part = size
            size, end = _write_form(source, row, text, size), start + length
        previous = number if is_word else number - 1
        if not is_word:
            range_last = _number(source, after + 1)[0]
            continue
        if part + length <= end and _same(source, row[_FORM], text, part, length):
            tokens[count, START], tokens[count, END] = part, part + length
            part += length
        else:
            tokens[count, START], tokens[count, END] = start, end
        for field in range(_FIELDS + 1):
            token_fields[count, field] = row[field]
        count += 1
    if sentences and bounds[sentences - 1] == count:
        sentences -= 1
    bounds[sentences] = count
    return count, sentences, size


@kernel
def _link(source: Bytes, token_fields: Ints, tokens: Ints, bounds: Ints) -> int:
    """Turn each HEAD field into a row. Return the offset of a word whose ID or HEAD is wrong, if any."""
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(first, stop):
            row = token_fields[token]
            head, after = _number(source, row[_HEAD])
            if (
                after == row[_HEAD]
                or head > stop - first
                or _number(source, row[_ID])[0] != token - first + 1
            ):
                return int(row[_ID])
            tokens[token, HEAD] = first + head - 1 if 0 < head != token - first + 1 else NO_HEAD
    return _NO_FAULT


@kernel
def _intern(source: Bytes, starts: Ints, ends: Ints, table: Ints, kinds: Ints, firsts: Ints) -> int:
    """Number the spans by their bytes, in `kinds`. `firsts` gets each kind's first span; return how many."""
    count, mask = 0, len(table) - 1
    for span in range(len(starts)):
        start, length, slot = starts[span], ends[span] - starts[span], 0
        for at in range(start, start + length):
            slot = (slot ^ source[at]) * 0x01000193 & 0xFFFFFFFF
        slot = (slot ^ slot >> 15) & mask
        while table[slot] >= 0:
            other = firsts[table[slot]]
            if ends[other] - starts[other] == length and _same(source, start, source, starts[other], length):
                break
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot], firsts[count] = count, span
            count += 1
        kinds[span] = table[slot]
    return count
