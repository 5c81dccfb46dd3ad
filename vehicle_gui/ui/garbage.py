"""Collect cyclic garbage on the GUI thread only.

Python collects on whichever thread happens to allocate. A widget destroyed by a worker crashes Qt.
"""

import gc

from PySide6.QtCore import QObject, QTimer

INTERVAL_MS = 250
FULL_EVERY = 240  # ticks


class GarbageCollector(QObject):
    def __init__(self, parent: QObject | None = None):
        super().__init__(parent)
        gc.disable()
        self._ticks = 0
        self._timer = QTimer(self, interval=INTERVAL_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        gc.enable()

    def _collect(self) -> None:
        self._ticks += 1
        gc.collect(2 if self._ticks % FULL_EVERY == 0 else 1 if self._ticks % 10 == 0 else 0)
