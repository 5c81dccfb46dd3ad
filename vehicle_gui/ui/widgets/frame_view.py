"""A picture with boxes on it, to zoom and pan by mouse or keyboard."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets.pictures import paint_picture, rounded

MAX_ZOOM = 24.0
ZOOM_STEP = 1.25
PAN_STEP = 40
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class Mark(NamedTuple):
    box: Box  # in pixels of the image
    colour: str


def sighting_marks(sighting: Sighting) -> list[Mark]:
    """Vehicle, face and plate, in colours that show on a photograph."""
    found = sighting.detection
    marks = [Mark(found.box, "#56b4e9"), Mark(found.face_box, "#ffffff")]
    return [*marks, Mark(found.plate_box, "#ffcf5c")] if found.plate_box else marks


class FrameView(QWidget):
    """Link two with `a.view_changed.connect(b.set_view)` and the reverse."""

    view_changed = Signal(float, QPointF)  # the zoom, and the centre in shares of the image

    def __init__(self, name: str = ""):
        super().__init__()
        self.setAccessibleName(name or self.tr("Frame"))
        self.setAccessibleDescription(self.tr("Plus and minus zoom, the arrows pan, and 0 fits the picture."))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 80)
        self.image = QImage()
        self.marks: Sequence[Mark] = ()
        self.zoom, self.centre = 1.0, QPointF(0.5, 0.5)
        self._placeholder = ""
        self._grabbed = QPointF()

    def set_image(
        self, image: QImage | None, marks: Sequence[Mark] = (), placeholder: str = "", keep_view: bool = False
    ) -> None:
        self.image = QImage() if image is None else image
        self.marks, self._placeholder = marks, placeholder
        if not keep_view:
            self.set_view(1.0, QPointF(0.5, 0.5))
        self.update()

    def set_view(self, zoom: float, centre: QPointF) -> None:
        self.zoom, self.centre = min(max(zoom, 1.0), MAX_ZOOM), centre
        self.update()

    def to_widget(self) -> QTransform:
        """From pixels of the image to the widget's. The image never leaves a gap that it could fill."""
        width, height = max(1, self.image.width()), max(1, self.image.height())
        scale = self.zoom * min(self.width() / width, self.height() / height)

        def offset(room: int, size: float, centre: float) -> float:
            return (room - size) / 2 if size <= room else min(0, max(room - size, room / 2 - centre * size))

        left = offset(self.width(), width * scale, self.centre.x())
        top = offset(self.height(), height * scale, self.centre.y())
        return QTransform(scale, 0, 0, scale, left, top)

    def image_rect(self) -> QRectF:
        return self.to_widget().mapRect(QRectF(self.image.rect()))

    def sizeHint(self) -> QSize:
        return QSize(400, 240)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shown = QRectF(self.rect())
            if self.image.isNull():
                paint_picture(painter, shown, None, self._placeholder)
            else:
                shown &= self.image_rect()
                painter.setClipPath(rounded(shown))
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(self.image_rect(), self.image)
                painter.setClipping(False)
                self.paint_over(painter)
            if self.hasFocus():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                pen = QPen(QColor(theme.colours().accent), 2)
                painter.strokePath(rounded(shown.adjusted(1, 1, -1, -1)), pen)

    def paint_over(self, painter: QPainter) -> None:
        """Draw on top of the image, in the widget's pixels."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in self.marks:
            rect = self.to_widget().mapRect(QRectF(*mark.box))
            for pen in (QPen(QColor(0, 0, 0, 110), 3.5), QPen(QColor(mark.colour), 1.5)):
                painter.setPen(pen)
                painter.drawRoundedRect(rect, 2, 2)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._move(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move(1, self._grabbed, event.position())
        self._grabbed = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._move(3 if self.zoom == 1 else 0, event.position(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        middle = QRectF(self.rect()).center()
        factors = {"+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, "0": 0}
        if event.text() in factors:
            self._move(factors[event.text()], middle, middle)
        elif event.key() in ARROWS and self.zoom > 1:
            self._move(1, middle, middle - QPointF(*ARROWS[Qt.Key(event.key())]) * PAN_STEP)
        else:
            super().keyPressEvent(event)

    def _move(self, factor: float, source: QPointF, target: QPointF) -> None:
        """Zoom by `factor`, and bring what was under `source` to `target`."""
        if self.image.isNull():
            return
        shown = self.image_rect()
        zoom = min(max(self.zoom * factor, 1.0), MAX_ZOOM)
        grown = zoom / self.zoom
        centre = (source - shown.topLeft()) + (QRectF(self.rect()).center() - target) / grown
        self.set_view(zoom, QPointF(centre.x() / shown.width(), centre.y() / shown.height()))
        self.view_changed.emit(self.zoom, self.centre)
