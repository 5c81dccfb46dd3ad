"""The verifier's bases over the site's mean face."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from vehicle_gui.reports.heat import overlay
from vehicle_gui.reports.plots import TrainingPlot
from vehicle_gui.services.heatmaps import Basis, KeyRegions, key_regions
from vehicle_gui.services.site import Site
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.heatmaps.legend import HeatLegend
from vehicle_gui.ui.inks import inks
from vehicle_gui.ui.tiles import TileList, write_caption
from vehicle_gui.ui.widgets import (
    Card,
    ElidedLabel,
    EmptyState,
    FaceGallery,
    Picture,
    column,
    label,
    paint_picture,
    panel,
    row,
    to_qimage,
)
from vehicle_gui.ui.widgets.tables import Index

OPACITY = 0.72
TILE_WIDTH = 96  # at least
Drawn = tuple[KeyRegions, QImage, list[QImage]]


def _load(site: Site) -> Drawn | None:
    if (regions := key_regions(site)) is None:
        return None
    face = to_qimage(regions.mean_face)
    small = face.scaledToWidth(2 * TILE_WIDTH, Qt.TransformationMode.SmoothTransformation)
    return regions, face, [overlay(small, basis.heat, OPACITY) for basis in regions.bases]


def _tile_size(room: QSize) -> QSize:
    width = (room.width() - 2) // max(room.width() // TILE_WIDTH, 1)
    return QSize(width, width * 5 // 8 + 24)


def _draw_basis(painter: QPainter, tile: QRectF, item: tuple[Basis, QImage]) -> None:
    basis, image = item
    paint_picture(painter, write_caption(painter, tile, str(basis.rank), f"{basis.share:.2%}"), image)


class KeyRegionsPanel(QWidget):
    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self.regions: KeyRegions | None = None
        self._face = QImage()
        self.combined = Picture(self.tr("Key regions"), 288, 180)
        self.about = label(role="caption", wrap=True)
        self.curve = TrainingPlot(inks())
        self.grid = TileList(self.tr("Patterns"), lambda item: self._name(item[0]), _draw_basis, _tile_size)
        self.grid.setVerticalScrollBarPolicy(
            Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        )  # the tiles' size hangs on it
        self.bases = self.grid.source
        self.grid.selectionModel().currentChanged.connect(self._enlarge)
        self.enlarged = Picture(self.tr("The chosen pattern"), 288, 180)
        self.users = FaceGallery(context, self.tr("Faces that use it most"), tile_width=150)
        self.users.sighting_activated.connect(lambda sighting: context.show_sighting(sighting.id))

        legend = HeatLegend(self.tr("Says little"), self.tr("Telling"))
        overview = Card(self.tr("What tells vehicles apart"), (self.combined, 1), legend, self.about)
        training = Card(self.tr("Training"), (self.curve, 1))
        self.patterns = Card(self.tr("Patterns"), (self.grid, 1))
        self.count = ElidedLabel(role="caption")
        self.patterns.header.addWidget(self.count)
        self.detail = Card(
            " ", (self.enlarged, 2), label(self.users.accessibleName(), "muted"), (self.users, 3)
        )
        left = column((overview, 3), (training, 2), spacing=theme.GAP)
        self.content = panel(row((left, 3), (self.patterns, 4), (self.detail, 3), spacing=theme.GAP))
        self.empty = EmptyState("car-search-outline", self.tr("Looking at this site's faces…"))
        self.stack = QStackedLayout(self)
        self.stack.addWidget(self.empty)
        self.stack.addWidget(self.content)
        context.models_changed.connect(self.refresh)
        context.theme_changed.connect(self._draw_curve)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible():
            site = self.context.site
            self.context.jobs.query(lambda: _load(site), self._show, owner=self, key="regions")

    def _show(self, drawn: Drawn | None) -> None:
        self.stack.setCurrentWidget(self.content if drawn else self.empty)
        if drawn is None:
            self.empty.set_text(
                self.tr("No faces to draw on yet"),
                self.tr("Add a camera. Once it has seen a few vehicles, this shows what tells them apart."),
            )
            return
        regions, self._face, tiles = drawn
        self.regions, chosen = regions, max(self.grid.currentIndex().row(), 0)
        self.combined.set_image(overlay(self._face, regions.heat, OPACITY))
        self.about.setText(
            self.tr(
                "All patterns together, over the mean of this site's faces. Verifier version {0}."
            ).format(regions.version)
        )
        words = self.tr("WNMF bases, heaviest first; {0} of {1} in use")
        self.count.setText(words.format(len(tiles), regions.fitted))
        self.bases.set_rows(list(zip(regions.bases, tiles, strict=True)))
        self.grid.setCurrentIndex(self.bases.index(min(chosen, len(tiles) - 1), 0))
        self._draw_curve()

    def _draw_curve(self) -> None:
        self.curve.inks = inks()
        if self.regions:
            self.curve.draw(self.regions.loss_curve)

    def _name(self, basis: Basis) -> str:
        return self.tr("Pattern {0}: {1:.2%} of the weight").format(basis.rank, basis.share)

    def _enlarge(self, index: Index) -> None:
        if index.isValid():
            basis, _ = self.bases.rows[index.row()]
            self.detail.title.setText(self._name(basis))
            self.enlarged.set_image(overlay(self._face, basis.heat, OPACITY))
            self.users.set_sightings(basis.users)
