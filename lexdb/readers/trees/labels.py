"""Treebanks' and other tools' labels, brought to our tags and relations."""

from functools import lru_cache

from lexdb.readers.trees.parsed import DEP, RELATIONS, TAGS

_TAGS = {tag: number for number, tag in enumerate(TAGS)}
_TAG_ALIASES = {
    "ADD": "NNP", "AFX": "JJ", "GW": "FW", "XX": "FW", "LS": "SYM", "NFP": "SYM", "#": "$", '"': "''",
    "BES": "VBZ", "HVS": "VBZ", "(": "-LRB-", ")": "-RRB-", "-LSB-": "-LRB-", "-RSB-": "-RRB-",
    "?": ".", "!": ".", ";": ":",
}  # fmt: skip
_TAGS |= {alias: _TAGS[tag] for alias, tag in _TAG_ALIASES.items()}

#: For each universal tag, the Penn tag of the first row whose features the token has.
_UNIVERSAL = {
    "VERB": (
        ("VerbForm=Ger", "VBG"), ("Tense=Pres VerbForm=Part", "VBG"), ("VerbForm=Part", "VBN"),
        ("VerbForm=Inf", "VB"), ("Tense=Past", "VBD"), ("", "VBP"),
    ),
    "AUX": (("", "MD"),),
    "NOUN": (("Number=Plur", "NNS"), ("", "NN")),
    "PROPN": (("", "NNP"),),
    "PRON": (("Int", "WP"), ("Rel", "WP"), ("Poss=Yes", "PRP$"), ("Dem", "DT"), ("", "PRP")),
    "DET": (("Int", "WDT"), ("Rel", "WDT"), ("Poss=Yes", "PRP$"), ("", "DT")),
    "ADV": (("Int", "WRB"), ("Rel", "WRB"), ("", "RB")),
    "ADJ": (("", "JJ"),),
    "NUM": (("", "CD"),),
    "ADP": (("", "IN"),),
    "SCONJ": (("", "IN"),),
    "CCONJ": (("", "CC"),),
    "CONJ": (("", "CC"),),
    "PART": (("", "RP"),),
    "INTJ": (("", "UH"),),
    "SYM": (("", "SYM"),),
    "PUNCT": (("", ":"),),
}  # fmt: skip

_RELATIONS = {relation: number for number, relation in enumerate(RELATIONS)}
_RELATION_ALIASES = {
    "nsubj": "csubj",
    "nsubj:pass": "csubj:pass nsubjpass csubjpass",
    "obj": "dobj pobj pcomp",
    "obl": "prep",
    "iobj": "dative",
    "xcomp": "acomp attr oprd",
    "obl:agent": "agent nmod:agent",
    "obl:unmarked": "obl:tmod obl:npmod npadvmod tmod",
    "advmod": "neg",
    "acl:relcl": "advcl:relcl relcl rcmod",
    "aux:pass": "auxpass",
    "compound:prt": "prt",
    "cc": "preconj",
    "det": "nmod:poss poss predet",
    "amod": "nummod num",
    "compound": "flat nmod:desc nn name",
    "fixed": "mwe",
}
_RELATIONS |= {
    alias: _RELATIONS[ours] for ours, names in _RELATION_ALIASES.items() for alias in names.split()
}


def penn_tag(tag: str) -> int | None:
    """The number of a Penn tag, or None if it is no such tag."""
    return _TAGS.get(tag)


@lru_cache(maxsize=1 << 14)
def conllu_tag(columns: str) -> int:
    """The tag for a token's UPOS, XPOS and FEATS columns. XPOS is used if it is a Penn tag that fits UPOS."""
    universal, specific, features = columns.split("\t")
    if specific in _TAGS and (universal != "VERB" or specific.startswith(("VB", "MD"))):
        return _TAGS[specific]
    for wanted, tag in _UNIVERSAL.get(universal, ()):
        if all(feature in features for feature in wanted.split()):
            return _TAGS[tag]
    return _TAGS.get(universal, _TAGS["FW"])


def relation_number(relation: str) -> int:
    """The number of a relation of UD, in version 1 or 2, or of the Stanford or spaCy label sets."""
    relation = relation.lower()
    return _RELATIONS.get(relation, _RELATIONS.get(relation.partition(":")[0], DEP))
