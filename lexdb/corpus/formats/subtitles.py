"""SubRip, WebVTT, SubViewer and SubStation subtitles: what is said, joined across cues."""

import html
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from lexdb.corpus.decoding import lines_of
from lexdb.corpus.formats.passages import CONTINUED, cleaned_passages
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

_TIMING = re.compile(r"\s*\d+:\d\d(?::\d\d)?[,.]\d+ *(?:-->|,\d+:)")
_NOT_SAID = re.compile(r"<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)|[♪♫]")
_NEW_SPEAKER = re.compile(r"(?:[-–—](?!-)|>>)?\s*(?:[A-Z][A-Z .'\d]{1,30}:(?!\S))?\s*")
_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.?!][\"'”’]?\Z")
_ELLIPSES = ("...", "…")


def read(source: Source) -> Stream:
    return cleaned_passages(_passages(source))


def _passages(source: Source) -> Iterator[tuple[int, str]]:
    rolling = b"<c>" in source.head  # automatic captions show each line again as it moves up
    number, held, previous = 1, "", ""
    for line, cue in _cues(source.stream):
        for said in filter(None, map(str.strip, html.unescape(_NOT_SAID.sub("", cue)).split("\n"))):
            if rolling and said == previous:
                continue
            label = _NEW_SPEAKER.match(said)
            previous, said = said, said[label.end() if label else 0 :]
            if held.endswith(_ELLIPSES) and said.startswith(_ELLIPSES):
                held, said = held.rstrip(".…"), said.lstrip(".…")
                goes_on = True
            else:
                goes_on = bool(held) and said == previous and not _SENTENCE_END.search(held[-8:])
            if held:
                yield number, held
            number, held = CONTINUED if goes_on else line, said
    yield number, held


def _cues(stream: Stream) -> Iterator[tuple[int, str]]:
    """Each cue's first line and its text. That follows a timing and runs to a blank line."""
    first = 0
    said: list[str] = []
    for number, (line, following) in enumerate(pairwise(chain(lines_of(stream), ["", ""])), 1):
        timing = _TIMING.match(line)
        if first and (timing or not line or len(said) > 100):
            yield first, "\n".join(said)
            first, said = first if line else 0, []
        if timing:
            first = number + 1
        elif line.startswith("Dialogue:") and not first:
            yield number, re.sub(r"\\[Nnh]", "\n", line.split(",", 9)[-1])
        elif first and not (line.strip().isdecimal() and _TIMING.match(following)):
            said.append(line)
