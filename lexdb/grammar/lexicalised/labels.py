"""The lexicalised model's labels: the treebank's, split by facts that bear on their neighbours."""

from collections.abc import Iterator

from lexdb.grammar.heads import head_position
from lexdb.grammar.rules import Rule, Rules, symbol_of
from lexdb.grammar.transforms import NOTE, PART, TOP, plain_label, prune
from lexdb.grammar.trees import Tree

#: How a part of a phrase was last extended. Children join the head on the right first, then on the left.
HEAD, RIGHTWARD, LEFTWARD = "^", ">", "<"

_BE = ("be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m", "’s", "’re", "’m")
_HAVE = ("have", "has", "had", "having", "'ve", "'d", "’ve", "’d")
_AUXILIARIES = dict.fromkeys(_BE, "be") | dict.fromkeys(_HAVE, "have")
_VERB_FORMS = {"TO": "to", "VB": "bare", "VBG": "ing", "VBN": "passive"}
_FINITE = ("VBD", "VBP", "VBZ", "MD")
_ADVERBIAL = frozenset({"ADV", "TMP", "LOC", "MNR", "PRP", "DIR", "EXT", "VOC"})


class Headed(Tree):
    """A node that knows the place of its head child, and the tagged word that heads it."""

    __slots__ = ("head", "height", "lexical")
    children: "list[Headed]"  # type: ignore[assignment]
    head: int
    height: int  # of the chain of unary phrases that it tops
    lexical: "Headed | None"

    @property
    def token(self) -> "Headed":
        return self.lexical or self


def notes_of(label: str) -> list[str]:
    return label.split(NOTE)[1:]


def refine(tree: Tree) -> Headed:
    """Prune a tree that has words, find its heads, and split its labels.

    A phrase over a single phrase is marked with the height of the chain, so unary rules have no cycle.
    """
    (refined,) = prune(tree).rebuild(_refine_node)  # type: ignore[arg-type]
    assert isinstance(refined, Headed)
    return refined


def function_labels(rules: Rules) -> list[str]:
    """The labels for a parse, with -ADV on the noun phrases and clauses that are adverbial."""
    pairs = zip(rules.labels, rules.symbols, strict=False)
    return [f"{label}-ADV" if "adverbial" in notes_of(symbol) else label for label, symbol in pairs]


def mark_subjects(tree: Tree) -> None:
    """Add -SBJ to the last noun phrase before each clause's verb phrase."""
    for node in tree.nodes():
        labels = [child.label for child in node.children]
        if node.category in ("S", "SQ") and "VP" in labels:
            before = node.children[: labels.index("VP")]
            if nouns := [child for child in before if child.label == "NP"]:
                nouns[-1].label += "-SBJ"


def coarse_rules(tree: Headed) -> Iterator[Rule]:
    """Each phrase grows outward from its head, remembering only the last child."""
    for node in tree.nodes():
        if isinstance(node, Headed) and node.children:
            children = [symbol_of(child) for child in node.children]
            part = _part(node.label, HEAD, children[node.head])
            yield part, children[node.head]
            for child in children[node.head + 1 :]:
                inner, part = part, _part(node.label, RIGHTWARD, child)
                yield part, inner, child
            for child in reversed(children[: node.head]):
                inner, part = part, _part(node.label, LEFTWARD, child)
                yield part, child, inner
            yield node.label, part


def split_part(symbol: str) -> list[str]:
    """The phrase, direction and last child of a part."""
    return symbol.removeprefix(PART).split(" ")


def _part(phrase: str, direction: str, child: str) -> str:
    return f"{PART}{phrase} {direction} {child}"


def _refine_node(node: Tree, children: list[Headed]) -> list[Headed]:
    category = node.category
    made = Headed(category, children, node.word)  # type: ignore[arg-type]
    made.head, made.height, made.lexical = 0, 0, None
    if node.word:
        if category.startswith("VB") and node.word.lower() in _AUXILIARIES:
            made.label += NOTE + _AUXILIARIES[node.word.lower()]
        return [made]
    categories = tuple(plain_label(child.label) for child in children)
    if len(children) == 1 and children[0].children:
        if categories[0] == category:
            return children
        made.height = children[0].height + 1
    made.head = head_position(category, categories)
    made.lexical = children[made.head].token
    _note_children(category, made)
    if category != TOP:
        made.label = NOTE.join([category, *_notes(node, made, categories)])
    return [made]


def _note_children(category: str, phrase: Headed) -> None:
    perfect = category in ("VP", "SQ", "SINV") and "have" in notes_of(phrase.children[phrase.head].label)
    for child in phrase.children:
        if child.label == "IN" and child.word and category != "PP":
            child.label += NOTE + ("clause" if category == "SBAR" else "other")
        elif child.label == "DT" and child.word and len(phrase.children) == 1:
            child.label += NOTE + "alone"
        elif perfect and child.label.startswith("VP" + NOTE):
            child.label = child.label.replace("passive", "perfect")


def _notes(node: Tree, phrase: Headed, children: tuple[str, ...]) -> Iterator[str]:
    category, tag = node.category, plain_label(phrase.token.label)
    if category == "VP" or (category == "S" and children[phrase.head] in ("VP", "S")):
        yield "finite" if tag in _FINITE else _VERB_FORMS.get(tag, "other")
    if category == "S" and not {"NP", "S", "SBAR"} & set(children[: phrase.head]):
        yield "subjectless"
    if category == "NP":
        if children[-1] == "POS":
            yield "possessive"
        elif not any(child in ("NP", "PP", "SBAR", "VP", "S") for child in children):
            yield "base"
    if category == "SBAR" and children[phrase.head].startswith("WH"):
        yield "wh"
    if category in ("NP", "SBAR", "S") and node.functions & _ADVERBIAL:
        yield "adverbial"
    elif category in ("NP", "VP", "S") and "CC" in children[1:-1]:
        yield "and"
    if phrase.height:
        yield str(phrase.height)
