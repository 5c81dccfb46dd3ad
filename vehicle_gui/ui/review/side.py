"""One passage of the pair: a caption, its picture, and its plate."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.cases import vehicle_letter
from vehicle_gui.services.evidence import Stop
from vehicle_gui.ui import theme
from vehicle_gui.ui.review.compared import ComparedView
from vehicle_gui.ui.review.wording import vehicle_colour
from vehicle_gui.ui.widgets import (
    STRETCH,
    ElidedLabel,
    Picture,
    PlateView,
    column,
    format_time,
    icon_button,
    make_model_text,
    panel,
    row,
)


class VehicleBadge(QWidget):
    """The vehicle's letter on its colour."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(22, 22)
        self.vehicle: int | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_badge(painter, QRectF(self.rect()), self.vehicle)


def paint_badge(painter: QPainter, rect: QRectF, vehicle: int | None) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(vehicle_colour(vehicle))
    painter.drawRoundedRect(rect, 5, 5)
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(theme.colours().on_accent)
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, "?" if vehicle is None else vehicle_letter(vehicle))
    painter.restore()


class Side(QObject):
    """The widgets of one passage: a caption above its picture, and its plate below."""

    def __init__(self, name: str, find: Callable[[], object]):
        super().__init__()
        self.badge, self.when = VehicleBadge(), ElidedLabel()
        self.find = icon_button("car-search-outline", self.tr("Find this vehicle under other plates"), find)
        self.caption = panel(row(self.badge, (self.when, 1), self.find))
        self.view = ComparedView(name)
        self.crop = Picture(self.tr("Plate as photographed"), 200, 56)
        self.crop.setFixedHeight(56)
        self.crop.setMinimumWidth(110)
        self.crop.setMaximumWidth(250)
        self.read, self.kind = PlateView(28), ElidedLabel(role="muted")
        self.footer = panel(column(row(STRETCH, (self.crop, 20), self.read, STRETCH), self.kind, spacing=3))
        self.kind.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def show(self, stop: Stop, crop: QImage) -> None:
        sighting = stop.sighting
        self.badge.vehicle = stop.vehicle
        self.badge.update()
        self.badge.setToolTip(stop.name)
        self.badge.setAccessibleName(stop.name)
        self.when.setText(f"{format_time(sighting.time)} · {sighting.camera}")
        self.crop.set_image(crop, self.tr("No picture of the plate"))
        self.read.set_sighting(sighting)
        colour = self.tr("Infrared") if sighting.infrared else (sighting.colour or "").capitalize()
        self.kind.setText(" · ".join(filter(None, (stop.name, colour, make_model_text(sighting)))))
