"""What every format is given. A format is a module with `read(source) -> Stream`, which gives clean text."""

from dataclasses import dataclass

from lexdb.corpus.document import Options
from lexdb.corpus.streams import Budget, Stream


@dataclass(frozen=True)
class Source:
    """A file, decompressed. For all formats but EPUB and Parquet it is decoded too: UTF-8 with line feeds."""

    head: bytes  # the stream's first block
    stream: Stream
    options: Options
    budget: Budget
    path: str | None = None  # a file that holds these very bytes
