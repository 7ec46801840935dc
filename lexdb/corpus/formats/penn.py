"""Penn trees in any layout, with each tree as a unit. The brackets are left for the tree reader."""

import re

import numpy as np

from lexdb.corpus.decoding import too_long
from lexdb.corpus.document import UNIT_CUT, UNIT_END, WRAP
from lexdb.corpus.formats.source import Source
from lexdb.corpus.streams import Stream

MAX_TREE_BYTES = 2_000_000

_COMMENT = re.compile(rb"\n(?:[#;]|\*x\*)[^\n]*")
_BLANKS = bytes.maketrans(bytes(set(range(32)) - set(b"\n")), b" " * 31)
_OPEN, _CLOSE, _LINE_FEED = b"()\n"


def read(source: Source) -> Stream:
    held, line = b"", 1
    for block in source.stream:
        units, held = _whole_trees(held + block.translate(_BLANKS))
        if units:
            yield units
            line += units.count(UNIT_END) + units.count(WRAP)
        if len(held) > MAX_TREE_BYTES:
            raise too_long(line, "a tree, which may lack a closing bracket,", MAX_TREE_BYTES)
    if held:
        yield held.removesuffix(b"\n").replace(b"\n", WRAP) + UNIT_END


def _whole_trees(text: bytes) -> tuple[bytes, bytes]:
    """The units in text that begins between trees, and the rest of it."""
    uncommented = _COMMENT.sub(lambda comment: b"\n".ljust(len(comment[0])), b"\n" + text)
    codes = np.frombuffer(uncommented, np.uint8)[1:]
    marks = np.flatnonzero((codes == _OPEN) | (codes == _CLOSE) | (codes == _LINE_FEED))
    kinds = codes[marks]
    depths = np.cumsum((kinds == _OPEN).astype(np.int32) - (kinds == _CLOSE))
    outside = depths <= np.minimum.accumulate(
        np.minimum(depths, 0)
    )  # a stray closing bracket counts for none
    line_ends = marks[outside & (kinds == _LINE_FEED)]
    ends = line_ends if len(line_ends) else marks[outside]
    size = int(ends[-1]) + 1 if len(ends) else 0
    units = np.frombuffer(text, np.uint8).copy()
    units[marks[~outside & (kinds == _LINE_FEED)]] = ord(WRAP)
    return units[:size].tobytes() + (UNIT_CUT if size and not len(line_ends) else b""), text[size:]
