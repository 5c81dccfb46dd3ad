"""The pairs nearest the threshold, as pictures."""

from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QSlider, QWidget

from vehicle_gui.reports.heat import overlay
from vehicle_gui.services import heatmaps, sightings
from vehicle_gui.services.tuning.measurement import CloseCall, Measurement
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.heatmaps.legend import HeatLegend, PartsBar
from vehicle_gui.ui.tiles import TileList, write_caption
from vehicle_gui.ui.widgets import (
    STRETCH,
    Dialog,
    Picture,
    column,
    crop_image,
    format_time,
    label,
    paint_picture,
    row,
)

PAIRS = 3  # of each kind
_CACHED_FACES = 300


def _tile_size(room: QSize) -> QSize:
    return QSize(room.width() // PAIRS, room.height())


class CloseCalls(QWidget):
    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self._faces: dict[int, QImage] = {}
        self._threshold = 0.0
        self.same = TileList(self.tr("Same plate"), self._describe, self._draw, _tile_size)
        self.different = TileList(self.tr("Different plates"), self._describe, self._draw, _tile_size)
        layout = column(spacing=0)
        for strip in self.same, self.different:
            strip.setWrapping(False)
            strip.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            strip.setMinimumHeight(70)
            strip.item_activated.connect(self._open)
            name = label(strip.accessibleName(), "muted", wrap=True)
            name.setFixedWidth(66)
            layout.addLayout(row(name, (strip, 1)), 1)
        self.setLayout(layout)

    def show_at(self, measurement: Measurement, threshold: float) -> None:
        same, different = (measurement.close_calls(threshold, kind, PAIRS) for kind in (True, False))
        wanted = {face for call in same + different for face in (call.first, call.second)}
        site, missing = self.context.site, wanted - self._faces.keys()

        def load() -> dict[int, QImage]:
            return {face: crop_image(jpeg) for face, jpeg in sightings.face_jpegs(site, missing).items()}

        # Pairs change only once their pictures are here, so that dragging shows no blank tiles.
        def show(faces: dict[int, QImage]) -> None:
            if len(self._faces) > _CACHED_FACES:
                self._faces = {face: self._faces[face] for face in wanted & self._faces.keys()}
            self._faces.update(faces)
            self._threshold = threshold
            for strip, calls in (self.same, same), (self.different, different):
                if calls != strip.source.rows:
                    strip.source.set_rows(calls)
                strip.viewport().update()

        self.context.jobs.query(load, show, owner=self, key="faces")

    def _outcome(self, call: CloseCall) -> tuple[str, str]:
        """Words and their colour."""
        if call.score >= self._threshold:
            return (self.tr("Passes"), "muted") if call.genuine else (self.tr("Missed clone"), "danger")
        return (self.tr("False alarm"), "danger") if call.genuine else (self.tr("Told apart"), "muted")

    def _describe(self, call: CloseCall) -> str:
        return self.tr("{0}, at {1:.3f}. Double-click or press Enter to see why.").format(
            self._outcome(call)[0], call.score
        )

    def _draw(self, painter: QPainter, tile: QRectF, call: CloseCall) -> None:
        height = tile.height() - painter.fontMetrics().height() - 2
        width = min((tile.width() - theme.GAP) / 2, height * 1.6)
        fitted = QRectF(0, 0, 2 * width + 2, tile.height() - height + width / 1.6)
        fitted.moveCenter(tile.center())
        room = write_caption(painter, fitted, f"{call.score:.3f}", *self._outcome(call))
        for place, face in enumerate((call.first, call.second)):
            half = QRectF(room.x() + place * (width + 2), room.y(), width, room.height())
            paint_picture(painter, half, self._faces.get(face))

    def _open(self, call: CloseCall) -> None:
        PairDialog(self, call, [self._faces.get(face, QImage()) for face in (call.first, call.second)]).open()


class PairDialog(Dialog):
    """One pair, large, with where the active verifier sees its faces differ."""

    def __init__(self, parent: CloseCalls, call: CloseCall, faces: list[QImage]):
        super().__init__(parent, parent.tr("Where the faces differ"))
        self._faces = faces
        self.heat: NDArray | None = None
        self.pictures = [Picture(self.tr("Face"), 416, 260) for _ in faces]
        self._captions = [label(role="muted") for _ in faces]
        self.opacity = QSlider(Qt.Orientation.Horizontal)
        self.opacity.setRange(0, 100)
        self.opacity.setValue(65)
        self.opacity.setAccessibleName(self.tr("Heatmap opacity"))
        self.opacity.valueChanged.connect(self._draw)
        self.parts = PartsBar()
        sides = (
            column((picture, 1), text) for picture, text in zip(self.pictures, self._captions, strict=True)
        )
        self.body.addLayout(row(*sides, spacing=theme.GAP), 1)
        controls = column(row(label(self.tr("Heat"), "muted"), self.opacity), HeatLegend(), STRETCH)
        self.body.addLayout(row((controls, 1), (self.parts, 1), spacing=theme.GAP * 2))
        self._draw()
        site, ids = parent.context.site, (call.first, call.second)
        parent.context.jobs.query(
            lambda: (heatmaps.pair_heat(site, *ids), sightings.by_ids(site, ids)),
            self._show,
            owner=self,
            on_error=self.show_problem,
        )

    def _show(self, loaded: tuple[heatmaps.PairHeat, list]) -> None:
        pair, seen = loaded
        self.heat = pair.heat
        self.parts.set_parts(pair.parts)
        for caption, sighting in zip(self._captions, seen, strict=False):
            caption.setText(f"{sighting.plate} · {sighting.camera} · {format_time(sighting.time)}")
        self._draw()

    def _draw(self) -> None:
        for picture, face in zip(self.pictures, self._faces, strict=True):
            picture.set_image(
                face if self.heat is None else overlay(face, self.heat, self.opacity.value() / 100)
            )
