"""Made-up sentences as CoNLL-U, so that a test's counts do not depend on the parser's model."""

_PRONOUNS = {"she", "we", "him", "her", "them", "it"}
_PAST = {"give": "gave", "send": "sent", "eat": "ate", "drink": "drank", "sleep": "slept", "say": "said"}


def _noun(word, head, relation):
    tags = ("PRON", "PRP") if word in _PRONOUNS else ("NOUN", "NN")
    return word, word, *tags, head, relation


def clause(verb, *objects, subject="she", pp=None, particle=None, that=False, passive=False):
    """`clause("give", "tea", pp="to him")` is "She gave tea to him."."""
    form = _PAST.get(verb, verb.removesuffix("e") + "ed")
    head = 3 if passive else 2
    words = [_noun(subject, head, "nsubj:pass" if passive else "nsubj")]
    words += [("was", "be", "AUX", "VBD", head, "aux:pass")] * passive
    words.append((form, verb, "VERB", "VBN" if passive else "VBD", 0, "root"))
    if particle:
        words.append((particle, particle, "ADP", "RP", head, "compound:prt"))
    words += [
        _noun(word, head, kind) for word, kind in zip(objects, ["iobj", "obj"][-len(objects) :], strict=False)
    ]
    if pp:
        preposition, noun = pp.split()
        words += [(preposition, preposition, "ADP", "IN", len(words) + 2, "case"), _noun(noun, head, "obl")]
    if that:
        inner = len(words) + 3
        words += [("that", "that", "SCONJ", "IN", inner, "mark"), _noun("we", inner, "nsubj")]
        words.append(("won", "win", "VERB", "VBD", head, "ccomp"))
    words.append((".", ".", "PUNCT", ".", head, "punct"))
    rows = (
        "\t".join(
            map(str, [n, form.capitalize() if n == 1 else form, *tags, "_", head, relation, "_", "_\n"])
        )
        for n, (form, *tags, head, relation) in enumerate(words, 1)
    )
    return "".join(rows) + "\n"


def written(path, *sentences):
    path.write_text("".join(sentences), encoding="utf-8")
    return path
