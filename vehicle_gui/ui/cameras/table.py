"""Every camera's health at a glance."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from vehicle_gui.domain.health import CameraHealth
from vehicle_gui.ui import theme
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import Column, RowTable, format_age
from vehicle_gui.ui.widgets.tables import PaintedCell

STATUS_COLOURS = {"watched": "good", "offline": "danger", "paused": "warning", "idle": "muted"}
PLOT_COLUMN = 3


def status_text(health: CameraHealth) -> str:
    names = {
        "watched": tr("Watched"),
        "offline": tr("Offline"),
        "paused": tr("Paused"),
        "idle": tr("Not watched"),
    }
    return names[health.status]


def clock_text(health: CameraHealth) -> str:
    if health.clock_offset is None:
        return "–"
    if not health.clock_warning:
        return tr("Right")
    way = tr("{n:,} min fast") if health.clock_offset > 0 else tr("{n:,} min slow")
    return way.format(n=round(abs(health.clock_offset) / 60))


class CameraTable(RowTable):
    def __init__(self) -> None:
        columns = [
            Column(tr("Camera"), lambda one: one.camera.name),
            Column(
                tr("Status"),
                lambda one: f"● {status_text(one)}",
                125,
                colour=lambda one: STATUS_COLOURS[one.status],
            ),
            Column(tr("Last frame"), lambda one: format_age(one.last_frame) if one.last_frame else "–", 155),
            Column(
                tr("Frames/hour"),
                lambda one: tr("Up to {n:,} an hour").format(n=max(one.frames_per_hour, default=0)),
                125,
            ),
            Column(tr("Frames"), lambda one: f"{one.frames:,}", 90, right=True),
            Column(tr("Sightings"), lambda one: f"{one.sightings:,}", 95, right=True),
            Column(
                tr("Read rate"),
                lambda one: "–" if one.read_rate is None else f"{one.read_rate:.0%}",
                95,
                right=True,
            ),
            Column(tr("Backlog"), lambda one: f"{one.backlog:,}", 85, right=True),
            Column(
                tr("Problems"),
                lambda one: f"{one.problems:,}",
                95,
                True,
                lambda one: "danger" if one.problems else None,
            ),
            Column(tr("Clock"), clock_text, 110, colour=lambda one: "warning" if one.clock_warning else None),
        ]
        super().__init__(tr("Cameras"), columns, key=lambda one: one.camera.id)
        self.setItemDelegateForColumn(PLOT_COLUMN, PaintedCell(self.source, _paint_bars))


def _paint_bars(painter: QPainter, rect: QRectF, health: CameraHealth) -> None:
    values = health.frames_per_hour
    colours, most, width = theme.colours(), max(values, default=0) or 1, rect.width() / max(1, len(values))
    for place, value in enumerate(values):
        height = max(2.0, rect.height() * value / most) if value else 1
        bar = QRectF(rect.left() + place * width, rect.bottom() - height, width - 1, height)
        painter.fillRect(bar, QColor(colours.accent if value else colours.outline))
