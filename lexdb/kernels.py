"""The one way to declare a Numba kernel: serial, free of the GIL, and compiled once per installation."""

import hashlib
import logging
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^from lexdb((?:\.\w+)*) import (\([^)]*\)|.*)", re.MULTILINE)
_CACHE = Path(numba.config.CACHE_DIR or user_cache_path("lexdb"))


def kernel(function: F) -> F:
    """Compile a function that Python calls. The machine code is kept on disk."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder(function.__code__.co_filename))
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder can be written, so each process compiles for itself
        return cast(F, numba.njit(**options)(function))
    finally:
        numba.config.CACHE_DIR = usual


def helper(function: F) -> F:
    """Compile a function that only kernels call. Having no Python entry point, it compiles faster."""
    return cast(F, numba.extending.register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function))


def leaf(function: F) -> F:
    """A helper that allocates no array: it counts no references, and is inlined into its callers."""
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False, "forceinline": True}
    return cast(F, numba.extending.register_jitable(**options)(function))


@cache
def _cache_folder(filename: str) -> Path:
    """Numba notices edits to a kernel's own file only, so the folder is named after all that it imports."""
    seen, waiting = set(), [Path(filename)]
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            waiting += _source(path)[1]
    digest = hashlib.sha256(os.environ.get("NUMBA_BOUNDSCHECK", "").encode())
    for path in sorted(seen):
        digest.update(_source(path)[0].encode())
    return _CACHE / digest.hexdigest()[:16]


@cache
def _source(path: Path) -> tuple[str, list[Path]]:
    """A module's text, and the files of the lexdb modules that it imports at its top level."""
    text = path.read_text(encoding="utf-8")
    candidates = []
    for module, names in _IMPORT.findall(text):
        base = _PACKAGE.joinpath(*module.split("."))
        candidates += [base.with_suffix(".py"), *(base / f"{name}.py" for name in re.findall(r"\w+", names))]
    return text, [candidate for candidate in candidates if candidate.is_file()]


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once why the first run pauses."""

    said = False

    def on_start(self, compilation: Any) -> None:
        if not self.said and compilation.data["dispatcher"].py_func.__module__.startswith("lexdb"):
            self.said = True
            logging.getLogger("lexdb").info("Compiling for this machine. This happens once.")

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
