"""Notices what scans, commands and other desks change in the site."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from vehicle_gui.services.overview import Pulse, pulse
from vehicle_gui.ui.context import Context

INTERVAL_MS = 2000


class Monitor(QObject):
    beat = Signal(object)  # a Pulse

    def __init__(self, context: Context, parent: QObject):
        super().__init__(parent)
        self._context = context
        self._last: Pulse | None = None
        self._reading = self._again = False
        self._failure = ""
        self._timer = QTimer(self, interval=INTERVAL_MS)
        self._timer.timeout.connect(self.read)
        self._timer.start()
        for signal in (context.cases_changed, context.alerts_changed, context.cameras_changed):
            signal.connect(self.read)
        self.read()

    def once(self, fn: Callable[[Pulse], object]) -> None:
        self.beat.connect(fn, Qt.ConnectionType.SingleShotConnection)

    def stop(self) -> None:
        self._timer.stop()

    def read(self) -> None:
        self._again = self._reading
        if not self._reading:
            self._reading, site = True, self._context.site
            self._context.jobs.query(lambda: pulse(site), self._compare, self, "pulse", self._fail)

    def _compare(self, now: Pulse) -> None:
        last, self._last, self._failure = self._last or now, now, ""
        again = self._again
        for before, after, signal in (
            (last.newest_sighting, now.newest_sighting, self._context.sightings_changed),
            (last.cases, now.cases, self._context.cases_changed),
            (last.models, now.models, self._context.models_changed),
            (last.newest_entry, now.newest_entry, self._context.audit_changed),
            (last.cameras, now.cameras, self._context.cameras_changed),
        ):
            if before != after:
                signal.emit()
        self._reading = False
        self.beat.emit(now)
        if again:
            self.read()

    def _fail(self, text: str) -> None:
        """Said once, not every two seconds."""
        self._reading = False
        if text != self._failure:
            self._failure = text
            self._context.show_error(text)
