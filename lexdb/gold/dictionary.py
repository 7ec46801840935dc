"""A dictionary's entries, in our frames."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lexdb.frames import FRAMES

#: The second words of phrasal headwords. Those in both sets, as in "take on", may be either.
_EITHER = {"about", "across", "along", "around", "by", "in", "on", "over", "round", "through"}
PARTICLES = _EITHER | {
    "apart",
    "aside",
    "away",
    "back",
    "down",
    "forth",
    "forward",
    "off",
    "out",
    "together",
    "up",
}
PREPOSITIONS = _EITHER | {"after", "against", "at", "for", "from", "into", "of", "to", "upon", "with"}


@dataclass(frozen=True)
class Dictionary:
    format: str
    #: (verb, frame, optional), sorted, one for each verb and frame. Learning an optional frame is
    #: neither right nor wrong.
    entries: list[tuple[str, str, bool]]
    #: The frames that the dictionary can express, in the inventory's order. It is silent on the others.
    frames: tuple[str, ...]
    #: (verb, frame, marker), sorted, where the source names the preposition or particle.
    markers: list[tuple[str, str, str]] = field(default_factory=list)
    #: What was skipped or looks wrong, a sentence for each kind.
    notes: list[str] = field(default_factory=list)


class Draft:
    """Entries as a file gives them. A frame that any sense of a verb requires is required."""

    def __init__(self) -> None:
        self.optional: dict[tuple[str, str], bool] = {}
        self.markers: set[tuple[str, str, str]] = set()
        self.skipped: dict[str, set[str]] = {}

    def add(self, verb: str, frame: str, markers: Iterable[str] = (), *, optional: bool = False) -> None:
        self.optional[verb, frame] = optional and self.optional.get((verb, frame), True)
        self.markers.update((verb, frame, marker) for marker in markers)

    def add_headword(
        self, headword: str, frame: str, markers: Iterable[str] = (), *, optional: bool = False
    ) -> None:
        """Add a frame of a headword that may be phrasal: `give_up` with `np` is `give` with `np_prt`."""
        verb, _, rest = headword.lower().replace("_", " ").partition(" ")
        if not rest:
            self.add(verb, frame, markers, optional=optional)
        elif rest not in PARTICLES | PREPOSITIONS:
            self.skip("headwords of several words", headword)
        elif frame in ("intrans", "pp") and rest in PARTICLES:
            self.add(verb, "prt", [rest])
        elif frame in ("np", "np_pp"):
            for phrasal, words in (("np_prt", PARTICLES), ("pp", PREPOSITIONS)):
                if rest in words:
                    self.add(verb, phrasal, [rest], optional=rest in _EITHER)
        else:
            self.skip("frames of phrasal verbs that have no match", f"{headword} {frame}")

    def skip(self, kind: str, example: str) -> None:
        self.skipped.setdefault(kind, set()).add(example)

    def finish(self, format: str, frames: Iterable[str]) -> Dictionary:
        expressed = set(frames)
        return Dictionary(
            format,
            sorted((verb, frame, optional) for (verb, frame), optional in self.optional.items()),
            tuple(frame for frame in FRAMES if frame in expressed),
            sorted(self.markers),
            [
                f"skipped {kind}: {len(found):,}, such as {min(found)!r}"
                for kind, found in self.skipped.items()
            ],
        )
