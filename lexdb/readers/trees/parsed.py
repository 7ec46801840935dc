"""Parsed text as arrays: what the loaders and the parser write, and the frame rules read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

#: Penn Treebank tags. The rules rely on the order: verbs, nouns, wh-words and punctuation are runs.
TAGS = (
    "FW", "VB", "VBP", "VBZ", "VBD", "VBN", "VBG", "MD", "NN", "NNS", "NNP", "NNPS", "PRP", "CD",
    "WDT", "WP", "WP$", "WRB", "DT", "PDT", "PRP$", "POS", "EX", "JJ", "JJR", "JJS", "RB", "RBR", "RBS",
    "IN", "TO", "RP", "CC", "UH", "$", "SYM", "HYPH", ",", ":", ".", "``", "''", "-LRB-", "-RRB-",
)  # fmt: skip
(
    FW, VB, VBP, VBZ, VBD, VBN, VBG, MD, NN, NNS, NNP, NNPS, PRP, CD,
    WDT, WP, WP_POSSESSIVE, WRB, DT, PDT, PRP_POSSESSIVE, POS, EX, JJ, JJR, JJS, RB, RBR, RBS,
    IN, TO, RP, CC, UH, CURRENCY, SYM, HYPH, COMMA, COLON, STOP, OPEN_QUOTE, CLOSE_QUOTE, LRB, RRB,
) = range(len(TAGS))  # fmt: skip

#: Universal Dependencies relations, with only the distinctions that frames need.
RELATIONS = (
    "dep", "root", "punct", "nsubj", "nsubj:pass", "expl", "obj", "iobj", "ccomp", "xcomp", "obl",
    "obl:agent", "obl:unmarked", "advmod", "advcl", "acl", "acl:relcl", "aux", "aux:pass", "cop", "mark",
    "case", "compound:prt", "conj", "cc", "parataxis", "nmod", "det", "amod", "compound", "appos", "fixed",
)  # fmt: skip
(
    DEP, ROOT, PUNCT, NSUBJ, NSUBJ_PASS, EXPL, OBJ, IOBJ, CCOMP, XCOMP, OBL,
    OBL_AGENT, OBL_UNMARKED, ADVMOD, ADVCL, ACL, RELCL, AUX, AUX_PASS, COP, MARK,
    CASE, PARTICLE, CONJ, COORDINATOR, PARATAXIS, NMOD, DET, AMOD, COMPOUND, APPOS, FIXED,
) = range(len(RELATIONS))  # fmt: skip

#: The columns of `Parsed.tokens`.
(
    FORM,  # an index into `words`: the word in lower case, with straight apostrophes
    LEMMA,  # an index into `words`; only verbs and common nouns need one that differs from FORM
    TAG,
    HEAD,  # the row of the head, in the same sentence, or NO_HEAD
    RELATION,
    START,  # the token's first byte in `text`
    END,  # the byte after its last
    MARGIN,  # how sure the head and relation are: 0 for a toss-up, up to SURE
) = range(TOKEN_COLUMNS := 8)
NO_HEAD = -1
SURE = 255


@dataclass(frozen=True)
class Parsed:
    """Sentences with a dependency tree each."""

    text: bytes
    #: The vocabulary, in lower case. `words[0]` is "", which stands for a missing lemma.
    words: list[str]
    tokens: NDArray[np.int32]
    #: Sentence i is the rows from `bounds[i]` up to `bounds[i + 1]`. None is empty.
    bounds: NDArray[np.int32]
