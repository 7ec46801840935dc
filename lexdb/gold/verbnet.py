"""VerbNet: an XML file for each class, whose members have its frames and those of the classes above it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from lexdb.errors import InputError
from lexdb.frames import FRAMES
from lexdb.gold.dictionary import PARTICLES, Dictionary, Draft

#: What an NP stands for when it has one of these syntactic restrictions.
RESTRICTED = {
    restriction: complement
    for complement, restrictions in {
        "that": "that_comp",
        "wh": "how_extract what_extract what_inf wh_comp wh_extract wh_inf wh_ing wheth_inf",
        "inf": "ac_to_inf oc_to_inf rs_to_inf sc_to_inf vc_to_inf",
        "np_inf": "np_to_inf",
        "np_bare": "oc_bare_inf",
        "ing": "ac_ing be_sc_ing np_omit_ing sc_ing",
        "np_ing": "np_ing oc_ing poss_ing",
        "pred": "small_clause",
        "np_pred": "np_ppart to_be",
        "pp": "for_comp np_p_ing",
        "quote": "quotation",
        "adverb": "adv_loc",
    }.items()
    for restriction in restrictions.split()
}
#: VerbNet often writes these as a plain NP, and tells them only by the last word of the description.
DESCRIBED = {"ADJ": "pred", "ADJP": "pred", "S-Quote": "quote", "S_INF": "inf", "S-INF": "inf", "PP": "pp"}
DESCRIBED |= {"ADV": "adverb", "ADVP": "adverb"}
PREDICATE_ROLES = ("Attribute", "Result")  # as a second NP: "elect him governor"


class Frame(NamedTuple):
    name: str
    markers: list[str]


def read_verbnet(files: Iterable[tuple[str, bytes]]) -> Dictionary:
    """Read the class files, each given as its name and content."""
    draft = Draft()
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True)
    for name, content in files:
        try:
            root = etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            raise InputError(f"{name}, line {error.lineno}: not well-formed XML: {error.msg}") from None
        if root.tag == "VNCLASS":
            _read_class(draft, root, [])
        else:
            draft.skip("XML files that are not VerbNet classes", name)
    return draft.finish("verbnet", FRAMES)


def _read_class(draft: Draft, element: etree._Element, inherited: list[Frame]) -> None:
    frames = list(inherited)
    for source in element.iterfind("FRAMES/FRAME"):
        description = next((found.get("primary", "") for found in source.iterfind("DESCRIPTION")), "")
        if frame := _frame(source, description):
            frames.append(frame)
        else:
            draft.skip("frames that have no match", description)
    for member in element.iterfind("MEMBERS/MEMBER[@name]"):
        headword = member.get("name", "").lstrip("?")
        verb, _, last = headword.rpartition("-")
        for frame in frames:
            draft.add_headword(f"{verb} {last}" if verb and last in PARTICLES else headword, *frame)
    for subclass in element.iterfind("SUBCLASSES/VNSUBCLASS"):
        _read_class(draft, subclass, frames)


def _frame(source: etree._Element, description: str) -> Frame | None:
    """Our frame for VerbNet's, from the complements after the verb."""
    verb = source.find("SYNTAX/VERB")
    if verb is None or description.lower().startswith(("there v", "pp")):  # the subject follows the verb
        return None
    complements, named = _complements(verb)
    if complements[-1:] == ["np"]:
        complements[-1] = _described(source, description, second=complements == ["np", "np"])
    elif complements[:2] == ["np", "np"] and " ADJ" in description:
        complements[1] = "pred"
    core = "_".join(kind for kind in complements if kind not in ("pp", "prt", "adverb"))
    core = {"np_np_ing": "np_ing", "np_np_pred": "np_pred", "np_pred_np": "np_pred", "np_quote": "quote"}.get(
        core, core
    )
    for marked in ("prt", "pp"):
        if marked in complements and core in ("", "np"):
            return Frame(f"{core}_{marked}".lstrip("_"), named[marked])
    return Frame(core or "intrans", []) if core in ("", *FRAMES) else None


def _complements(verb: etree._Element) -> tuple[list[str], dict[str, list[str]]]:
    """The kinds of complement in order, and the prepositions and particles that they name."""
    kinds: list[str] = []
    named: dict[str, list[str]] = {"pp": [], "prt": []}
    pending = ""  # what the next NP is part of
    for part in verb.itersiblings("NP", "PREP", "LEX", "ADJ", "VP"):
        words = re.findall(r"[\w']+", part.get("value", ""))
        if part.tag == "NP":
            marks = [mark.get("type", "") for mark in part.iterfind("SYNRESTRS/SYNRESTR[@Value='+']")]
            if not pending:
                kinds.append(next((RESTRICTED[mark] for mark in marks if mark in RESTRICTED), "np"))
            pending = ""
        elif part.tag in ("ADJ", "VP"):
            kinds.append("pred" if part.tag == "ADJ" else "ing")
        elif part.tag == "LEX" and words[-1:] == ["be"]:
            if pending:  # "to" and "be" as two words
                kinds.pop()
                named["pp"].pop()
            pending = "pred"
            kinds.append(pending)
        elif words == ["'s"]:
            pending = "np"
        else:
            kind = "prt" if part.tag == "LEX" and PARTICLES.issuperset(words) else "pp"
            kinds.append(kind)
            named[kind] += [word.replace("_", " ") for word in words if word not in ("if", "though")]
            pending = "pp" if kind == "pp" else ""
    return kinds, named


def _described(source: etree._Element, description: str, *, second: bool) -> str:
    """What a last, unrestricted NP stands for."""
    last = description.rpartition(" ")[2].partition(".")[0].removesuffix("-Result")
    if last == "S":
        return "inf" if " to " in source.findtext("EXAMPLES/EXAMPLE", "") else "bare" if second else "that"
    if last in ("PP", "ADV", "ADVP") and not second and " NP " in description.partition(" V")[2] + " ":
        return "np"
    role = source.findall("SYNTAX/NP")[-1].get("value")
    return DESCRIBED.get(last, "pred" if second and role in PREDICATE_ROLES else "np")
