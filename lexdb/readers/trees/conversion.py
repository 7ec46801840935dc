"""A Penn tree as a dependency tree in the style of Universal Dependencies: content words are the heads."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lexdb.corpus.document import ESCAPES
from lexdb.corpus.lemmas import lemma
from lexdb.grammar.heads import head_position
from lexdb.grammar.trees import CODE, EMPTY, Label, Tree, split_label
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees.labels import penn_tag
from lexdb.readers.trees.phrases import CLAUSES, NOMINALS, Phrase, Word, clause_relation, modifier_relation

_ESCAPES = ESCAPES | {"RSQUO": "'"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_SKIPPED = (CODE, "EDITED")
_MOVEMENTS = ("*T*", "*ICH*", "*RNR*")
_UNSAID = {"WHNP": ("that", p.WDT), "WHADVP": ("when", p.WRB)}
_FILLERS = (("you", "know"), ("i", "mean"))
_FINITE = (p.VBP, p.VBZ, p.VBD, p.MD)
_AUXILIARIES = ("be", "have", "do", "get")
_PREPOSITIONS = ("IN", "RP", "VBG", "VBN")
_PREDICATES = ("ADJP", "NP", "UCP", "PP", "ADVP")
_COORDINATORS = ("CC", "CONJP")
_NO_FUNCTIONS: frozenset[str] = frozenset()
_BETWEEN_CONJUNCTS = ("ADVP", "RB", "PRN", "INTJ", "CC")


def dependencies(tree: Tree, unsaid: bool) -> list[Word]:
    """The words of a tree, linked. With `unsaid`, a missing relative pronoun is a word without text."""
    return _Conversion(tree, unsaid).words


class _Conversion:
    """Builds phrases bottom-up, then puts each moved phrase where its trace is."""

    def __init__(self, tree: Tree, unsaid: bool) -> None:
        self.words: list[Word] = []
        self.indexed: dict[int, Phrase] = {}
        self.gaps: dict[int, tuple[Phrase, Word, int]] = {}  # by index: the trace, its head and its relation
        self.placeholders: list[tuple[Word, int | None]] = []  # "it", and the index of what it stands for
        self.unsaid = unsaid
        self.tagged = any("-SBJ" in node.label for node in tree.nodes())
        stack: list[tuple[Label, Iterator[Tree], list[Phrase]]] = [(split_label(""), iter([tree]), [])]
        while stack:
            label, waiting, made = stack[-1]
            for child in waiting:
                if child.word:
                    if child.label != CODE:
                        made.append(self._word(child, label))
                elif (inner := split_label(child.label)).category not in _SKIPPED:
                    stack.append((inner, iter(child.children), []))
                    break
            else:
                stack.pop()
                if stack and made:
                    stack[-1][2].append(self._phrase(label, made))
        for index, (_, head, relation) in self.gaps.items():
            self._move(self.indexed.get(index), head, relation)
        for word, clause in self.placeholders:
            if word.head and clause in self.indexed and word.relation in (p.NSUBJ, p.NSUBJ_PASS):
                self._move(self.indexed[clause], word.head, word.relation)
                word.relation = p.EXPL

    def _word(self, leaf: Tree, parent: Label) -> Phrase:
        if leaf.label != EMPTY:
            text, form, base, tag = _spelling(leaf.word, leaf.label, parent.category)
        elif self.unsaid and parent.category in _UNSAID and parent.index is not None:
            form, tag = _UNSAID[parent.category]
            text, base = "", form
        else:
            return Phrase(EMPTY, _NO_FUNCTIONS, None, None, trace=leaf.word)
        word = Word(text, form, base, tag, len(self.words))
        self.words.append(word)
        return Phrase(p.TAGS[tag], _NO_FUNCTIONS, word, word, True, tag in _FINITE)

    def _phrase(self, label: Label, children: list[Phrase]) -> Phrase:
        """The child that heads a phrase grows into that phrase."""
        category, functions, index, _ = label
        for child in children:
            if first := child.first:
                break
        else:
            trace = next((child.trace for child in children[::-1] if child.trace.startswith("*")), "")
            if index is not None and trace.endswith("*"):  # CRAFT puts a trace's index on its parent
                trace += f"-{index}"
            return Phrase(category, functions, None, None, trace=trace)
        for child in children:
            if child.category in _COORDINATORS:
                children = self._coordinate(category, children)
                break
        if category in CLAUSES or category == "VP":
            phrase = self._clause(category, children)
        elif category in ("PP", "WHPP"):
            phrase = self._prepositional(children)
        elif category == "SBAR":
            phrase = self._subordinate(children, "NOM" in functions)
        else:
            phrase = self._plain(category, children)
        phrase.category, phrase.functions, phrase.first, phrase.is_word = category, functions, first, False
        if phrase.head and p.VB <= phrase.head.tag <= p.VBG:
            is_filler = category == "PRN" and (first.form, phrase.form) in _FILLERS
            if (is_filler or "UNF" in functions) and not phrase.head.complement:
                phrase.head.tag = p.UH
        if index is not None:
            self.indexed[index] = phrase
        return phrase

    def _attach(self, phrase: Phrase, head: Word | None, relation: int) -> None:
        if head is None or phrase.head is head:
            return
        if phrase.head:
            phrase.head.head, phrase.head.relation = head, relation
            if relation in (p.OBJ, p.XCOMP, p.CCOMP) or (relation == p.OBL and phrase.head.tag == p.IN):
                head.complement = phrase.head
        elif phrase.trace.startswith(_MOVEMENTS):
            index = split_label(phrase.trace).index
            if index is not None and self.gaps.get(index, (phrase,))[0] is phrase:
                self.gaps[index] = phrase, head, relation

    def _move(self, phrase: Phrase | None, head: Word, relation: int) -> None:
        """Put a phrase under `head`, or in its place if that is a stranded preposition."""
        above: Word | None = head
        while phrase and above and above is not phrase.head:
            above = above.head
        if above or not phrase or not phrase.head:
            return
        if relation != p.CASE:
            phrase.head.head, phrase.head.relation = head, relation
        elif head.head:
            phrase.head.head, phrase.head.relation = head.head, head.relation
            head.head, head.relation = phrase.head, p.CASE

    def _coordinate(self, category: str, children: list[Phrase]) -> list[Phrase]:
        """Hang later conjuncts on the first, which then stands for them all."""
        kept: list[Phrase] = []
        waiting = children[::-1]
        while waiting:
            child = waiting.pop()
            if child.category not in _COORDINATORS or not any(map(_is_content, kept[-3:])):
                kept.append(child)
                continue
            between = [child]
            while not _is_content(kept[-1]):
                between.append(kept.pop())
            while waiting[1:] and waiting[-1].category != kept[-1].category:
                if _is_content(waiting[-1]) and waiting[-1].category not in _BETWEEN_CONJUNCTS:
                    break
                between.append(waiting.pop())
            if not waiting or not waiting[-1].head:
                kept += between
                continue
            run = [waiting.pop()]
            if category in NOMINALS and kept[-1].category.startswith("NN"):
                while waiting and waiting[-1].is_word and not run[-1].category.startswith("NN"):
                    run.append(waiting.pop())
            last = self._plain(category, run)
            for phrase in between:
                self._attach(phrase, last.head, modifier_relation(phrase, "", False))
            conjuncts = [last]
            while kept[2:] and kept[-2].form in (",", ";") and kept[-3].category[:2] == kept[-1].category[:2]:
                if not kept[-3].head:
                    break
                conjuncts.append(kept.pop())
                self._attach(kept.pop(), conjuncts[-1].head, p.PUNCT)
            for phrase in conjuncts:
                self._attach(phrase, kept[-1].head, p.CONJ)
        return kept

    def _plain(self, category: str, children: list[Phrase]) -> Phrase:
        full = [child for child in children if child.head]
        fit = [child for child in full if child.category != "POS"] or full
        if len(fit) == 1:
            core = fit[0]
        elif category in ("PRN", "", "TOP", "ROOT"):
            core = next((child for child in fit if _is_content(child)), fit[0])
        else:
            core = fit[head_position(category, tuple([child.category for child in fit]))]
        follows = False
        for child in children:
            if child is core:
                follows = True
            elif child.trace.startswith("*EXP*") and core.head:
                self.placeholders.append((core.head, split_label(child.trace).index))
            elif not child.trace.startswith("*RNR*"):
                self._attach(child, core.head, modifier_relation(child, category, follows))
        core.holds = "POS" if full[-1].category == "POS" else core.category if category == "PRN" else ""
        return core

    def _prepositional(self, children: list[Phrase]) -> Phrase:
        cases = [child for child in children if child.is_word and child.category in _PREPOSITIONS]
        if not cases or not cases[0].head:
            holds = children[0].holds
            core = self._plain("PP", children)
            core.holds = holds
            return core
        after = children[children.index(cases[0]) :]
        core = next((child for child in after if _is_content(child) and not child.is_word), cases[0])
        for child in children:
            if child.is_word and child.category in _PREPOSITIONS:
                is_clause = core.category in ("S", "SBAR") and core.holds != "NP"
                role = (core.head, p.MARK if is_clause else p.CASE)
                self._attach(child, *(role if child is cases[0] else (cases[0].head, p.FIXED)))
            else:
                self._attach(child, core.head, modifier_relation(child, "PP", True) if child.head else p.CASE)
        is_noun = core.holds == "NP" or core.category == "PP"
        core.holds = "LGS" if "LGS" in core.functions else "" if is_noun else core.category
        return core

    def _subordinate(self, children: list[Phrase], nominal: bool) -> Phrase:
        """A clause with its complementiser or wh-phrase. A free relative is headed by the wh-phrase."""
        core = next((c for c in children if c.head and (c.category in CLAUSES or c.category == "SBAR")), None)
        if core is None or core.head is None:
            return self._plain("SBAR", children)
        opener = next((child for child in children if child.category.startswith("WH")), None)
        for child in children:
            is_mark = child.category in ("IN", "DT", "TO")
            self._attach(child, core.head, p.MARK if is_mark else modifier_relation(child, "SBAR", False))
        if opener and opener.head and opener.category == "WHNP":
            if nominal and opener.head.text:
                opener.head.head = None
                self._attach(core, opener.head, p.RELCL)
                opener.holds = "NP"
                return opener
            self._guess_gap(opener, core.head, core.subject is not None)
        core.holds = opener.category if opener else core.holds if core.category == "SBAR" else ""
        return core

    def _guess_gap(self, opener: Phrase, verb: Word, has_subject: bool) -> None:
        """A wh-phrase is the subject if there is none, or else the last object. A trace overrules this."""
        if not has_subject and (verb.tag != p.VB or self.words[verb.place - 1].tag != p.TO):
            self._attach(opener, verb, p.NSUBJ_PASS if verb.passive else p.NSUBJ)
            return
        while verb.complement and verb.complement.relation in (p.XCOMP, p.CCOMP):
            if not p.VB <= verb.complement.tag <= p.VBG:
                break
            verb = verb.complement
        if not self.tagged and verb.complement and verb.complement.relation == p.OBL:
            self._move(opener, verb.complement, p.CASE)
        else:
            self._attach(opener, verb, p.OBJ)

    def _clause(self, category: str, children: list[Phrase]) -> Phrase:
        """A verb phrase or a clause. Auxiliaries and "be" hang on the verb or predicate after them."""
        full = [child for child in children if child.head]
        verb = next((child for child in full if child.is_verb or child.category == "TO"), None)
        core = _predicate(category, full, verb, self.tagged)
        head, subject = core.head, _subject(category, children, core)
        assert head is not None
        under_be = core.category == "VP" and verb and verb.head and verb.head.lemma in ("be", "get")
        is_perfect = head.form in ("gone", "come") or (verb and verb.form == "'s" and head.complement)
        if under_be and head.tag in (p.VBN, p.VBD) and not is_perfect:
            head.tag, head.passive = p.VBN, True
        inside = set_off = False
        for child in children:
            if child is core:
                inside = core.is_verb
            elif child is subject:
                relation = p.NSUBJ_PASS if head.passive else p.NSUBJ
                self._attach(child, head, p.EXPL if child.head and child.head.tag == p.EX else relation)
            elif child.is_verb or child.category == "TO":
                self._attach(child, head, _auxiliary_relation(child, core))
            elif child.category == core.category and child.head and category in ("VP", core.category):
                self._attach(child, head, p.CONJ if category == "VP" else p.PARATAXIS)
            else:
                self._complement(child, head, clause_relation(child, head, inside, set_off, self.tagged))
            set_off = child.form in (",", ":", "--") or (set_off and child.is_punctuation)
        opener = next((child for child in full if child.category == "WHNP" and child is not core), None)
        if opener:
            self._guess_gap(opener, head, core.subject is not None)
        elif category in ("S", "SINV") and not self.tagged:
            for child in full[: full.index(core)]:
                if (
                    child.category in CLAUSES
                    and child.finite
                    and core.category == "VP"
                    and not head.complement
                ):
                    self._attach(child, head, p.CCOMP)  # it is late, she said
        core.finite = verb.finite if verb else core.finite and not core.is_word
        core.subject, core.holds = subject or core.subject, ""
        return core

    def _complement(self, phrase: Phrase, verb: Word, relation: int) -> None:
        """Attach a phrase to its verb. The subject of an open clause becomes the verb's object."""
        inner = phrase.subject if relation == p.XCOMP and phrase.category == "S" else None
        if relation == p.OBJ and phrase.trace.partition("-")[0] == "*" and verb.tag in (p.VBN, p.VBD):
            verb.tag, verb.passive = p.VBN, True
        if relation == p.OBJ and phrase.head and verb.complement and verb.complement.relation == p.OBJ:
            verb.complement.relation = p.IOBJ
        if inner:
            self._attach(inner, verb, p.OBJ)
        self._attach(phrase, verb, relation)


