"""Giving freed memory back between steps."""

import ctypes
import sys


def release_freed_memory() -> None:
    """glibc keeps what each thread freed for that thread, which adds a quarter to a run's peak."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
