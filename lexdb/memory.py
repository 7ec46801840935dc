"""Keeping one stage's peak of memory from adding to the next's."""

import ctypes
import platform

_GLIBC = platform.libc_ver()[0] == "glibc"
_ARENA_MAX = -8  # an option of mallopt


def share_one_heap() -> None:
    """Let each thread reuse what the others free. This is for a whole process, so only commands ask it."""
    if _GLIBC:
        ctypes.CDLL(None).mallopt(_ARENA_MAX, 1)


def release_memory() -> None:
    """Give freed memory back. glibc would keep it."""
    if _GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