@lru_cache(maxsize=1 << 16)
def _spelling(written: str, label: str, parent: str) -> tuple[str, str, str, int]:
    """The text, form, lemma and tag of a word in a phrase of the category `parent`."""
    text = _ESCAPE.sub(lambda found: _ESCAPES[found[0]], written)
    form, tag = text.lower().replace("’", "'"), penn_tag(split_label(label).category) or p.FW
    if p.VB <= tag <= p.VBG and parent in ("ADJP", "INTJ"):
        tag = p.JJ if parent == "ADJP" else p.UH
    elif tag == p.TO and parent in ("PP", "WHPP"):
        tag = p.IN
    return text, form, lemma(form, p.TAGS[tag]), tag


def _is_content(phrase: Phrase) -> bool:
    return phrase.head is not None and not phrase.is_punctuation


def _predicate(category: str, children: list[Phrase], verb: Phrase | None, tagged: bool) -> Phrase:
    """The child that heads a clause or a verb phrase."""
    word = verb.head if verb else None
    if verb and word and word.tag not in (p.MD, p.TO) and word.lemma not in _AUXILIARIES:
        return verb
    for child in children:
        if child.category == "VP":
            return child
    if word is None or word.lemma == "be":
        for child in children:
            if "PRD" in child.functions and child.category in _PREDICATES:
                return child
    if verb and word and word.lemma == "be" and not tagged:
        rest = children[children.index(verb) + (1 if category == "VP" else 2) :]
        return next((child for child in rest if child.category in _PREDICATES[:-1]), verb)
    if verb:
        return verb
    if category == "S" and len(children) == 2 and children[0].category == "NP" and _is_content(children[1]):
        return children[1]  # a small clause
    return children[head_position(category, tuple(child.category for child in children))]


def _subject(category: str, children: list[Phrase], core: Phrase) -> Phrase | None:
    """The child tagged as the subject, or else the noun phrase nearest to the predicate."""
    if category in ("VP", "SBARQ") or core.category in CLAUSES:
        return None
    others = [child for child in children if child is not core]
    for child in others[::-1]:
        if "SBJ" in child.functions:
            return child
    nouns = [child for child in others if child.category == "NP" and not child.functions]
    earlier = set(children[: children.index(core)])
    before = [child for child in nouns if child in earlier]
    return before[-1] if before else nouns[0] if nouns and category != "S" else None


def _auxiliary_relation(verb: Phrase, core: Phrase) -> int:
    if verb.category == "TO":
        return p.MARK
    if core.is_verb:
        return p.CONJ
    if not verb.head or verb.head.lemma not in ("be", "get") or not core.head:
        return p.AUX
    return p.COP if core.category != "VP" else p.AUX_PASS if core.head.passive else p.AUX
