"""What is asked of a lexicon. The names here are the choices that commands offer, and need no NumPy."""

from collections.abc import Iterable

from lexdb.errors import UsageError

BIASES = ("transitive", "clause", "dative", "passive")
PASSIVES = ("transitive", "intransitive", "exclude")
PARTICLES = ("include", "exclude")
FLAGS = ("on", "off", "only")
SIDES = ("corpus", "dictionary")
VERDICTS = ("accept", "reject")

#: The frames, with their markers, that a verb must have to show each alternation.
ALTERNATIONS = {
    "dative": ("np_np", "np_pp:to"),
    "benefactive": ("np_np", "np_pp:for"),
    "causative": ("np", "intrans"),
    "conative": ("np", "pp:at"),
}


def chosen(kind: str, name: str, choices: Iterable[str]) -> str:
    """The choice that a user means by `name`, in any letter case."""
    if (choice := name.strip().lower()) not in choices:
        raise UsageError(f"unknown {kind} {name!r}: choose from {', '.join(choices)}")
    return choice
