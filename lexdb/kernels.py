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
from numba.core import codegen, compiler, event
from numba.core.registry import cpu_target
from numba.core.typing import templates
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
    """A helper that allocates no array: it counts no references, and is inlined into its callers.

    It gets no machine code of its own, which Numba would make again at every level of a chain of calls.
    Kernels must pass all its arguments, by position.
    """

    @cache
    def compiled(kinds: tuple[Any, ...]) -> Any:
        flags, target = compiler.Flags(), cpu_target.target_context
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.forceinline, flags.error_model = False, True, "numpy"
        library = _InlineOnly(target.codegen(), function.__qualname__)
        return compiler.compile_extra(
            target.typing_context, target, function, kinds, None, flags, {}, library
        )

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, kinds: tuple[Any, ...], keywords: Any) -> Any:
            return compiled(tuple(map(numba.types.unliteral, kinds))).signature

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code = compiled(signature.args)
        context.add_linking_libs([code.library])
        return context.call_internal(builder, code.fndesc, signature, arguments)

    templates.infer_global(function, numba.types.Function(Typing))
    numba.extending.lower_builtin(function, numba.types.VarArg(numba.types.Any))(call)
    return function


class _InlineOnly(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is optimised and assembled only as part of a kernel."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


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
