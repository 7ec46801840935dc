"""Model files: a zip of NumPy arrays and one JSON header. Nothing in one is ever run."""

import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from lexdb.errors import InputError
from lexdb.grammar.parsing import Grammar

_FORMAT, _VERSION = "lexdb grammar", 1
_HEADER = "header.json"
#: The most that a model file may expand to.
MAX_BYTES = 1 << 31
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError, AttributeError,
    RuntimeError, MemoryError,
)  # fmt: skip


def save(grammar: Grammar, path: str | os.PathLike[str]) -> None:
    """The file appears whole or not at all, and the same grammar gives the same bytes."""
    data = grammar.data()
    arrays = {name: value for name, value in data.items() if isinstance(value, np.ndarray)}
    header = {"format": _FORMAT, "version": _VERSION} | {
        name: data[name] for name in data if name not in arrays
    }
    partial = Path(f"{os.fspath(path)}.{os.getpid()}.partial")
    try:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open(_HEADER, "w") as file:
                file.write(json.dumps(header).encode())
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w") as file:
                    np.save(file, array, allow_pickle=False)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load(path: str | os.PathLike[str]) -> Grammar:
    if not Path(path).is_file():
        raise InputError(f"{path}: no such model file; make one with `lexdb treebank train`")
    with open(path, "rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _grammar(_read(archive, os.fspath(path)))
        except _DAMAGE as error:
            raise InputError(f"{path} is damaged, or is not a model from `lexdb treebank train`") from error


def _read(archive: zipfile.ZipFile, name: str) -> dict[str, Any]:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise InputError(f"{name} expands to more than {MAX_BYTES:,} bytes, which no model does")
    data: dict[str, Any] = json.loads(archive.read(_HEADER))
    if data["format"] != _FORMAT:
        raise ValueError("another format")
    if data["version"] != _VERSION:
        problem = f"is a model of version {data['version']!s:.20}, and this lexdb reads version {_VERSION}"
        raise InputError(f"{name} {problem}: train it again")
    for member in archive.namelist():
        if member != _HEADER:
            with archive.open(member) as file:
                data[member.removesuffix(".npy")] = np.lib.format.read_array(file, allow_pickle=False)
    return data


def _grammar(data: dict[str, Any]) -> Grammar:
    if data["model"] == "lexicalised":
        from lexdb.grammar.lexicalised.model import Lexicalised

        return Lexicalised.from_data(data)
    from lexdb.grammar.pcfg import Pcfg

    return Pcfg.from_data(data)
