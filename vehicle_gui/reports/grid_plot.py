"""The parameter search as a heatmap: a row for each r, a column for each α and β."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.verifier import Parameters
from vehicle_gui.reports.plots import Inks, faint
from vehicle_gui.services.tuning.grid import PENALTIES, best

_SIDE = len(PENALTIES)
_COLUMNS = _SIDE**2
_LEFT, _TOP, _GAP = 46, 34, 8  # room for the labels, and between two values of α
_CENTRED = Qt.AlignmentFlag.AlignCenter


class GridPlot(QWidget):
    """Painted by hand: a hundred text items of pyqtgraph would stall the window at each result."""

    picked = Signal(object)  # the Parameters of a cell

    def __init__(self, inks: Inks) -> None:
        super().__init__()
        self.inks = inks
        self._cells: Sequence[Parameters] = ()
        self._errors: Mapping[Parameters, float] = {}
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(self.tr("FAR + FRR of WNMF alone, in percent"))

    def draw(self, cells: Sequence[Parameters], errors: Mapping[Parameters, float]) -> None:
        """`errors` holds FAR + FRR for the cells that are done. The brighter, the fewer errors."""
        self._cells, self._errors = cells, errors
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(_LEFT + 16 * _COLUMNS, _TOP + 16 * len(self._cells) // _COLUMNS)

    def cell_rect(self, at: int) -> QRectF:
        row, column = divmod(at, _COLUMNS)
        width = (self.width() - _LEFT - _GAP * (_SIDE - 1)) / _COLUMNS
        height = (self.height() - _TOP) / (len(self._cells) // _COLUMNS)
        left = _LEFT + column * width + column // _SIDE * _GAP
        return QRectF(left, _TOP + row * height, width, height).adjusted(1, 1, -1, -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(self.inks.background))
            font = painter.font()
            font.setPointSizeF(8)
            painter.setFont(font)
            self._paint_labels(painter)
            self._paint_cells(painter)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for at, cell in enumerate(self._cells):
            if self.cell_rect(at).contains(event.position()):
                self.picked.emit(cell)

    def _paint_labels(self, painter: QPainter) -> None:
        painter.setPen(QColor(self.inks.muted))
        line = _TOP / 2
        for top, name in (0, "α"), (line, "β"):
            painter.drawText(QRectF(0, top, _LEFT, line), _CENTRED, name)
        for at, cell in enumerate(self._cells):
            place = self.cell_rect(at)
            if at % _COLUMNS == 0:
                painter.drawText(QRectF(0, place.y(), _LEFT, place.height()), _CENTRED, f"r {cell.r}")
            if at < _COLUMNS:
                painter.drawText(QRectF(place.x(), line, place.width(), line), _CENTRED, f"{cell.beta:g}")
            if at < _COLUMNS and at % _SIDE == 0:
                over = QRectF(place.x(), 0, self.cell_rect(at + _SIDE - 1).right() - place.x(), line)
                painter.drawText(over, _CENTRED, f"{cell.alpha:g}")
                painter.fillRect(over.adjusted(0, line - 1, 0, 0), faint(self.inks.muted, 70))

    def _paint_cells(self, painter: QPainter) -> None:
        errors, colours = self._errors, pg.colormap.get("viridis")
        # A few hopeless cells should not flatten the differences between the rest.
        low, high = np.percentile(list(errors.values()) or [0], (0, 90))
        winner = best(errors) if errors else None
        for at, cell in enumerate(self._cells):
            place = self.cell_rect(at)
            if cell not in errors:
                painter.fillRect(place, faint(self.inks.muted, 28))
                continue
            # Differences of under a point are noise, and should not span the whole scale.
            goodness = max(1 - (errors[cell] - low) / max(high - low, 0.01), 0)
            painter.fillRect(place, colours.mapToQColor(0.1 + 0.85 * goodness))
            painter.setPen(QColor("black" if goodness > 0.55 else "white"))
            painter.drawText(place, _CENTRED, f"{errors[cell] * 100:.{int(errors[cell] < 0.0995)}f}")
            if cell == winner:
                painter.setPen(QPen(QColor(self.inks.text), 2))
                painter.drawRect(place)
