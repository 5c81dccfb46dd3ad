"""The plate's passages in time order, one lane for each vehicle."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from vehicle_gui.services.evidence import Stop
from vehicle_gui.ui import theme
from vehicle_gui.ui.review.loading import LoadedCase
from vehicle_gui.ui.review.side import paint_badge
from vehicle_gui.ui.review.wording import vehicle_colour
from vehicle_gui.ui.widgets import format_time, paint_picture, tooltip

LANE_HEAD = 30
MOST_LANES = 4  # more vehicles share one lane, and each passage carries its letter
FACE_SHAPE = 1.6
WIDEST_FACE = 84
NARROWEST_FACE = 26  # below this a passage is a dot


class Timeline(QWidget):
    picked = Signal(object, bool)  # a Stop, and whether it is for the other side than usual

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Timeline"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self._loaded: LoadedCase | None = None
        self._stops: tuple[Stop, ...] = ()
        self._pair: tuple[Stop, ...] = ()
        self._lanes: list[int | None] = []

    def show_case(self, loaded: LoadedCase, pair: tuple[Stop, ...]) -> None:
        self._loaded, self._stops, self._pair = loaded, loaded.evidence.timeline, pair
        self._lanes = [*loaded.evidence.vehicles]
        if any(stop.vehicle is None for stop in self._stops):
            self._lanes.append(None)
        self.setAccessibleDescription("; ".join(map(_describe, self._stops)))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(360, 110)

    @property
    def _crowded(self) -> bool:
        return len(self._lanes) > MOST_LANES

    def _lane_height(self) -> float:
        return (self.height() - self.fontMetrics().height() - 2) / (2 if self._crowded else len(self._lanes))

    def place_of(self, stop: Stop) -> QRectF:
        """Passages are evenly spaced, so that a busy hour does not hide the order in which they came."""
        lane, step = self._lane_height(), (self.width() - LANE_HEAD - 2) / len(self._stops)
        width = min(WIDEST_FACE, step - 4, (lane - 8) * FACE_SHAPE)
        size = (width, width / FACE_SHAPE) if width >= NARROWEST_FACE else (min(12.0, step - 2),) * 2
        rect = QRectF(0, 0, *size)
        middle = (1.5 if self._crowded else self._lanes.index(stop.vehicle) + 0.5) * lane
        rect.moveCenter(QPointF(LANE_HEAD + (self._stops.index(stop) + 0.5) * step, middle))
        return rect

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self._loaded and self._stops):
            return
        colours, lane = theme.colours(), self._lane_height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, vehicle in enumerate([] if self._crowded else self._lanes):
                middle, size = (place + 0.5) * lane, min(20.0, lane - 2)
                painter.setPen(QPen(QColor(colours.border), 2))
                painter.drawLine(QPointF(size, middle), QPointF(self.width(), middle))
                paint_badge(painter, QRectF(0, middle - size / 2, size, size), vehicle)
            for stop in self._stops:
                rect, is_dot = self.place_of(stop), self.place_of(stop).width() < NARROWEST_FACE
                if self._crowded:
                    paint_badge(painter, QRectF(rect.center().x() - 9, lane - 18, 18, 18), stop.vehicle)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(vehicle_colour(stop.vehicle))
                if is_dot:
                    painter.drawEllipse(rect)
                else:
                    paint_picture(painter, rect, self._loaded.faces[stop.sighting.id])
                if stop in self._pair:
                    painter.setPen(QPen(QColor(colours.text) if is_dot else vehicle_colour(stop.vehicle), 2))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(rect.adjusted(-2, -2, 2, 2), 7, 7)
            self._paint_times(painter)

    def _paint_times(self, painter: QPainter) -> None:
        """Under as many passages as there is room for."""
        painter.setPen(QColor(theme.colours().muted))
        metrics, free = self.fontMetrics(), 0.0
        for stop in self._stops:
            local = stop.sighting.time.astimezone()
            text = f"{local.day} {local:%b %H:%M}"
            width = metrics.horizontalAdvance(text)
            left = min(max(self.place_of(stop).center().x() - width / 2, 0), self.width() - width)
            if left >= free:
                painter.drawText(QPointF(left, self.height() - metrics.descent() - 1), text)
                free = left + width + theme.GAP

    def _stop_at(self, point: QPointF) -> Stop | None:
        return next((s for s in self._stops if self.place_of(s).adjusted(-1, -6, 1, 6).contains(point)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if self._stop_at(event.position()) else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if stop := self._stop_at(event.position()):
            shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.picked.emit(stop, shifted or event.button() == Qt.MouseButton.RightButton)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (stop := self._stop_at(QPointF(event.pos()))):
            advice = self.tr("Click to compare; Shift+click puts it on the other side.")
            QToolTip.showText(event.globalPos(), tooltip(f"{_describe(stop)}\n{advice}"), self)
            return True
        return super().event(event)


def _describe(stop: Stop) -> str:
    return f"{stop.name}, {format_time(stop.sighting.time)}, {stop.sighting.camera}"
