"""Takes in the cameras' new frames in the background."""

from PySide6.QtCore import QObject, QTimer, Signal

from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services.camera_alerts import check_cameras
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.jobs import Job

CHECK_MS = 60_000


class Watcher(QObject):
    started = Signal()
    stopped = Signal(str)  # why, for the operator
    reported = Signal(object)  # a ScanSummary

    def __init__(self, context: Context, parent: QObject):
        super().__init__(parent)
        self._context = context
        self._job: Job | None = None
        self._reason = ""
        self._failure: str | None = None
        timer = QTimer(self, interval=CHECK_MS)
        timer.timeout.connect(self._check_cameras)
        timer.start()

    @property
    def watching(self) -> bool:
        return self._job is not None

    def toggle(self) -> None:
        if self._job:
            self._job.cancel()
        else:
            self.start()

    def start(self) -> None:
        if self._job:
            return
        site, jobs = self._context.site, self._context.jobs
        on_change = jobs.relay(self._announce, self)

        def work(progress: Progress) -> None:
            from vehicle_gui.services.watch import watch

            watch(site, progress, on_change)

        self._reason = self.tr("New frames wait in the cameras' folders.")
        self._job = jobs.start(
            self.tr("Watching"),
            work,
            on_progress=self._context.scan_changed.emit,
            owner=self,
            on_error=self._note_failure,
            on_end=self._end,
            endless=True,
        )
        self.started.emit()

    def _announce(self, summary: ScanSummary) -> None:
        self.reported.emit(summary)
        if summary.failure and summary.failure != self._failure:  # a full disk has no room for an alert
            self._context.show_error(
                self.tr("No frames are being taken in. {why}").format(why=summary.failure)
            )
        self._failure = summary.failure
        self._context.cameras_changed.emit()
        if summary.sightings:
            self._context.sightings_changed.emit()
        if summary.cases:
            self._context.cases_changed.emit()

    def _check_cameras(self) -> None:
        """A watch does this itself. Without one, the window must notice that another has died."""
        if not self.watching:
            site = self._context.site
            self._context.jobs.query(lambda: check_cameras(site), owner=self, key="check")

    def _note_failure(self, text: str) -> None:
        self._reason = text

    def _end(self) -> None:
        self._job = None
        self._context.scan_changed.emit("", 0, 0)
        self._context.cameras_changed.emit()
        self.stopped.emit(self.tr("Watching has stopped. {reason}").format(reason=self._reason))
