"""JSON Lines: an object with a text field, or a bare string, on each line."""

import json
from collections.abc import Iterator

from lexdb.corpus.decoding import lines_of
from lexdb.corpus.formats.records import cleaned_records, find_field, no_field, text_of
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream
from lexdb.errors import InputError

DECODER = json.JSONDecoder(strict=False, parse_int=float)  # control characters, and numbers of any length


def read(source: Source) -> Stream:
    return cleaned_records(_texts(source))


def _texts(source: Source) -> Iterator[str]:
    field = Field(source.options.text_field)
    for number, line in enumerate(lines_of(source.stream), 1):
        try:
            yield field.text(DECODER.decode(line), number) if line and not line.isspace() else ""
        except (json.JSONDecodeError, RecursionError) as error:
            raise invalid(number, error) from None


def invalid(line: int, error: Exception) -> InputError:
    problem = (
        error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "Nested too deeply"
    )
    return InputError(f"line {line}: not valid JSON ({problem})")


class Field:
    """The text field, which the first record settles. `a.b` is the field b of the object in a."""

    def __init__(self, name: str | None) -> None:
        self._name = name

    def text(self, record: object, line: int) -> str:
        if isinstance(record, dict) and type(text := record.get(self._name)) is str:
            return text
        place = f"line {line}: "
        path = self._name.split(".") if self._name else [None]
        for step in [self._name] if isinstance(record, dict) and self._name in record else path:
            if isinstance(record, dict):
                key = find_field(record, step)
                if key is None:
                    raise no_field(place, record, step)
                record, self._name = record[key], self._name or key
        return text_of(record, place)
