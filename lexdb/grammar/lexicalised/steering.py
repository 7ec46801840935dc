"""A learned lexicon's say in attachment: a verb phrase scores by how well its frame suits its verb."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lexdb import frames as f
from lexdb.corpus.lemmas import lemma
from lexdb.errors import UsageError
from lexdb.grammar.lexicalised.labels import notes_of
from lexdb.grammar.lexicalised.search import Steering
from lexdb.grammar.parsing import Valencies
from lexdb.grammar.rules import Floats, Rules

#: The weight of log(P(frame | verb) / P(frame)), and the bonuses for an accepted frame and marker.
_SHARE_WEIGHT, _ACCEPTED_BONUS, _MARKER_BONUS = 1.0, 1.0, 1.0
#: A verb's shares lean toward those of all verbs as if from this many more tokens.
_LEANING = 10
#: The frame that each complement makes after no object and after one. None leaves the frame as it is.
#: A phrase has NO_FRAME if it is no verb phrase, or its verb is an auxiliary.
_COMPLEMENTS: dict[str, tuple[int | None, int | None]] = {
    "NP": (f.NP, f.NP_NP),
    "PP": (f.PP, f.NP_PP),
    "PRT": (f.PRT, f.NP_PRT),
    "ADJP": (f.PRED, f.NP_PRED),
    "that": (f.THAT, f.NP_THAT),
    "wh": (f.WH, f.NP_WH),
    "to": (f.INF, f.NP_INF),
    "ing": (f.ING, f.NP_ING),
    "bare": (None, f.NP_BARE),
    "subject to": (f.NP_INF, None),
    "subject ing": (f.NP_ING, None),
    "subject bare": (f.NP_BARE, None),
    "subject": (f.NP_PRED, None),
    "S": (f.PRED, f.NP_PRED),
    "VP": (f.NO_FRAME, f.NO_FRAME),
}
#: The frames that a later complement may replace, with their numbers of objects.
_OPEN = {f.INTRANS: 0, f.PP: 0, f.NP: 1, f.NP_PP: 1}


class Steerer:
    """Without a lexicon, every phrase stays in frame 0 and nothing is added."""

    def __init__(self, rules: Rules, lexicon: Valencies | None = None) -> None:
        labels = rules.tables.whole
        self._starts, self._moves = np.zeros(labels, np.int32), np.zeros((f.NO_FRAME + 1, labels), np.int32)
        self._marked = np.zeros(labels)
        self._frames: dict[str, Floats] = {}
        self._markers: dict[str, set[str]] = defaultdict(set)
        self._verb_tags = [number for number, tag in enumerate(rules.tags) if tag.startswith("VB")]
        self._tags = [rules.labels[number] for number in self._verb_tags]
        self._steered = bool(lexicon and self._tags)
        if lexicon and self._tags:
            self._read(lexicon)
            self._wire(rules)

    def steering(self, words: Sequence[str], tags: Floats) -> Steering:
        """`tags` rates each tag for each word, which tells `found`, the past of find, from the verb found."""
        frames, markers = np.zeros((len(words), f.NO_FRAME + 1)), np.zeros((len(words), len(words)))
        if self._steered:
            forms = [word.lower() for word in words]
            for place, best in enumerate(tags[:, self._verb_tags].argmax(axis=1).tolist()):
                if (verb := lemma(forms[place], self._tags[best])) in self._frames:
                    frames[place] = self._frames[verb]
                    markers[place] = [_MARKER_BONUS * (form in self._markers[verb]) for form in forms]
        return Steering(self._starts, self._moves, frames, markers, self._marked)

    def _read(self, lexicon: Valencies) -> None:
        counts: dict[str, Floats] = defaultdict(lambda: np.zeros(f.NO_FRAME))
        for verb, frame, count in lexicon.counts:
            if frame in f.FRAMES:
                counts[verb][f.FRAMES.index(frame)] = count
        if not counts:
            raise UsageError("the lexicon is empty: fill it with `lexdb learn` first")
        usual = np.sum(list(counts.values()), axis=0) + 1
        usual /= usual.sum()
        for verb, own in counts.items():
            shares = (own + _LEANING * usual) / (own.sum() + _LEANING)
            self._frames[verb] = np.append(_SHARE_WEIGHT * np.log(shares / usual), 0)
        for verb, frame in lexicon.frames:
            if verb in counts:
                self._frames[verb][f.FRAMES.index(frame)] += _ACCEPTED_BONUS
        for verb, marker in lexicon.markers:
            self._markers[verb].add(marker)

    def _wire(self, rules: Rules) -> None:
        """A passive starts with an object, since it counts as its active frame."""
        self._starts[:] = f.NO_FRAME
        self._moves[:] = np.arange(f.NO_FRAME + 1)[:, None]
        for label in range(len(rules.tags), rules.tables.whole):
            category, notes = rules.labels[label], notes_of(rules.symbols[label])
            if category == "VP":
                self._starts[label] = f.NP if "passive" in notes else f.INTRANS
            self._marked[label] = category in ("PP", "PRT")
            made = _COMPLEMENTS.get(_complement(category, notes), (None, None))
            for frame, objects in _OPEN.items():
                self._moves[frame, label] = made[objects] or frame
            if category == "NP" and "adverbial" not in notes:
                self._moves[f.PRT, label] = f.NP_PRT


def _complement(category: str, notes: list[str]) -> str:
    if "adverbial" in notes:
        return ""
    if category == "SBAR" or (category == "S" and "finite" in notes):
        return "wh" if "wh" in notes else "that"
    if category == "S":
        form = [note for note in notes if note in ("to", "ing", "bare")]
        return " ".join(form if "subjectless" in notes else ["subject", *form]) or "S"
    return category
