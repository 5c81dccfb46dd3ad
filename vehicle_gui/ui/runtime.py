"""Sets Python up for a window that stays responsive and small beside its workers."""

import builtins
import ctypes
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from vehicle_gui.ui.garbage import GarbageCollector

# How long a busy worker keeps Python's lock from the GUI thread. A table's paint asks for it 1,000 times.
SWITCH_SECONDS = 0.0001
_M_ARENA_MAX = -8  # of glibc's malloc.h


@contextmanager
def fit_for_a_window() -> Iterator[None]:
    _drop_import_hook()
    _share_freed_memory()
    collector, usual_switch = GarbageCollector(), sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual_switch)
        collector.stop()


def _drop_import_hook() -> None:
    """PySide reads and keeps the source of every module imported after it, in case it wants `__feature__`."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def _share_freed_memory() -> None:
    """glibc gives each thread a heap of its own, and what one job has freed is then of no use to the next."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, max(1, (os.cpu_count() or 1) // 2))
