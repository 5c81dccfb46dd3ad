"""The three plots side by side."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from vehicle_gui.reports.plots import THRESHOLD_PLOTS, ThresholdPlot
from vehicle_gui.services.tuning.measurement import Measurement
from vehicle_gui.ui.inks import inks


class PlotRow(QWidget):
    """Makes and draws one plot to a turn of the event loop; all three at once would stall the window."""

    dragged = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.plots: list[ThresholdPlot] = []
        self._threshold, self._next = 0.0, 0
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._draw_next)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for place in range(len(THRESHOLD_PLOTS)):
            self._grid.setColumnStretch(place, 1)
        self.setMinimumHeight(180)

    @property
    def drawn(self) -> bool:
        return bool(self.plots) and not self._timer.isActive()

    def draw(self, active: Measurement, retrained: Measurement | None) -> None:
        self._curves, self._next = (active, retrained), 0
        self._timer.start()

    def set_threshold(self, threshold: float) -> None:
        self._threshold = threshold
        for plot in self.plots:
            plot.set_threshold(threshold)

    def _draw_next(self) -> None:
        if self._next == len(self.plots):
            plot = THRESHOLD_PLOTS[self._next](inks())
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            plot.dragged.connect(self.dragged)
            self._grid.addWidget(plot, 0, self._next)
            self.plots.append(plot)
            return
        plot = self.plots[self._next]
        plot.inks = inks()
        plot.draw(*self._curves)
        plot.set_threshold(self._threshold)
        plot.plotItem.layout.activate()  # or its first paint has the labels in the wrong places
        self._next += 1
        if self._next == len(THRESHOLD_PLOTS):
            self._timer.stop()
