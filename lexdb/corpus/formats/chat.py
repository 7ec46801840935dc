"""TalkBank's CHAT: the main tiers, without retracings, fillers and codes."""

import re
from collections.abc import Iterator
from itertools import chain

from lexdb.corpus.decoding import MAX_RECORD, lines_of, too_long
from lexdb.corpus.formats.passages import as_written, cleaned_passages
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

_SCOPE = r"(?:<[^<>]*+>|(?<![^\s<])[^\s<>\[\]]++)\s*+"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\x15[^\x15]*\x15|\[(?![/:])[^\[\]]*\]|\([\d:.]+\)": " ",  # times, comments and pauses
        _SCOPE + r"\[::? ([^\[\]]*)\]": r"\1",  # the word that was meant
        _SCOPE + r"\[/[/?-]*\]": " ",  # what was said again or abandoned
        r"(?<!\S)\+\S*([.?!])": r"\1",  # interruptions and other ends
        r"(?<![^\s<])(?:[&+]|0(?!\d)|(?:xxx?|yyy?|www)\b)[^\s>]*|\[[^\[\]]*\]": " ",  # fillers and gaps
        r"@[\w:$]+|[<>():^ˈˌ↑↓⌈⌉⌊⌋°∆∇≈≋⇗↗→↘⇘]": "",
        r"[„‡]": ",",
        r"\+": "-",
        r"[_\s]+": " ",
    }.items()
]


def read(source: Source) -> Stream:
    return cleaned_passages(_utterances(source.stream))


def _utterances(stream: Stream) -> Iterator[tuple[int, str]]:
    first, said = 0, ""
    for number, line in enumerate(chain(lines_of(stream), [""]), 1):
        if not line.startswith(("\t", " ")):
            if first:
                yield first, _words(said)
            first, said = (number, line.partition(":")[2]) if line.startswith("*") else (0, "")
        elif first:
            said += line
            if len(said) > MAX_RECORD:
                raise too_long(first, "the utterance")


def _words(said: str) -> str:
    for pattern, replacement in _REWRITES:
        said = pattern.sub(replacement, said)
    return as_written(said) if said.strip(" .?!") else ""
