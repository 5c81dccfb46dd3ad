"""A picture that can be brightened, and that can blink or swipe against another."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPen

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets import FrameView

BLINK_MS = 600
MOST_BRIGHTNESS = 4


class ComparedView(FrameView):
    def __init__(self, name: str):
        super().__init__(name)
        self.setMouseTracking(True)
        self.brightness = 0.0
        self.mode = "side"
        self.divider = 0.5  # of a swipe, as a share of the picture's width
        self.other = QImage()
        self.names: Sequence[str] = ("", "")
        self._other_is_up = False
        self._blink = QTimer(self, interval=BLINK_MS)
        self._blink.timeout.connect(self._flip)

    def set_mode(self, mode: str) -> None:
        """side, blink or swipe."""
        self.mode, self._other_is_up = mode, False
        if mode == "blink":
            self._blink.start()
        else:
            self._blink.stop()
        self.update()

    def _flip(self) -> None:
        self._other_is_up = not self._other_is_up
        self.update()

    def paint_over(self, painter: QPainter) -> None:
        self._brighten(painter, self.image_rect(), self.image)
        if self.mode == "side" or self.other.isNull():
            super().paint_over(painter)
            return
        shown = self.image_rect().intersected(QRectF(self.rect()))
        share = self.divider if self.mode == "swipe" else float(not self._other_is_up)
        edge = shown.left() + share * shown.width()
        painter.save()
        painter.setClipRect(QRectF(QPointF(edge, shown.top()), shown.bottomRight()))
        painter.fillRect(shown, QColor(theme.colours().well))
        target = QRectF(self.image_rect())
        target.setSize(self.other.size().toSizeF().scaled(target.size(), Qt.AspectRatioMode.KeepAspectRatio))
        target.moveCenter(self.image_rect().center())
        painter.drawImage(target, self.other)
        self._brighten(painter, target, self.other)
        painter.restore()
        if self.mode == "swipe":
            painter.setPen(QPen(QColor("white"), 2))
            painter.drawLine(QPointF(edge, shown.top()), QPointF(edge, shown.bottom()))
        if share > 0:
            self._paint_name(painter, shown, 0)
        if share < 1:
            self._paint_name(painter, shown, 1)

    def _brighten(self, painter: QPainter, rect: QRectF, image: QImage) -> None:
        """Screening a picture with itself lifts its shadows, and does not burn out a lit plate."""
        painter.save()
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Screen)
        for layer in range(MOST_BRIGHTNESS):
            if self.brightness > layer:
                painter.setOpacity(min(1.0, self.brightness - layer))
                painter.drawImage(rect, image)
        painter.restore()

    def _paint_name(self, painter: QPainter, shown: QRectF, side: int) -> None:
        tag = QRectF(self.fontMetrics().boundingRect(self.names[side])).adjusted(-6, -2, 6, 2)
        tag.moveTop(shown.top() + 6)
        tag.moveLeft(shown.right() - 6 - tag.width() if side else shown.left() + 6)
        painter.fillRect(tag, QColor(0, 0, 0, 175))
        painter.setPen(QColor("white"))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, self.names[side])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            super().mouseMoveEvent(event)
        elif self.mode == "swipe" and not self.image.isNull():
            shown = self.image_rect().intersected(QRectF(self.rect()))
            self._slide_to((event.position().x() - shown.left()) / shown.width())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left.value: -0.05, Qt.Key.Key_Right.value: 0.05}.get(event.key())
        if step and self.mode == "swipe" and self.zoom == 1:
            self._slide_to(self.divider + step)
        else:
            super().keyPressEvent(event)

    def _slide_to(self, share: float) -> None:
        self.divider = min(1.0, max(0.0, share))
        self.update()
