"""A dictionary's entries, in our frames."""

from dataclasses import dataclass, field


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
    #: What was skipped, a sentence for each kind.
    notes: list[str] = field(default_factory=list)
