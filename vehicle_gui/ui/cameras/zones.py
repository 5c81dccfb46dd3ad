"""Ignore zones on a camera's own picture: shown, and drawn by mouse or keyboard."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPen

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.geometry import Box
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import FrameView, frame_image
from vehicle_gui.ui.widgets.frame_view import ARROWS

WHOLE = Box(0, 0, 1, 1)
SMALLEST = 0.02  # of the picture's side; anything less is a click
KEY_STEP = 0.01
GRIP = 10  # pixels
SHADE = "#ff6b5e"
WIDEST = 1600


def camera_picture(read: Callable[[], bytes | None]) -> QImage:
    """A null image if the camera has none. Zones are in shares, so a smaller picture serves as well."""
    try:
        image = frame_image(read())
    except (UserError, OSError):
        return QImage()
    return (
        image.scaledToWidth(WIDEST, Qt.TransformationMode.SmoothTransformation)
        if image.width() > WIDEST
        else image
    )


class ZoneView(FrameView):
    def __init__(self, name: str):
        super().__init__(name)
        self.zones: list[Box] = []
        self.chosen: int | None = None

    def set_zones(self, zones: Sequence[Box]) -> None:
        self.zones = list(zones)
        self.update()

    def rect_of(self, zone: Box) -> QRectF:
        shown = self.image_rect()
        width, height = shown.width(), shown.height()
        return QRectF(
            shown.left() + zone.x * width, shown.top() + zone.y * height, zone.w * width, zone.h * height
        )

    def paint_over(self, painter: QPainter) -> None:
        for place, zone in enumerate(self.zones):
            rect = self.rect_of(zone)
            painter.fillRect(rect, QColor(0, 0, 0, 110))
            painter.setBrush(QBrush(QColor(SHADE), Qt.BrushStyle.BDiagPattern))
            painter.setPen(QPen(QColor("white" if place == self.chosen else SHADE), 2))
            painter.drawRect(rect)
            if place == self.chosen:
                painter.fillRect(QRectF(rect.right() - 5, rect.bottom() - 5, 10, 10), QColor("white"))


class ZoneEditor(ZoneView):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(tr("Ignore zones"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleDescription(
            self.tr("Arrows move a zone, Shift and arrows size it, Space picks the next.")
        )
        self._anchor = QPointF()  # the fixed corner while sizing, the grabbed point while moving
        self._sizing = False

    def add_zone(self) -> None:
        self.zones.append(Box(0.4, 0.4, 0.2, 0.2))
        self._choose(len(self.zones) - 1)
        self.setFocus()

    def remove_zone(self) -> None:
        if self.chosen is not None:
            del self.zones[self.chosen]
            self._choose(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.image.isNull():
            return
        at, self._anchor = event.position(), self._share(event.position())
        for place, zone in reversed(list(enumerate(self.zones))):
            self._sizing = (self.rect_of(zone).bottomRight() - at).manhattanLength() < 2 * GRIP
            if self._sizing or self.rect_of(zone).contains(at):
                self._anchor = QPointF(zone.x, zone.y) if self._sizing else self._anchor
                self._choose(place)
                return
        self._sizing = True
        self.zones.append(Box(self._anchor.x(), self._anchor.y(), 0, 0))
        self._choose(len(self.zones) - 1)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.chosen is None or self.image.isNull():
            return
        at = self._share(event.position())
        if self._sizing:
            drawn = QRectF(self._anchor, at).normalized()
            self.zones[self.chosen] = Box(drawn.x(), drawn.y(), drawn.width(), drawn.height())
        else:
            step, self._anchor = at - self._anchor, at
            self.zones[self.chosen] = _moved(self.zones[self.chosen], step.x(), step.y())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.chosen is not None and min(self.zones[self.chosen][2:]) < SMALLEST:
            self.remove_zone()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Space and self.zones:
            self._choose(0 if self.chosen is None else (self.chosen + 1) % len(self.zones))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_zone()
        elif key in ARROWS and self.chosen is not None:
            zone, (right, down) = self.zones[self.chosen], (KEY_STEP * way for way in ARROWS[key])
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                sized = zone._replace(w=max(SMALLEST, zone.w + right), h=max(SMALLEST, zone.h + down))
                self.zones[self.chosen] = sized.within(WHOLE)
            else:
                self.zones[self.chosen] = _moved(zone, right, down)
            self.update()
        else:
            super().keyPressEvent(event)

    def _choose(self, place: int | None) -> None:
        self.chosen = place
        self.update()
        self.changed.emit()

    def _share(self, point: QPointF) -> QPointF:
        shown = self.image_rect()
        x, y = (point.x() - shown.left()) / shown.width(), (point.y() - shown.top()) / shown.height()
        return QPointF(min(max(x, 0), 1), min(max(y, 0), 1))


def _moved(zone: Box, right: float, down: float) -> Box:
    return zone._replace(x=min(max(zone.x + right, 0), 1 - zone.w), y=min(max(zone.y + down, 0), 1 - zone.h))
