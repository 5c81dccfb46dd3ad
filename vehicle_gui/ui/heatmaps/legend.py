"""What the colours of a heatmap mean, and what made up a pair's score."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from vehicle_gui.reports.heat import heat_scale
from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets import label, row, tooltip


class _Scale(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(90, 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()), 5, 5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(outline)
            painter.fillRect(self.rect(), QColor(theme.colours().border))
            painter.drawImage(self.rect(), heat_scale())


class HeatLegend(QWidget):
    def __init__(self, cold: str = "", hot: str = ""):
        super().__init__()
        cold, hot = cold or self.tr("Alike"), hot or self.tr("Different")
        self.setLayout(row(label(cold, "caption"), _Scale(), label(hot, "caption")))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)


class PartsBar(QWidget):
    """One bar for each part of a score, growing right from zero as the part says "same vehicle"."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: dict[str, float] = {}
        self._names = {
            "wnmf": self.tr("Shape (WNMF)"),
            "colour": self.tr("Colour"),
            "network": self.tr("Details (network)"),
        }
        self.setAccessibleName(self.tr("What made up the score"))
        self.setToolTip(
            tooltip(self.tr("The parts add up to the score: about 1 for one vehicle, 0 for two strangers."))
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def set_parts(self, parts: Mapping[str, float]) -> None:
        """A part that is left out, such as colour under infrared, shows as not used."""
        self.parts = dict(parts)
        self.setAccessibleDescription(", ".join(f"{self._names[n]} {v:+.2f}" for n, v in parts.items()))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(260, len(self._names) * (self.fontMetrics().height() + 3))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.parts:
            return
        colours, metrics = theme.colours(), self.fontMetrics()
        left = max(map(metrics.horizontalAdvance, self._names.values())) + theme.GAP
        room = self.width() - left - metrics.horizontalAdvance("+0.00") - theme.GAP
        low, high = min(-0.15, *self.parts.values()), max(0.7, *self.parts.values())
        zero, height = left - low / (high - low) * room, self.height() / len(self._names)
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (part, name) in enumerate(self._names.items()):
                line, value = QRectF(0, place * height, self.width(), height), self.parts.get(part)
                painter.setPen(QColor(colours.muted))
                painter.drawText(line, middle, name)
                if value is None:
                    painter.drawText(line, middle | Qt.AlignmentFlag.AlignRight, self.tr("not used"))
                    continue
                painter.setPen(QColor(colours.text))
                painter.drawText(line, middle | Qt.AlignmentFlag.AlignRight, f"{value:+.2f}")
                top = line.center().y() - 3
                painter.fillRect(QRectF(left, top, room, 6), QColor(colours.border))
                bar = QRectF(zero, top, value / (high - low) * room, 6).normalized()
                painter.fillRect(bar, QColor(colours.series[value < 0]))
                painter.fillRect(QRectF(zero - 0.5, top - 3, 1, 12), QColor(colours.muted))
