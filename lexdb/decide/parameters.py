"""What has been fitted for one reader, and its form as JSON data. Nothing in it is keyed on a verb."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lexdb.decide.settings import CALIBRATION_FORMAT
from lexdb.decide.statistics import Floats

DIGITS = 4


@dataclass(frozen=True)
class Parameters:
    #: For each frame: the false cues that a token of each frame gives, those that come regardless, and the
    #: shape of the gamma factor by which verbs differ.
    leaks: Floats
    #: For each frame, the weights of `profile.features`.
    weights: Floats
    #: For each frame, the median share of its verbs' tokens.
    typical: Floats
    #: For each of `settings.FAVOURS`, the plain tests' error rate for each frame.
    bounds: Floats
    #: For `pp` and `np_pp`, how often each of `markers.PREPOSITIONS` follows a verb that does not govern it.
    adjuncts: Floats
    #: The weights of `markers.features`.
    marker_weights: Floats

    def as_json(self, reader: str) -> dict[str, Any]:
        rounded = np.vectorize(lambda number: float(f"{number:.{DIGITS}g}"))
        arrays = {name: rounded(array).tolist() for name, array in vars(self).items()}
        return {"format": CALIBRATION_FORMAT, "reader": reader, **arrays}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Parameters":
        return cls(*(np.array(data[name], float) for name in cls.__annotations__))


def shipped_path(reader: str) -> Path:
    return Path(__file__).parent.parent / "data" / f"calibration-{reader}.json"


@cache
def shipped(reader: str) -> Parameters:
    return Parameters.from_json(json.loads(shipped_path(reader).read_bytes()))
