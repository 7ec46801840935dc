"""Keeping one stage's peak of memory from adding to the next's."""

import ctypes
import platform


def release_memory() -> None:
    """Give freed memory back. glibc would keep it, apart for each thread."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
