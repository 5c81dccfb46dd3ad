"""The parameter search as a heatmap: a row for each r, a column for each α and β."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QMouseEvent

from vehicle_gui.domain.verifier import Parameters
from vehicle_gui.reports.plots import Inks, Plot, faint
from vehicle_gui.services.tuning.grid import PENALTIES, best

_COLUMNS = len(PENALTIES) ** 2


class GridPlot(Plot):
    picked = Signal(object)  # the Parameters of a cell

    def __init__(self, inks: Inks) -> None:
        super().__init__(inks)
        self._cells: Sequence[Parameters] = ()
        self.invertY()
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def draw(self, cells: Sequence[Parameters], errors: Mapping[Parameters, float]) -> None:
        """`errors` holds FAR + FRR for the cells that are done. The brighter, the fewer errors."""
        self._cells = cells
        self.begin("β")
        self.showAxis("top")
        side = len(PENALTIES)
        ticks = {
            "left": [(row + 0.5, f"r {cell.r}") for row, cell in enumerate(cells[::_COLUMNS])],
            "top": [(at + side / 2, f"α {cells[at].alpha:g}") for at in range(0, _COLUMNS, side)],
            "bottom": [(at + 0.5, f"{cells[at].beta:g}") for at in range(_COLUMNS)],
        }
        for name, labels in ticks.items():
            axis = self.getAxis(name)
            axis.setTicks([labels])
            axis.setPen(pg.mkPen(None))
            axis.setStyle(tickLength=0, hideOverlappingLabels=False)

        # A few hopeless cells should not flatten the differences between the rest.
        low, high = np.percentile(list(errors.values()) or [0], (0, 90))
        colours, font, winner = (
            pg.colormap.get("viridis"),
            QFont(self.font()),
            best(errors) if errors else None,
        )
        font.setPointSizeF(8)
        brushes, pens = [], []
        for at, cell in enumerate(cells):
            pens.append(pg.mkPen(self.inks.text, width=2) if cell == winner else pg.mkPen(None))
            if cell not in errors:
                brushes.append(faint(self.inks.muted, 28))
                continue
            # Differences of under a point are noise, and should not span the whole scale.
            goodness = max(1 - (errors[cell] - low) / max(high - low, 0.01), 0)
            brushes.append(colours.mapToQColor(0.1 + 0.85 * goodness))
            text = pg.TextItem(
                f"{errors[cell] * 100:.1f}", "k" if goodness > 0.55 else "w", anchor=(0.5, 0.5)
            )
            text.setFont(font)
            text.setPos(at % _COLUMNS + 0.5, at // _COLUMNS + 0.5)
            text.setZValue(1)
            self.addItem(text)
        rows, columns = np.divmod(np.arange(len(cells)), _COLUMNS)
        self.addItem(
            pg.BarGraphItem(
                x=columns + 0.5, y=rows + 0.5, width=0.92, height=0.88, brushes=brushes, pens=pens
            )
        )
        self.setRange(xRange=(0, _COLUMNS), yRange=(0, rows[-1] + 1), padding=0.005)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = self.point_at(event)
        at = int(point.y()) * _COLUMNS + int(point.x())
        if 0 <= point.x() < _COLUMNS and point.y() >= 0 and at < len(self._cells):
            self.picked.emit(self._cells[at])
