"""The verifier's plots, in the window and in exported files."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QCoreApplication, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem

from vehicle_gui.learn.rates import ErrorCurve
from vehicle_gui.services.tuning.measurement import Measurement, steps

_DET_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5)
_DET_RANGE = (0.0003, 0.6)
_RATE_FLOOR = 0.0003  # where a rate of zero is drawn on a logarithmic axis
_STEPS_TO_A_BIN = 4
_DASH, _DOT, _SOLID = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.SolidLine
_probit = np.vectorize(NormalDist().inv_cdf)


@dataclass(frozen=True)
class Inks:
    """The defaults suit paper. Series are from Okabe and Ito's colour-blind-safe set."""

    background: str = "#ffffff"
    text: str = "#1c2330"
    muted: str = "#5d6778"
    genuine: str = "#0072b2"
    impostor: str = "#d55e00"
    twins: str = "#b5528f"
    retrained: str = "#009e73"


def faint(colour: str, alpha: int) -> QColor:
    faint = QColor(colour)
    faint.setAlpha(alpha)
    return faint


class Plot(pg.PlotWidget):
    """A fixed view: no panning, zooming or menu, and a key in place of a legend that hides data."""

    def __init__(self, inks: Inks) -> None:
        super().__init__(enableMenu=False)
        self.inks = inks
        self.sharpness = self.devicePixelRatioF()  # pyqtgraph's pens count device pixels
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.plotItem.setContentsMargins(2, 2, 10, 2)

    def begin(self, bottom: str, left: str = "", key: Sequence[tuple[str, str, str]] = ()) -> None:
        """Clear the plot. `key` holds a mark, its colour and its name for each series."""
        self.clear()
        self.setBackground(self.inks.background)
        font = QFont(self.font())
        font.setPointSizeF(8)
        for side, text in ("bottom", bottom), ("left", left), ("top", ""):
            axis = self.getAxis(side)
            axis.setPen(faint(self.inks.muted, 110))
            axis.setTextPen(self.inks.muted)
            axis.setTickFont(font)
            axis.setStyle(maxTickLevel=0, tickLength=3)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(text, **{"color": self.inks.muted, "font-size": "8pt"})
        marks = " &nbsp;".join(f'<span style="color:{ink}">{mark}</span> {name}' for mark, ink, name in key)
        self.setTitle(marks or None, color=self.inks.text, size="8pt")
        self.plotItem.titleLabel.setMinimumWidth(0)

    def line(
        self, x: ArrayLike, y: ArrayLike, ink: str, style: Qt.PenStyle = _SOLID, **options: object
    ) -> pg.PlotCurveItem:
        pen = pg.mkPen(ink, width=1.6 * self.sharpness, style=style)
        return self.still(
            pg.PlotCurveItem(np.asarray(x, float), np.asarray(y, float), pen=pen, antialias=True, **options)
        )

    def still(self, item: pg.GraphicsItem) -> pg.GraphicsItem:
        """Add an item that is painted once and copied thereafter, while the threshold moves over it."""
        item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.addItem(item)
        return item

    def point_at(self, event: QMouseEvent) -> QPointF:
        return self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def rule(self, side: str, ticks: dict[float, str]) -> None:
        """Label an axis at `ticks` and draw a grid line from each."""
        self.getAxis(side).setTicks([list(ticks.items())])
        for at in ticks:
            self.addItem(pg.InfiniteLine(at, 0 if side == "left" else 90, faint(self.inks.muted, 40)))


class TrainingPlot(Plot):
    def draw(self, losses: NDArray) -> None:
        self.begin(self.tr("Step"), self.tr("Objective J"))
        self.line(np.arange(len(losses)) + 1, losses, self.inks.genuine)


