"""What the formats with a text field share."""

from collections.abc import Collection, Iterable

from lexdb.corpus.cleaning import as_line, cleaned
from lexdb.corpus.formats.remnants import without_html
from lexdb.corpus.streams import Stream, gathered
from lexdb.errors import InputError

#: The text is in the first of these fields that there is, in any letter case.
USUAL_FIELDS = ("text", "content", "body", "sentence", "utterance", "article", "document", "review")


def find_field(fields: Collection[str], wanted: str | None) -> str | None:
    if wanted in fields:
        return wanted
    folded = {field.strip().lower(): field for field in fields}
    return next(
        (folded[name] for name in ([wanted.lower()] if wanted else USUAL_FIELDS) if name in folded), None
    )


def no_field(place: str, fields: Iterable[str], wanted: str | None) -> InputError:
    names = ", ".join(fields)[:200] or "none"
    return InputError(
        f"{place}no field {wanted or 'text'!r} (there are: {names}): name one with --text-field"
    )


def text_of(value: object, place: str) -> str:
    """A field holds a string, a list of paragraphs, or nothing."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n\n".join(value)
    if value is None or isinstance(value, str):
        return value or ""
    raise InputError(
        f"{place}the text field holds {repr(value)[:40]}, not text: name another with --text-field"
    )


def cleaned_records(texts: Iterable[str]) -> Stream:
    """Clean text with a line for each record."""
    return cleaned(map(without_html, gathered(map(as_line, texts))), wrapped=False)
