"""The Tuning page's plots as pictures, in colours for paper."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtWidgets import QGraphicsItem, QLabel, QVBoxLayout, QWidget

from vehicle_gui.domain.verifier import Parameters
from vehicle_gui.reports.grid_plot import GridPlot
from vehicle_gui.reports.offscreen import ensure_application
from vehicle_gui.reports.plots import THRESHOLD_PLOTS, Inks
from vehicle_gui.services.tuning.measurement import Measurement

_WIDTH, _HEIGHT, _SHARPNESS = 460, 360, 2


def rates_picture(active: Measurement, retrained: Measurement | None, threshold: float) -> QImage:
    """The three plots side by side."""
    ensure_application()
    plots = [kind(Inks()) for kind in THRESHOLD_PLOTS]
    for plot in plots:
        plot.sharpness = _SHARPNESS
        plot.draw(active, retrained)
        plot.set_threshold(threshold)
        for item in plot.items():  # what is kept from one painting to the next is too coarse for paper
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    return _side_by_side(plots, _WIDTH)


def grid_picture(cells: Sequence[Parameters], errors: Mapping[Parameters, float]) -> QImage:
    ensure_application()
    plot = GridPlot(Inks())
    plot.draw(cells, errors)
    sheet = QWidget()
    sheet.setStyleSheet(f"background: {plot.inks.background}; color: {plot.inks.text}")
    layout = QVBoxLayout(sheet)
    layout.addWidget(QLabel(plot.accessibleName()))
    layout.addWidget(plot, 1)
    return _side_by_side([sheet], 2 * _WIDTH)


def png(picture: QImage) -> bytes:
    """Unlike drawing, this may run on any thread."""
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(picture)
    return bytes(buffer.data().data())


def _side_by_side(plots: Sequence[QWidget], width: int) -> QImage:
    picture = QImage(len(plots) * width * _SHARPNESS, _HEIGHT * _SHARPNESS, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(_SHARPNESS)
    with QPainter(picture) as painter:
        for place, plot in enumerate(plots):
            plot.resize(width, _HEIGHT)
            plot.grab()  # axes learn their sizes when they are first painted
            QWidget.render(plot, painter, QPoint(place * width, 0))
            plot.deleteLater()
    return picture
