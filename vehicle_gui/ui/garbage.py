"""Collect cyclic garbage on the GUI thread only.

Python collects on whichever thread happens to allocate. A widget destroyed by a worker crashes Qt.
"""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

INTERVAL_MS = 250
FULL_EVERY = 240  # ticks
A_LIBRARY = 20  # modules


class GarbageCollector(QObject):
    def __init__(self, parent: QObject | None = None):
        super().__init__(parent)
        gc.disable()
        self._ticks = 0
        self._freeze()
        self._timer = QTimer(self, interval=INTERVAL_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        gc.unfreeze()
        gc.enable()

    def _freeze(self) -> None:
        """Libraries stay for good, and walking through their objects would stall the window."""
        gc.freeze()
        self._modules = len(sys.modules)

    def _collect(self) -> None:
        if len(sys.modules) >= self._modules + A_LIBRARY:
            self._freeze()
        self._ticks += 1
        gc.collect(2 if self._ticks % FULL_EVERY == 0 else 1 if self._ticks % 10 == 0 else 0)
