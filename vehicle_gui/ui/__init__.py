"""The window. Thin: pages call services, on worker threads."""

import os
import sys


def has_display() -> bool:
    """Whether a person would see a window. Asking does not load Qt."""
    if draws_offscreen():
        return False
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def draws_offscreen() -> bool:
    """As tests, benchmarks and screenshots ask Qt to."""
    return os.environ.get("QT_QPA_PLATFORM", "").startswith(("offscreen", "minimal"))
