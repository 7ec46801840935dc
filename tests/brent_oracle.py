"""Brent's counts the plain way, in two passes over the tokens: find the verbs, then match the cues."""

import re
from collections import Counter
from itertools import pairwise

from lexdb.corpus.tokens import tokenize
from lexdb.readers.stems import verbs_of

SUBJ = {"i", "he", "she", "we", "they"}
OBJ = {"me", "him", "us", "them"}
SUBJ_OBJ = {"you", "it", "yours", "hers", "ours", "theirs"}


def listed(words):
    return set(words.split())


DET = listed("a an the her his its my our their your this that whose")
TNS = listed(
    "has have had am is are was were do does did can could may might must will would 's 're 've 'd 'll ca wo"
)
CC = listed("when before after as while if")
PUNC = listed(". ? ! , ; : ... .... ?! !? !! ?? !!!")
PREP = listed("""about above across against along among around at behind below beneath beside between beyond
    by despite during for from in into of on onto over through throughout toward towards under upon with
    within without""")
CLOSED = SUBJ | OBJ | SUBJ_OBJ | DET | CC | PREP | listed("to and but or nor not ca wo sha ai")

# Each token becomes a letter, and the cues are patterns over the letters that follow a verb.
LETTERS = {"s": SUBJ, "o": OBJ, "y": SUBJ_OBJ, "h": {"that"}, "d": DET, "e": PUNC | CC, "t": {"to"}}
NAME = "(?:.C..)"
OBJECT = f"(?:[oy]...|{NAME}++)"
CLAUSE = f"(?:h...(?:[hdsy]...|{NAME})|s...|y.....T)"
CUES = {
    "np": f"{OBJECT}e",
    "that": CLAUSE,
    "inf": "t......V",
    "np_that": OBJECT + CLAUSE,
    "np_inf": f"{OBJECT}t......V",
    "np_np": f"{OBJECT}{OBJECT}e",
}
CUE = re.compile("|".join(f"(?P<{frame}>{pattern})" for frame, pattern in CUES.items()))


def sentences(text):
    """Each sentence as pairs of a form and its spelling."""
    tokens = tokenize(text)
    forms = tokens.words()
    spans = zip(tokens.types.tolist(), tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    pairs = [(forms[kind], text[start:end].decode()) for kind, start, end in spans]
    return [pairs[first:end] for first, end in pairwise(tokens.sentences.tolist())]


def code(form, spelling, verbs):
    """Four characters: the closed class, and whether it is a name, tensed and a bare verb."""
    letter = next((letter for letter, words in LETTERS.items() if form in words), "-")
    name = spelling[0].isupper() and form not in CLOSED
    return letter + "-C"[name] + "-T"[form in TNS] + "-V"[verbs.get(form) == form]


def counts(text):
    """The tokens of each verb and frame in clean text. The frame is "" where no cue matches."""
    parsed = sentences(text)
    totals = Counter(form for sentence in parsed for form, _ in sentence)
    verbs = verbs_of({form: n for form, n in totals.items() if form.isalpha() and form not in CLOSED})
    found = Counter()
    for sentence in parsed:
        codes = "".join(code(*token, verbs) for token in sentence)
        for at, (form, spelling) in enumerate(sentence):
            before = sentence[at - 1][0] if at else ""
            if form in verbs and before not in DET and before not in PREP:
                headline = spelling.isupper() or (spelling[0].isupper() and any(map(str.isalpha, before)))
                cue = CUE.match(codes.replace("C", "-") if headline else codes, 4 * (at + 1))
                found[verbs[form], cue.lastgroup if cue else ""] += 1
    return found
