"""Head finding, after Collins (1999), with the labels of the newer treebanks added."""

from collections.abc import Sequence
from functools import lru_cache

from lexdb.grammar.trees import CODE, EMPTY

#: Tags that are heads only of phrases that hold nothing else.
PUNCTUATION = frozenset({",", ".", ":", "``", "''", '"', "'", "-LRB-", "-RRB-", "HYPH", "NFP", "SU"})
_UNFIT = PUNCTUATION | {EMPTY, CODE, "EDITED"}

# Each step searches the children from the left (<) or the right (>) for any of its categories.
# When no step finds one, the head is the first child from the side of the last step.
_NOMINAL = "> NN NNP NNPS NNS NML NX POS JJR, < NP, > $ ADJP PRN, > CD, > JJ JJS RB QP, >"
_RULES = {
    "ADJP": "< $, > JJ JJR JJS VBN VBG, < ADJP, > NN NNS NML, < QP, > RB RBR RBS, < ADVP, <",
    "ADVP": "> RB RBR RBS, < ADVP, > FW TO CD JJR JJ IN, > NP JJS NN, >",
    "CONJP": "> CC, > RB, > IN, >",
    "FRAG": "< VP S SBAR, < NP ADJP PP ADVP, >",
    "LST": "> LS, >",
    "NAC": "< NN NNS NNP NNPS, < NP NAC, <",
    "NML": _NOMINAL,
    "NP": _NOMINAL,
    "NX": _NOMINAL,
    "PP": "> IN, > TO, > VBG VBN RP FW, < PP, <",
    "PRT": "> RP, >",
    "QP": "< $, > CD, > NN NNS, < IN JJ RB DT QP, <",
    "RRC": "> VP, > NP, > ADVP, > ADJP, > PP, >",
    "S": "< TO, < VP, < S, < SBAR, < ADJP, < UCP, > NP, <",
    "SBAR": "< WHNP WHPP WHADVP WHADJP, < IN, < DT, < S SQ SINV, < SBAR, < FRAG, <",
    "SBARQ": "< SQ, < S SINV, < SBARQ, < FRAG, <",
    "SINV": "< VBZ VBD VBP VB MD, < VP, < S SINV, < ADJP, < NP, <",
    "SQ": "< VBZ VBD VBP VB MD, < VP, < SQ, <",
    "VP": "< TO VBD VBN MD VBZ VB VBG VBP BES HVS AUX AUXG, < VP, < ADJP JJ, < NN NNS NP, <",
    "WHADJP": "< WRB, < JJ ADJP, <",
    "WHADVP": "> WRB, >",
    "WHNP": "< WDT WP WP$, < WHADJP WHPP WHNP, >",
    "WHPP": "> IN TO FW, >",
}
_STEPS = {
    category: [(side == ">", frozenset(wanted)) for side, *wanted in map(str.split, rule.split(","))]
    for category, rule in _RULES.items()
}


@lru_cache(maxsize=1 << 16)
def head_position(category: str, children: tuple[str, ...]) -> int:
    """Which of the `children`, given by category, heads a phrase."""
    fit: Sequence[int] = [place for place, child in enumerate(children) if child not in _UNFIT]
    fit = fit or range(len(children))
    for from_right, wanted in _STEPS.get(category, [(False, frozenset())]):
        for place in reversed(fit) if from_right else fit:
            if not wanted or children[place] in wanted:
                return place
    raise ValueError("a phrase without children has no head")
