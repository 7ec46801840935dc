"""Penn trees and their one reader. Nothing here recurses, so depth is bounded only by `MAX_DEPTH`."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from lexdb.errors import InputError

MAX_DEPTH = 10_000
MAX_TREE_CHARACTERS = 2_000_000

#: The labels of a bracket that only wraps a tree.
WRAPPERS = frozenset({"", "TOP", "ROOT", "S1"})
#: The tag of traces and other empty nodes.
EMPTY = "-NONE-"
#: The label of the transcribers' markup in MASC and Switchboard. It is not text.
CODE = "CODE"

# A word may hold thin or non-breaking spaces, as in CRAFT; MASC indents with them.
_TOKEN = re.compile(
    r"""[\s\ufeff]*+(?:
        (\()\s*+([^\s()]*+)(?:[ \t\r\n]++([^ \t\r\n()]++)\s*+\))?
      | (\)++)
      | -NONE-[ ]([^\s()]++)
      | ([^\s()]++)
      | \Z)""",
    re.VERBOSE,
)
_COMMENTS = ("#", ";", "*x*")


class Label(NamedTuple):
    """The parts of a label such as `NP-SBJ-1` or `ADJP-PRD=2`."""

    category: str
    functions: frozenset[str]
    index: int | None  # type: ignore[assignment]
    gap: int | None


@lru_cache(maxsize=8192)
def split_label(label: str) -> Label:
    """Cut a label at `-` and `=`. One that starts with a hyphen, such as `-NONE-`, stays whole."""
    if label.startswith(("-", "=")):
        return Label(label, frozenset(), None, None)
    category, *rest = re.split(r"(?=[-=])", label)
    numbers = {part[0]: int(part[1:]) for part in rest if re.fullmatch(r".[0-9]{1,9}", part)}
    functions = frozenset(part[1:] for part in rest if part[1:] and not part[1:].isdecimal())
    return Label(category, functions, numbers.get("-"), numbers.get("="))


@lru_cache(maxsize=1 << 16)
def escape_word(word: str) -> str:
    """A token as a tree can hold it: round brackets are written as in the treebanks, and spaces as `_`."""
    return re.sub(r"[ \t\r\n]", "_", word).replace("(", "-LRB-").replace(")", "-RRB-") or "_"


class Tree:
    """A phrase, which has `children`, or a tagged word, which has a `word`. `label` is as written."""

    __slots__ = ("children", "label", "word")

    def __init__(self, label: str, children: "list[Tree] | None" = None, word: str = "") -> None:
        self.label = label
        self.children = [] if children is None else children
        self.word = word

    @property
    def category(self) -> str:
        """`NP` for `NP-SBJ-1`."""
        return split_label(self.label).category

    @property
    def functions(self) -> frozenset[str]:
        """`{"SBJ"}` for `NP-SBJ-1`."""
        return split_label(self.label).functions

    @property
    def index(self) -> int | None:
        """1 for the phrase `NP-SBJ-1`, and for the trace `(-NONE- *T*-1)` that points at it."""
        return split_label(self.word if self.label == EMPTY else self.label).index

    def nodes(self) -> "Iterator[Tree]":
        """Every node, parents first and left to right."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    def leaves(self) -> "list[Tree]":
        """The tagged words, with empty nodes and markup."""
        return [node for node in self.nodes() if node.word]

    def tokens(self) -> "list[Tree]":
        """The tagged words that are text: no empty nodes and no `CODE` markup."""
        found, waiting = [], [self]
        while waiting:
            node = waiting.pop()
            if node.label != EMPTY and node.label != CODE:
                if node.word:
                    found.append(node)
                else:
                    waiting += node.children[::-1]
        return found

    def words(self) -> list[str]:
        """The words of `tokens`, as written."""
        return [token.word for token in self.tokens()]

    def spans(self) -> "Iterator[tuple[Tree, int, int]]":
        """Every node, children first, with the places of its first leaf and of the leaf after its last."""
        place = 0
        waiting: list[tuple[Tree, int | None]] = [(self, None)]
        while waiting:
            node, start = waiting.pop()
            if node.word:
                yield node, place, place + 1
                place += 1
            elif start is None:
                waiting.append((node, place))
                waiting += [(child, None) for child in reversed(node.children)]
            else:
                yield node, start, place

    def rebuild(self, make: "Callable[[Tree, list[Tree]], list[Tree]]") -> "list[Tree]":
        """Build new nodes bottom-up and left to right, leaving this tree as it is.

        `make(node, new_children)` returns what stands in for `node`: no node deletes it, and
        returning the children splices it out.
        """
        result: list[Tree] = []
        stack: list[tuple[Tree, Iterator[Tree], list[Tree]]] = [(self, iter(self.children), [])]
        while stack:
            node, rest, made = stack[-1]
            for child in rest:
                if child.children:
                    stack.append((child, iter(child.children), []))
                    break
                made += make(child, [])
            else:
                stack.pop()
                (stack[-1][2] if stack else result).extend(make(node, made))
        return result

    def __str__(self) -> str:
        """The brackets, on one line."""
        parts: list[str] = []
        waiting: list[Tree | None] = [self]
        while waiting:
            node = waiting.pop()
            if node is None:
                parts.append(")")
            elif node.word:
                parts.append(f" ({node.label} {node.word})")
            else:
                parts.append(f" ({node.label}")
                waiting.append(None)
                waiting += node.children[::-1]
        return "".join(parts)[1:]

    def __repr__(self) -> str:
        return f"parse_tree({str(self)!r})"

    def __reduce__(self) -> "tuple[Callable[[str], Tree], tuple[str]]":
        """Copy as brackets, which takes no recursion."""
        return parse_tree, (str(self),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and str(self) == str(other)


class Located(NamedTuple):
    """A tree, the number of its first line, and its offsets in characters from the start of the text."""

    tree: Tree
    line: int
    start: int
    end: int


def read_trees(text: Iterable[str] | str, name: str = "<text>", first_line: int = 1) -> Iterator[Located]:
    """Read trees in any layout from pieces of text that are cut anywhere. `name` is for messages.

    Between trees, a line that starts with `#`, `;` or `*x*` is a comment.
    """
    reader = _Reader(name, first_line)
    for piece in chain([text] if isinstance(text, str) else text, [None]):
        yield from reader.feed(piece)


def parse_tree(text: str) -> Tree:
    """The one tree that `text` holds."""
    found = list(read_trees(text))
    if len(found) != 1:
        raise InputError(f"expected one tree, found {len(found)}")
    return found[0].tree


class _Reader:
    """Holds the open brackets, and the text after the last closing bracket."""

    def __init__(self, name: str, line: int) -> None:
        self.name = name
        self.text = ""
        self.offset = 0  # of `text` in the whole input
        self.line, self.counted = line, 0  # the line at place `counted` of `text`
        self.open: list[Tree] = []
        self.tree_line = self.tree_start = 0

    def feed(self, piece: str | None) -> Iterator[Located]:
        """Take more text, or None at its end."""
        self.text += piece or ""
        end = len(self.text) if piece is None else self.text.rfind(")") + 1
        done = yield from self._scan(end, piece is None)
        self._line_at(done)
        self.text, self.offset, self.counted = self.text[done:], self.offset + done, 0
        if piece is None and self.open:
            raise self._cut_off()
        if len(self.text) > MAX_TREE_CHARACTERS:
            raise self._error(self.line, f"no closing bracket in {MAX_TREE_CHARACTERS:,} characters")

    def _scan(self, end: int, final: bool) -> Generator[Located, None, int]:
        """Yield the trees that end in `text[:end]`, and return how much of it was used."""
        stack, matches = self.open, _TOKEN.finditer(self.text, 0, end)
        while match := next(matches, None):
            bracket, label, word, closing, trace, stray = match.groups()
            if bracket:
                node = Tree(label, None, word or "")
                if stack:
                    if not word:
                        self._check_opening(label, match.end())
                    stack[-1].children.append(node)
                else:
                    self.tree_line = self._line_at(match.start(1))
                    self.tree_start = self.offset + match.start(1)
                if not word:
                    stack.append(node)
                elif not stack:
                    yield Located(node, self.tree_line, self.tree_start, self.offset + match.end())
                elif self.offset + match.end() - self.tree_start > MAX_TREE_CHARACTERS:
                    raise self._cut_off(f"is cut off, or is longer than {MAX_TREE_CHARACTERS:,} characters")
            elif closing:
                if len(closing) > len(stack):
                    raise self._error(self._line_at(match.end()), "a closing bracket has no opening one")
                if not stack[-1].children and stack[-1].label not in WRAPPERS:
                    problem = f"({stack[-1].label[:40]}) needs both a tag and a word"
                    raise self._error(self._line_at(match.end()), problem)
                root = stack[0]
                del stack[-len(closing) :]
                if not stack:
                    yield Located(root, self.tree_line, self.tree_start, self.offset + match.end())
            elif trace and stack:  # MASC has (NP-SBJ -NONE- *-1)
                stack[-1].children.append(Tree(EMPTY, None, trace))
            elif stray := stray or trace:
                if stack and final and self.text.find(")", match.end()) < 0:
                    raise self._cut_off()
                if stack or not stray.startswith(_COMMENTS):
                    problem = f"{stray[:40]!r} is not in a (TAG word) pair; is this a file of Penn trees?"
                    raise self._error(self._line_at(match.end()), problem)
                line_end = self.text.find("\n", match.end(), end)
                if line_end < 0:
                    return end if final else match.start()
                matches = _TOKEN.finditer(self.text, line_end, end)
        return end

    def _check_opening(self, label: str, place: int) -> None:
        if len(self.open) >= MAX_DEPTH:
            raise self._cut_off(f"is cut off, or is more than {MAX_DEPTH:,} brackets deep")
        if label in ("", "TOP", "ROOT") and (len(self.open) > 1 or self.open[0].children):
            raise self._cut_off(f"is cut off: another starts on line {self._line_at(place)}")

    def _line_at(self, place: int) -> int:
        self.line += self.text.count("\n", self.counted, place)
        self.counted = place
        return self.line

    def _cut_off(self, problem: str = "is cut off: a closing bracket is missing") -> InputError:
        return self._error(self.tree_line, f"the tree that starts here {problem}")

    def _error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")
