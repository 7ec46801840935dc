"""JSON laid out in any way: a list of records, or records one after another, as in JSON Lines."""

import re
from collections.abc import Iterator
from itertools import chain
from json import JSONDecodeError

from lexdb.corpus.decoding import MAX_RECORD, too_long
from lexdb.corpus.formats.jsonl import DECODER, Field, invalid
from lexdb.corpus.formats.records import cleaned_records
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream
from lexdb.errors import InputError

_BETWEEN = re.compile(r"[\s,\[\]]*+")


def read(source: Source) -> Stream:
    return cleaned_records(_texts(source))


def _texts(source: Source) -> Iterator[str]:
    field, text, line, depth = Field(source.options.text_field), "", 1, 0
    for block in chain(source.stream, [None]):
        text, at = text + (block or b"").decode(), 0
        while gap := _BETWEEN.match(text, at):
            at, line = gap.end(), line + gap[0].count("\n")
            depth += gap[0].count("[") - gap[0].count("]")
            if at == len(text):
                break
            try:
                record, end = DECODER.raw_decode(text, at)
            except RecursionError as error:
                raise invalid(line, error) from None
            except JSONDecodeError as error:
                if block is not None and (error.pos > len(text) - 16 or error.msg.startswith("Unterminated")):
                    break  # the rest of the record is still to come
                raise invalid(line + text.count("\n", at, error.pos), error) from None
            yield field.text(record, line)
            at, line = end, line + text.count("\n", at, end)
        text = text[at:]
        if len(text) > MAX_RECORD:
            raise too_long(line, "the record")
    if depth:
        raise InputError(f"line {line}: not valid JSON (a list is not closed)")
