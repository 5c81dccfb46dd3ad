"""Lets the command line draw with Qt, on a machine without a display."""

import sys

from PySide6.QtWidgets import QApplication


def ensure_application() -> None:
    """Fonts need an application. Inside the window there already is one."""
    if QApplication.instance() is None:
        # Windows and macOS always have their own platform, and only that one knows their fonts.
        offscreen = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
        QApplication(["vehicle-gui", *offscreen])
