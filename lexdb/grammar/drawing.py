"""Trees as pictures: text art and SVG, from one layout."""

import re
from collections import defaultdict
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from lexdb.errors import UsageError
from lexdb.grammar.trees import Tree

#: The most columns times rows of text art.
MAX_CELLS = 4_000_000
_GAP = 2
_COLUMN_PIXELS, _ROW_PIXELS = 9, 44
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


class _Box(NamedTuple):
    """A label or word: the column of its middle, its height above the words, and the boxes under it."""

    text: str
    middle: int
    height: int
    children: "list[_Box]"


def text_art(tree: Tree) -> str:
    """The words stand on the last line."""
    boxes, width = _layout(tree)
    top = boxes[-1].height
    if width * 2 * top > MAX_CELLS:
        raise UsageError(f"a tree {width:,} columns wide and {top:,} deep is too large for text art: use SVG")
    rows: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for box in boxes:
        rows[2 * box.height].append((box.middle - cell_len(box.text) // 2, box.text))
        if box.children:
            rows[2 * box.height - 1].append((box.children[0].middle, _branches(box)))
        for child in box.children:
            for row in range(2 * child.height + 1, 2 * box.height - 1):
                rows[row].append((child.middle, "│"))
    return "\n".join(_line(rows[row]) for row in range(2 * top, -1, -1))


def svg(*trees: Tree) -> str:
    """One picture, with the trees one under another."""
    lines, texts, widest, floor = [], [], 0, 0
    for tree in trees:
        boxes, width = _layout(tree)
        widest, floor = max(widest, width), floor + (boxes[-1].height + 1) * _ROW_PIXELS
        for box in boxes:
            x, y = _point(box, floor)
            style = "" if box.height else ' font-style="italic"'
            texts.append(f'<text x="{x}" y="{y}"{style}>{escape(box.text)}</text>')
            ends = (_point(child, floor) for child in box.children)
            lines += [f"M{x} {y + 5}L{end_x} {end_y - 14}" for end_x, end_y in ends]
    size = (widest + _GAP) * _COLUMN_PIXELS, floor
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" '
        'font-family="monospace" font-size="14" text-anchor="middle" fill="currentColor">'
    ).format(*size)
    return "\n".join([opening, f'<path d="{"".join(lines)}" stroke="gray" fill="none"/>', *texts, "</svg>"])


def _layout(tree: Tree) -> tuple[list[_Box], int]:
    """The boxes, children first, and the width. A word's column is as wide as any label that starts there."""
    spans = list(tree.spans())
    widths: dict[int, int] = defaultdict(int)
    for node, start, end in spans:
        for place in (start, max(start, end - 1)):
            widths[place] = max(widths[place], cell_len(_shown(node.label)), cell_len(_shown(node.word)))
    boxes: list[_Box] = []
    stack: list[_Box] = []
    left = 0
    for node, start, _ in spans:
        first = len(stack) - len(node.children)
        if not node.children:
            boxes.append(_Box(_shown(node.word), left + widths[start] // 2, 0, []))
            stack.append(boxes[-1])
            left += widths[start] + _GAP
        children = stack[first:]
        middle, height = (children[0].middle + children[-1].middle) // 2, max(box.height for box in children)
        boxes.append(_Box(_shown(node.label), middle, height + 1, children))
        stack[first:] = boxes[-1:]
    return boxes, left


def _shown(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def _branches(box: _Box) -> str:
    first, last = box.children[0].middle, box.children[-1].middle
    if first == last:
        return "│"
    marks = {child.middle: "┬" for child in box.children} | {first: "┌", last: "┐"}
    marks[box.middle] = "┼" if box.middle in marks else "┴"
    return "".join(marks.get(column, "─") for column in range(first, last + 1))


def _line(pieces: list[tuple[int, str]]) -> str:
    parts, used = [], 0
    for column, text in sorted(pieces):
        parts += [" " * (column - used), text]
        used = max(used, column) + cell_len(text)
    return "".join(parts).rstrip()


def _point(box: _Box, floor: int) -> tuple[int, int]:
    return (box.middle + _GAP) * _COLUMN_PIXELS, floor - box.height * _ROW_PIXELS - _ROW_PIXELS // 2
