"""The server's memory: its budget, and giving back what is free."""

import ctypes
import gc
import os
import sys

import psutil
import pyarrow as pa
import streamlit as st

LEAST_BUDGET = 600  # MB
_ARENA_MAX, _MMAP_THRESHOLD = -8, -3  # glibc's names for these options


def budget() -> float:
    """Megabytes. Unless it is set, it follows the size of the files that the server accepts."""
    by_uploads = max(LEAST_BUDGET, 20 * st.get_option("server.maxUploadSize"))
    return float(os.environ.get("GD_MEMORY_MB") or by_uploads)


def has_room_for(megabytes: float) -> bool:
    return psutil.Process().memory_info().rss / 2**20 + megabytes <= budget()


def keep_the_allocator_lean() -> None:
    """glibc gives each thread a pool that never shrinks, and every rerun is a new thread."""
    _call_glibc("mallopt", _ARENA_MAX, 2)
    _call_glibc("mallopt", _MMAP_THRESHOLD, 4 * 2**20)


def give_back() -> None:
    """glibc and Arrow keep what was freed, and a host's limit would still count it."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (call := getattr(ctypes.CDLL(None), name, None)):
        call(*arguments)