class ThresholdPlot(Plot):
    """Pressing or dragging anywhere asks for a threshold; `set_threshold` shows it."""

    dragged = Signal(float)

    def __init__(self, inks: Inks) -> None:
        super().__init__(inks)
        self.marker: pg.GraphicsObject | None = None
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def draw(self, active: Measurement, retrained: Measurement | None = None) -> None:
        """The threshold belongs to `retrained` where there is one."""
        raise NotImplementedError

    def set_threshold(self, threshold: float) -> None:
        if self.marker is not None:
            self.marker.setPos(threshold)

    def threshold_at(self, point: QPointF) -> float:
        return float(np.clip(point.x(), *self.viewRange()[0]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.marker is not None and event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(self.threshold_at(self.point_at(event)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def _add_line(self, *shown: Measurement | None) -> None:
        self.setXRange(*_steps(*shown)[[0, -1]], padding=0.01)
        self.marker = pg.InfiniteLine(pen=pg.mkPen(self.inks.text, width=2 * self.sharpness))
        self.marker.addMarker("o", 0.96, 10)
        self.addItem(self.marker)


class ScorePlot(ThresholdPlot):
    def draw(self, active: Measurement, retrained: Measurement | None = None) -> None:
        inks = self.inks
        key = [
            ("■", inks.impostor, self.tr("Different vehicles")),
            ("■", inks.genuine, self.tr("Same vehicle")),
        ]
        self.begin(self.tr("How alike two faces are"), key=key + _retrained_key(inks, retrained))
        self.getAxis("left").hide()
        edges, peak = _steps(active, retrained)[::_STEPS_TO_A_BIN], 0.0
        for side, ink in ("impostor", inks.impostor), ("genuine", inks.genuine):
            for measurement in filter(None, (active, retrained)):
                scores = getattr(measurement.curve, side)
                shares = np.diff(np.searchsorted(scores, edges)) / len(scores)
                peak = max(peak, shares.max())
                if measurement is active:
                    self.line(edges, shares, ink, stepMode="center", fillLevel=0, brush=faint(ink, 80))
                else:
                    self.line(edges, shares, inks.retrained, stepMode="center")
        self.setYRange(0, peak * 1.1, padding=0)
        self._add_line(active, retrained)


class RatePlot(ThresholdPlot):
    def draw(self, active: Measurement, retrained: Measurement | None = None) -> None:
        inks, at = self.inks, _steps(active, retrained)
        series = [
            (active.missed_clones, inks.impostor, self.tr("Missed clones")),
            (active.missed_twins, inks.twins, self.tr("Twins")),
            (active.false_alarms, inks.genuine, self.tr("False alarms")),
        ]
        series = [one for one in series if len(one[0].scores)]
        self.begin(self.tr("Threshold"), key=[("━", ink, name) for _, ink, name in series])
        self.getAxis("left").setWidth(40)  # or it hides the label that is too wide for the others' room
        self.rule("left", {power: f"{10.0 ** (power + 2):g}%" for power in range(-3, 1)})
        for rate, ink, _ in series:
            if rate is not active.missed_twins:
                erring = at[rate.errors(at) > 0]  # where the line is drawn
                ends = [pg.PlotCurveItem(erring, _logarithm(end)) for end in rate.band(erring)]
                self.still(pg.FillBetweenItem(*ends, brush=faint(ink, 38)))
            self.line(at, _logarithm(rate.share(at)), ink)
        if retrained:
            for share in retrained.curve.far(at), retrained.curve.frr(at):
                self.line(at, _logarithm(share), inks.retrained)
        self.setYRange(np.log10(_RATE_FLOOR), 0.25, padding=0)
        self._add_line(active, retrained)


class TradeOffPlot(ThresholdPlot):
    """The detection error trade-off (DET): both rates on normal-deviate axes."""

    def draw(self, active: Measurement, retrained: Measurement | None = None) -> None:
        inks = self.inks
        key = [("━", inks.text, self.tr("Whole verifier")), ("┅", inks.muted, self.tr("WNMF alone"))]
        self.begin(
            self.tr("Missed clones (FAR)"),
            self.tr("False alarms (FRR)"),
            key + _retrained_key(inks, retrained),
        )
        self.setCursor(Qt.CursorShape.CrossCursor)
        limits = _deviate(_DET_RANGE)
        for side in "left", "bottom":
            self.rule(side, {float(_deviate(share)): f"{share * 100:g}%" for share in _DET_TICKS})
        self.addItem(pg.InfiniteLine((0, 0), 45, pg.mkPen(faint(inks.muted, 70), style=_DASH)))
        shown = (active, inks.text, inks.muted), (retrained, inks.retrained, inks.retrained)
        for measurement, whole, alone in shown:
            if measurement:
                self.line(*_trade_off(measurement.wnmf_curve)[1:], alone, _DOT)
                self.line(*_trade_off(measurement.curve)[1:], whole)
        self._curve = (retrained or active).curve
        self._path = _trade_off(self._curve)

        rate = self._curve.equal_error_rate
        equal = _deviate([rate])
        self.addItem(pg.ScatterPlotItem(equal, equal, symbol="d", size=11, pen=None, brush=inks.impostor))
        note = pg.TextItem(self.tr("◆ Equal error {0:.1%}").format(rate), inks.impostor, anchor=(1, 0))
        note.setPos(limits[1], limits[1])
        self.addItem(note)
        self.marker = pg.ScatterPlotItem([0], [0], size=12, pen=pg.mkPen(inks.background), brush=inks.text)
        self.addItem(self.marker, ignoreBounds=True)
        self.setRange(xRange=limits, yRange=limits, padding=0.03)

    def set_threshold(self, threshold: float) -> None:
        if self.marker is not None:
            self.marker.setPos(*_deviate([self._curve.far(threshold), self._curve.frr(threshold)]))

    def threshold_at(self, point: QPointF) -> float:
        thresholds, x, y = self._path
        return float(thresholds[np.hypot(x - point.x(), y - point.y()).argmin()])


THRESHOLD_PLOTS = (ScorePlot, RatePlot, TradeOffPlot)


def _steps(*shown: Measurement | None) -> NDArray:
    return steps(*(measurement.curve for measurement in shown if measurement))


def _retrained_key(inks: Inks, retrained: Measurement | None) -> list[tuple[str, str, str]]:
    return [("━", inks.retrained, QCoreApplication.translate("plots", "Retrained"))] if retrained else []


def _logarithm(shares: NDArray) -> NDArray:
    return np.log10(np.maximum(shares, _RATE_FLOOR / 2))


def _deviate(shares: ArrayLike) -> NDArray:
    return _probit(np.clip(shares, _DET_RANGE[0], 0.999))


def _trade_off(curve: ErrorCurve) -> tuple[NDArray, NDArray, NDArray]:
    """Thresholds, and the point of each."""
    at = steps(curve)
    return at, _deviate(curve.far(at)), _deviate(curve.frr(at))
