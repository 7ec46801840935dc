"""Tree transforms. Each returns a new tree, and `restore` undoes all but `normalise`."""

from lexdb.errors import InputError
from lexdb.grammar.heads import head_position
from lexdb.grammar.trees import CODE, EMPTY, WRAPPERS, Tree, split_label

TOP = "TOP"
#: The most children of a phrase that is to be binarised.
MAX_CHILDREN = 1000

#: Starts the label of a node that stands for part of a phrase. `BESIDE` separates what it remembers.
PART, BESIDE = "…", "·"
#: Starts an annotation after a label.
NOTE = "↑"
_HEAD = NOTE + "head"
_MARKS = frozenset(PART + BESIDE + NOTE)


def prune(tree: Tree) -> Tree:
    """Drop empty nodes, markup and the phrases that they leave empty, and put one `TOP` on top."""

    def make(node: Tree, children: list[Tree]) -> list[Tree]:
        if node.label in (EMPTY, CODE) or not (node.word or children):
            return []
        if children and node.label in WRAPPERS:
            return children
        if not _MARKS.isdisjoint(node.label):
            raise InputError(f"the label {node.label[:40]!r} holds {PART}, {BESIDE} or {NOTE}: rename it")
        return [Tree(node.label, children, node.word)]

    return Tree(TOP, tree.rebuild(make))


def normalise(tree: Tree) -> Tree:
    """`prune`, and cut function tags and indices off the labels."""
    tree = prune(tree)
    for node in tree.nodes():
        node.label = node.category
    return tree


def annotate_parents(tree: Tree, tags: bool = False) -> Tree:
    """Add its parent's label to each phrase, and to `tags` if asked: an NP under an S becomes `NP↑S`."""

    def make(node: Tree, children: list[Tree]) -> list[Tree]:
        for child in children:
            if tags or child.children:
                child.label += NOTE + plain_label(node.label)
        return [Tree(node.label, children, node.word)]

    return tree.rebuild(make)[0]


def mark_heads(tree: Tree) -> Tree:
    """Annotate each phrase's head child: the VP of an S becomes `VP↑head`."""

    def make(node: Tree, children: list[Tree]) -> list[Tree]:
        if children:
            categories = tuple(split_label(plain_label(child.label)).category for child in children)
            children[head_position(split_label(plain_label(node.label)).category, categories)].label += _HEAD
        return [Tree(node.label, children, node.word)]

    return tree.rebuild(make)[0]


def binarise(tree: Tree, markov: int | None = None) -> Tree:
    """Group children from the left, so that no node has more than two.

    A new node is named after all the children under it, which leaves a PCFG's probabilities as
    they were. With `markov`, it remembers only its phrase and that many of the last children.
    """

    def make(node: Tree, children: list[Tree]) -> list[Tree]:
        if len(children) > MAX_CHILDREN:
            raise InputError(
                f"a phrase has {len(children):,} children; at most {MAX_CHILDREN:,} are binarised"
            )
        if len(children) > 2:
            labels = [child.label for child in children]
            part = children[0]
            for end in range(2, len(children)):
                memory = labels[:end] if markov is None else [node.label, *labels[max(0, end - markov) : end]]
                part = Tree(PART + BESIDE.join(memory), [part, children[end - 1]])
            children = [part, children[-1]]
        return [Tree(node.label, children, node.word)]

    return tree.rebuild(make)[0]


def plain_label(label: str) -> str:
    """A label without its annotations."""
    return label.partition(NOTE)[0]


def restore(tree: Tree) -> Tree:
    """Undo binarisation and annotation, in whatever order they were applied."""

    def make(node: Tree, children: list[Tree]) -> list[Tree]:
        return (
            children if node.label.startswith(PART) else [Tree(plain_label(node.label), children, node.word)]
        )

    return tree.rebuild(make)[0]
