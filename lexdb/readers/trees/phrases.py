"""Words and phrases on their way from a Penn tree to a dependency tree, and what relation a phrase bears."""

from dataclasses import dataclass

from lexdb.readers.trees import parsed as p

CLAUSES = frozenset({"S", "SQ", "SINV", "SBARQ"})
NOMINALS = frozenset({"NP", "NML", "NX", "WHNP", "QP"})
ADVERBIAL = frozenset({"ADV", "TMP", "LOC", "DIR", "MNR", "PRP", "EXT", "BNF"})

_PHRASE_STARTS = frozenset({"how", "why", "whether", "if", "where"})
_LINKING = frozenset({"become", "remain", "seem"})
_BY_CATEGORY = {
    category: relation
    for relation, categories in {
        p.DET: "DT PDT PRP$ WP$ WDT",
        p.ADVMOD: "RB RBR RBS WRB ADVP WHADVP",
        p.PARTICLE: "RP PRT",
        p.COORDINATOR: "CC CONJP",
        p.CASE: "POS",
        p.DEP: "UH INTJ LS LST CIT REF X NAC",
        p.PARATAXIS: "PRN FRAG",
    }.items()
    for category in categories.split()
}


@dataclass(slots=True, eq=False)
class Word:
    """A token. A relative pronoun that is left unsaid has no `text`."""

    text: str
    form: str
    lemma: str
    tag: int
    place: int
    head: "Word | None" = None
    relation: int = p.ROOT
    passive: bool = False
    #: The word's last object, open complement or stranded preposition: where a wh-word's gap may be.
    complement: "Word | None" = None


@dataclass(slots=True, eq=False)
class Phrase:
    """A constituent whose inner relations are settled. One without a `head` is empty."""

    category: str
    functions: frozenset[str]
    head: Word | None
    first: Word | None
    is_word: bool = False
    finite: bool = False
    trace: str = ""  # as written, such as *T*-1
    subject: "Phrase | None" = None
    #: For a prepositional phrase or a clause, the category of its object or of its wh-phrase.
    holds: str = ""

    @property
    def is_punctuation(self) -> bool:
        return self.is_word and self.head is not None and self.head.tag >= p.HYPH

    @property
    def is_verb(self) -> bool:
        return self.is_word and self.head is not None and p.VB <= self.head.tag <= p.MD

    @property
    def form(self) -> str:
        return self.head.form if self.head else ""


def _any_relation(phrase: Phrase) -> int | None:
    """The relation of a phrase that bears the same one wherever it is."""
    return p.PUNCT if phrase.is_punctuation else _BY_CATEGORY.get(phrase.category)


def modifier_relation(phrase: Phrase, parent: str, follows: bool) -> int:
    """The relation of a phrase to the head of a `parent` that is no clause."""
    category, nominal = phrase.category, parent in NOMINALS
    if phrase.holds == "POS":
        return p.DET
    if phrase.holds == "NP" and category == "PRN":
        return p.APPOS
    if (relation := _any_relation(phrase)) is not None:
        return p.COMPOUND if relation == p.PARTICLE else relation
    if category in ("PP", "WHPP"):
        if phrase.holds in ("S", "SBAR"):
            return p.ACL if nominal else p.ADVCL
        return p.NMOD if nominal else p.OBL
    if category == "SBAR" and nominal:
        is_contact = phrase.finite and phrase.first and phrase.first.relation != p.MARK  # the book I read
        return p.RELCL if phrase.holds or is_contact else p.ACL
    if category in CLAUSES or category in ("VP", "RRC", "SBAR"):
        if not follows:
            return p.AMOD if nominal else p.ADVCL
        if nominal:
            return p.APPOS if phrase.finite else p.ACL
        is_complement = parent == "ADJP" and not phrase.holds and not phrase.functions & ADVERBIAL
        return (p.CCOMP if phrase.finite else p.XCOMP) if is_complement else p.ADVCL
    if category == "NP" and (follows or not nominal):
        return p.APPOS if nominal and not phrase.functions & ADVERBIAL else p.OBL_UNMARKED
    if category.startswith(("JJ", "VB", "ADJP", "CD", "QP")):
        return p.AMOD if nominal else p.ADVMOD
    return p.ADVMOD if category == "IN" else p.COMPOUND


def clause_relation(phrase: Phrase, verb: Word, inside: bool, set_off: bool, tagged: bool) -> int:
    """The relation of a phrase, other than the subject, to the head of its clause.

    It is `inside` if it follows the verb in the verb phrase, and `set_off` if a comma comes before it.
    In a tree that is not `tagged` with functions, adverbials are told by their form.
    """
    category, functions = phrase.category, phrase.functions
    if (relation := _any_relation(phrase)) is not None:
        return p.XCOMP if "PRD" in functions and category == "ADJP" else relation
    if category in ("PP", "WHPP"):
        if phrase.holds == "LGS" or "LGS" in functions:
            return p.OBL_AGENT
        return p.ADVCL if phrase.holds in ("S", "SBAR", "ADJP") else p.OBL
    if "VOC" in functions:
        return p.DEP
    is_free_relative = category == "SBAR" and phrase.holds == "NP"
    if category in NOMINALS or category.startswith(("NN", "PRP", "UCP")) or is_free_relative:
        if functions & ADVERBIAL or not inside or (set_off and not tagged):
            return p.OBL_UNMARKED
        return p.XCOMP if "PRD" in functions or (not tagged and verb.lemma in _LINKING) else p.OBJ
    if category in ("ADJP", "JJ", "VP"):
        return p.XCOMP if inside and not set_off and not functions & ADVERBIAL else p.ADVCL
    if category not in CLAUSES and category != "SBAR":
        return p.DEP
    if functions & ADVERBIAL:
        return p.ADVCL
    if not inside:
        return p.PARATAXIS if phrase.finite and category != "SBAR" else p.ADVCL
    if category == "SBAR":
        return p.CCOMP if tagged or (not set_off and _opens_complement(phrase, verb)) else p.ADVCL
    if phrase.finite or category != "S" or functions & {"IMP", "SEZ"} or phrase.trace:
        return p.CCOMP
    return p.XCOMP if not set_off else p.CCOMP if tagged else p.ADVCL


def _opens_complement(clause: Phrase, verb: Word) -> bool:
    first = clause.first
    if first is None or clause.holds == "WHNP" or first.form in ("that", "whether", "for"):
        return True
    if first.form in _PHRASE_STARTS:
        return first.place - verb.place <= (2 if first.form in ("how", "why") else 1)
    return first.relation != p.MARK and not clause.holds
