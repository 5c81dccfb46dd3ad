"""Plate text drawn as a plate, with its doubtful characters marked."""

from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from vehicle_gui.domain.plates import CONFIDENT
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.ui import theme
from vehicle_gui.ui.translation import tr

# A plate looks the same in both themes.
PAPER, INK, BAND, DOUBT = "#fbfbf8", "#14181d", "#2456b3", "#ffcf5c"
# In plate heights.
BAND_WIDTH, PADDING = 0.24, 0.22


def plate_confidences(sighting: Sighting) -> tuple[float, ...]:
    """Those of our own read, unless the plate has been corrected since."""
    read = sighting.read
    return read.confidences if read and read.text == sighting.plate else ()


@cache
def _font(height: int) -> QFont:
    font = QFont(["DejaVu Sans Mono", "Consolas", "Menlo"], weight=QFont.Weight.Bold)
    font.setPixelSize(max(6, round(height * 0.66)))
    return font


def plate_width(text: str | None, height: float) -> float:
    if not text:
        return max(64.0, height * 3)
    letters = QFontMetricsF(_font(round(height))).horizontalAdvance(text)
    return letters + height * (BAND_WIDTH + 2 * PADDING)


def paint_plate(
    painter: QPainter,
    rect: QRectF,
    text: str | None,
    confidences: Sequence[float] = (),
    doubtful: bool = False,
) -> QRectF:
    """Draw at the left of `rect`, as high as it, and return the part used.

    A doubtful character is amber and underlined; a `doubtful` plate has a dashed edge.
    """
    height, width = rect.height(), plate_width(text, rect.height())
    squeeze = min(1.0, rect.width() / width)
    plate = QRectF(0.5, 0.5, width - 1, height - 1)
    radius = height / 7
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(rect.topLeft())
    painter.scale(squeeze, 1)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if text:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(DOUBT if doubtful else BAND))
        painter.drawRoundedRect(plate, radius, radius)
        painter.setBrush(QColor(PAPER))
        painter.drawRoundedRect(plate.adjusted(height * BAND_WIDTH, 0, 0, 0), radius / 2, radius / 2)
        _paint_characters(painter, text, confidences, height)
        painter.setBrush(Qt.BrushStyle.NoBrush)
    else:
        painter.setPen(QColor(theme.colours().muted))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, tr("No plate"))
    edge = Qt.PenStyle.DashLine if doubtful or not text else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(INK if text else theme.colours().outline), 1, edge))
    painter.drawRoundedRect(plate, radius, radius)
    painter.restore()
    return QRectF(rect.left(), rect.top(), width * squeeze, height)


def _paint_characters(painter: QPainter, text: str, confidences: Sequence[float], height: float) -> None:
    font = _font(round(height))
    metrics = QFontMetricsF(font)
    left = height * (BAND_WIDTH + PADDING)
    for place, confidence in enumerate(confidences[: len(text)]):
        if confidence < CONFIDENT:
            x, width = left + metrics.horizontalAdvance(text[:place]), metrics.horizontalAdvance(text[place])
            painter.fillRect(QRectF(x, height * 0.1, width, height * 0.8), QColor(DOUBT))
            painter.fillRect(QRectF(x, height * 0.84, width, height * 0.07), QColor(INK))
    painter.setFont(font)
    painter.setPen(QColor(INK))
    painter.drawText(QRectF(left, 0, height * 2 * len(text), height), Qt.AlignmentFlag.AlignVCenter, text)


class PlateView(QWidget):
    def __init__(self, height: int = 32):
        super().__init__()
        self.setFixedHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.set_plate(None)

    def set_plate(self, text: str | None, confidences: Sequence[float] = (), doubtful: bool = False) -> None:
        self.text, self._confidences, self._doubtful = text, confidences, doubtful
        self.setAccessibleName(text or self.tr("No plate"))
        self.setToolTip(self.tr("This read is doubtful.") if doubtful else "")
        self.updateGeometry()
        self.update()

    def set_sighting(self, sighting: Sighting) -> None:
        self.set_plate(sighting.plate, plate_confidences(sighting), sighting.doubtful)

    def sizeHint(self) -> QSize:
        return QSize(round(plate_width(self.text, self.height())) + 1, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_plate(painter, QRectF(self.rect()), self.text, self._confidences, self._doubtful)
