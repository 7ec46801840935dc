"""Parquet with a text column."""

from collections.abc import Iterator

import pyarrow
from pyarrow.parquet import ParquetFile

from lexdb.corpus.archives import seekable
from lexdb.corpus.decoding import MAX_RECORD
from lexdb.corpus.formats.records import cleaned_records, find_field, no_field, text_of
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import BLOCK, Stream, damaged
from lexdb.errors import InputError

_BATCH_ROWS = 16


def read(source: Source) -> Stream:
    return cleaned_records(_texts(source))


def _texts(source: Source) -> Iterator[str]:
    with seekable(source.stream, source.path) as file:
        try:
            table = ParquetFile(file, buffer_size=BLOCK, pre_buffer=False)
            names, wanted = table.schema_arrow.names, source.options.text_field
            if (column := find_field(names, wanted)) is None:
                raise no_field("", names, wanted)
            row = 0
            for batch in table.iter_batches(_BATCH_ROWS, columns=[column], use_threads=False):
                for value in batch[0].to_pylist():
                    row += 1
                    text = value if type(value) is str else text_of(value, f"row {row}: ")
                    if len(text) > MAX_RECORD:
                        raise InputError(
                            f"row {row}: the text is longer than the limit of {MAX_RECORD:,} bytes"
                        )
                    source.budget.spend(len(text) + 1)
                    yield text
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise damaged("Parquet", error) from None
