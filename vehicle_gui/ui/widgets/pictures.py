"""Turning stored pictures into images, and showing one. Decode on a worker, never on the GUI thread."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from vehicle_gui.ui import theme

if TYPE_CHECKING:
    import numpy as np


def to_qimage(pixels: np.ndarray) -> QImage:
    """From BGR or grey uint8."""
    height, width = pixels.shape[:2]
    layout = QImage.Format.Format_BGR888 if pixels.ndim == 3 else QImage.Format.Format_Grayscale8
    data = pixels.tobytes()
    # The conversion copies, and gives the format that paints fastest.
    return QImage(data, width, height, len(data) // height, layout).convertToFormat(
        QImage.Format.Format_RGB32
    )


def crop_image(jpeg: bytes | None) -> QImage:
    """A stored face or plate crop; a null image if there is none."""
    return QImage.fromData(jpeg) if jpeg else QImage()


def frame_image(data: bytes | None) -> QImage:
    """A camera's picture, decoded as the analysis did so that boxes fit; a null image if there is none."""
    from vehicle_gui.vision.images import decode

    return to_qimage(decode(data)) if data else QImage()


def rounded(rect: QRectF) -> QPainterPath:
    """The outline that every picture has."""
    outline = QPainterPath()
    outline.addRoundedRect(rect, 5, 5)
    return outline


def paint_picture(painter: QPainter, rect: QRectF, image: QImage | None, placeholder: str = "") -> QRectF:
    """Fit `image` into `rect` with rounded corners, and return where it went."""
    target = QRectF(rect)
    if image is not None and not image.isNull():
        target.setSize(QSizeF(image.size()).scaled(rect.size(), Qt.AspectRatioMode.KeepAspectRatio))
        target.moveCenter(rect.center())
    outline = rounded(target)
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    if image is None or image.isNull():
        painter.fillPath(outline, QColor(theme.colours().well))
        painter.setPen(QColor(theme.colours().muted))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, placeholder)
    else:
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.drawImage(target, image)
    painter.restore()
    return target


class Picture(QWidget):
    """An image, as large as fits."""

    clicked = Signal()

    def __init__(self, name: str = "", width: int = 160, height: int = 100):
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.image = QImage()
        self._placeholder = ""
        self._size = QSize(width, height)

    def set_image(self, image: QImage | None, placeholder: str = "") -> None:
        self.image = QImage() if image is None else image
        self._placeholder = placeholder
        self.update()

    def sizeHint(self) -> QSize:
        return self._size

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_picture(painter, QRectF(self.rect()), self.image, self._placeholder)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()
