"""Whether the cameras are watched, how fast, what else is running, and who is at the desk."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from vehicle_gui.demo import is_demo
from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.services.overview import Pulse
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.jobs import Job
from vehicle_gui.ui.shell.watcher import Watcher
from vehicle_gui.ui.widgets import (
    ElidedLabel,
    Glyph,
    format_count,
    icon_button,
    label,
    panel,
    row,
    show_progress,
)

MOST_JOBS = 2  # the others appear as these end
IDLE_MS = 5000  # without a frame for this long, the rate is 0


class JobView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.job: Job | None = None
        self.text = ElidedLabel()
        self.text.setMaximumWidth(300)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(90)
        self.cancel_button = icon_button("close", self.tr("Cancel"), self._cancel)
        self.setLayout(row(self.text, self.bar, self.cancel_button))
        self.hide()

    def show_job(self, job: Job | None) -> None:
        self.job = job
        self.setVisible(job is not None)
        if job:
            self.text.setText(self.tr("Stopping…") if job.cancelled else job.stage or job.title)
            self.bar.setAccessibleName(job.title)
            show_progress(self.bar, job.done, job.total)
            self.cancel_button.setAccessibleName(self.tr("Cancel: {job}").format(job=job.title))

    def _cancel(self) -> None:
        if self.job:
            self.job.cancel()
            self.show_job(self.job)


class StatusBar(QStatusBar):
    def __init__(self, context: Context, watcher: Watcher, ask_operator: Callable[[], None]):
        super().__init__(sizeGripEnabled=False)
        self._context, self._watcher = context, watcher
        self._cameras = 0
        self.light = Glyph("circle", size=12)
        self.state = label()
        self.watch_button = icon_button("play", self.tr("Start watching"), watcher.toggle)
        self.rate, self.backlog = label(role="muted"), label(role="muted")
        self.demo = label(self.tr("Demo: synthetic traffic"), "chip-accent")
        self.job_views = [JobView() for _ in range(MOST_JOBS)]
        self.operator = icon_button("account-outline", self.tr("Change operator"), ask_operator)
        self.operator.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.operator.setMaximumWidth(220)
        gap = theme.GAP
        left = row(gap, self.light, self.state, self.watch_button, gap, self.rate, gap, self.backlog)
        self.addPermanentWidget(panel(row(left, None, *self.job_views, gap, self.demo, self.operator)), 1)
        self.demo.setVisible(is_demo(context.site.folder))
        self._idle = QTimer(self, singleShot=True, interval=IDLE_MS)
        self._idle.timeout.connect(lambda: self._show_rate(0))
        context.jobs.changed.connect(self._show_jobs)
        watcher.started.connect(self._show_state)
        watcher.stopped.connect(self._show_state)
        watcher.reported.connect(self._show_summary)
        self._show_state()
        self._show_summary(ScanSummary())
        self.show_operator()

    def show_operator(self) -> None:
        self.operator.setText(self._context.site.operator.replace("&", "&&"))

    def show_pulse(self, pulse: Pulse) -> None:
        self._cameras = sum(not camera.paused for camera in pulse.cameras)
        self._show_state()

    def _show_state(self) -> None:
        watching = self._watcher.watching
        cameras = format_count(self._cameras, self.tr("camera"), self.tr("cameras"))
        on = (
            self.tr("Watching {cameras}").format(cameras=cameras)
            if self._cameras
            else self.tr("No cameras to watch")
        )
        self.state.setText(on if watching else self.tr("Not watching"))
        self.light.set_icon("circle", "warning" if not watching else "good" if self._cameras else "muted")
        action = self.tr("Stop watching") if watching else self.tr("Start watching")
        self.watch_button.setIcon(theme.icon("pause" if watching else "play"))
        self.watch_button.setAccessibleName(action)
        self.watch_button.setToolTip(action)

    def _show_summary(self, summary: ScanSummary) -> None:
        self.backlog.setText(self.tr("Backlog {n:,}").format(n=summary.backlog))
        if summary.frames or not self._idle.isActive():
            self._show_rate(summary.frames_per_second)
            self._idle.start()

    def _show_rate(self, rate: float) -> None:
        self.rate.setText(
            self.tr("{rate} frames/s").format(rate=f"{rate:.1f}" if 0 < rate < 10 else round(rate))
        )

    def _show_jobs(self) -> None:
        # Watching has no end, so it counts as a job only while it works through something.
        jobs = [job for job in self._context.jobs.shown() if not job.endless or job.done < job.total]
        jobs.sort(key=lambda job: job.endless)
        for place, view in enumerate(self.job_views):
            view.show_job(jobs[place] if place < len(jobs) else None)
