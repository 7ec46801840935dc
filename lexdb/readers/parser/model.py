"""A trained model, and its file: a zip of plain arrays."""

import hashlib
import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexdb.corpus.words import Hashes
from lexdb.errors import InputError
from lexdb.readers.parser.features import EMBEDDING, FIRST_WORD
from lexdb.readers.parser.layers import CELL, UNITS, WIDTH, Layer, aligned
from lexdb.readers.parser.outputs import OUTPUTS
from lexdb.readers.parser.tiles import GROUP, TILE
from lexdb.readers.trees.parsed import RELATIONS, TAGS

SHIPPED = Path(__file__).parents[2] / "data" / "english.npz"
#: Changes with the meaning of the arrays.
FORMAT = 1
#: The recurrent layers. The tagger alone needs only the first.
DEPTH = 3
SIDES = ("forward", "backward")
#: Each layer's inputs and outputs.
SIZES = {
    f"{side}{depth}": ((WIDTH if depth else EMBEDDING) + UNITS, CELL)
    for depth in range(DEPTH)
    for side in SIDES
} | {"tags": (WIDTH, TILE), "outputs": (WIDTH, OUTPUTS), "relations": (TILE, TILE)}

_SIGNATURE = " ".join(("lexdb parser", str(FORMAT), *TAGS, *RELATIONS))
_MAX_BYTES = 1 << 27


@dataclass(frozen=True)
class Model:
    known: Hashes  # the hashes of the words, in order
    table: NDArray[np.int8]  # the embeddings
    layers: dict[str, Layer]

    def sides(self, depth: int) -> list[Layer]:
        """The two directions of a recurrent layer."""
        return [self.layers[f"{side}{depth}"] for side in SIDES]

    def _arrays(self) -> dict[str, NDArray[np.generic]]:
        arrays: dict[str, NDArray[np.generic]] = {"known": self.known, "table": self.table}
        for name, layer in self.layers.items():
            arrays |= {f"{name}.weights": layer.weights, f"{name}.scales": layer.scales}
        return arrays

    def digest(self) -> str:
        """A short name for these very weights."""
        digest = hashlib.sha256()
        for array in self._arrays().values():
            digest.update(array.data)
        return digest.hexdigest()[:12]

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, signature=np.array(_SIGNATURE), **self._arrays())
        return file.getvalue()


def _layout(words: int) -> dict[str, tuple[type, tuple[int, ...]]]:
    layout: dict[str, tuple[type, tuple[int, ...]]] = {
        "known": (np.uint64, (max(words, 1),)),
        "table": (np.int8, (FIRST_WORD + words, EMBEDDING)),
    }
    for name, (inputs, outputs) in SIZES.items():
        layout[f"{name}.weights"] = (np.int8, (outputs // TILE, inputs // GROUP, TILE, GROUP))
        layout[f"{name}.scales"] = (np.float32, (2, outputs))
    return layout


def load_model(path: Path) -> Model:
    """Read a model. The kernels trust its shapes, so every one is checked."""
    try:
        with zipfile.ZipFile(path) as file:
            if sum(member.file_size for member in file.infolist()) > _MAX_BYTES:
                raise ValueError
            arrays = {Path(name).stem: np.lib.format.read_array(file.open(name)) for name in file.namelist()}
        if str(arrays["signature"]) != _SIGNATURE:
            raise InputError(
                f"{path}: a model for another version of lexdb; make it again with `lexdb train`"
            )
        for name, (kind, shape) in _layout(arrays["known"].size).items():
            array = arrays[name]
            if array.dtype != np.dtype(kind) or array.shape != shape or not np.isfinite(array).all():
                raise ValueError
            arrays[name] = aligned(shape, kind)
            arrays[name][...] = array
    except OSError as error:
        raise InputError(f"{path}: cannot read the model: {error.strerror}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, MemoryError, RuntimeError):
        raise InputError(f"{path}: not a parser model, or a damaged one; `lexdb train` makes them") from None
    layers = {name: Layer(arrays[f"{name}.weights"], arrays[f"{name}.scales"]) for name in SIZES}
    return Model(arrays["known"], arrays["table"], layers)
