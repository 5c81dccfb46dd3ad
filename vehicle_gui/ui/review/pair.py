"""Two passages side by side: faces or frames, and both plates."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QToolButton, QWidget

from vehicle_gui.domain.cases import vehicle_letter
from vehicle_gui.services.evidence import Stop, heat_of
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.review.compared import MOST_BRIGHTNESS, ComparedView
from vehicle_gui.ui.review.loading import LoadedCase, load_frames
from vehicle_gui.ui.review.wording import vehicle_colour
from vehicle_gui.ui.widgets import (
    STRETCH,
    ElidedLabel,
    Glyph,
    Picture,
    PlateView,
    column,
    format_time,
    icon_button,
    label,
    make_model_text,
    panel,
    row,
    sighting_marks,
    tooltip,
)
from vehicle_gui.ui.widgets.frame_view import ZOOM_STEP

if TYPE_CHECKING:
    from vehicle_gui.services.heatmaps import PairHeat


class VehicleBadge(QWidget):
    """The vehicle's letter on its colour."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(22, 22)
        self.vehicle: int | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_badge(painter, QRectF(self.rect()), self.vehicle)


def paint_badge(painter: QPainter, rect: QRectF, vehicle: int | None) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(vehicle_colour(vehicle))
    painter.drawRoundedRect(rect, 5, 5)
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(theme.colours().on_accent)
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, "?" if vehicle is None else vehicle_letter(vehicle))
    painter.restore()


class Side:
    """The widgets of one passage: a caption above its picture, and its plate below."""

    def __init__(self, name: str, find: Callable[[], object]):
        self.badge, self.name, self.when = VehicleBadge(), label(role="strong"), ElidedLabel(role="muted")
        self.find = icon_button(
            "car-search-outline", PairView.tr("Find this vehicle under other plates"), find
        )
        self.caption = panel(row(self.badge, self.name, (self.when, 1), self.find))
        self.view = ComparedView(name)
        self.crop = Picture(PairView.tr("Plate as photographed"), 200, 54)
        self.crop.setFixedSize(200, 54)
        self.read, self.kind = PlateView(28), ElidedLabel(role="muted")
        words = column(row(self.read, STRETCH), self.kind, spacing=3)
        self.footer = panel(row(self.crop, (words, 1), spacing=theme.GAP))

    def show(self, stop: Stop, crop: QImage) -> None:
        sighting = stop.sighting
        self.badge.vehicle = stop.vehicle
        self.badge.update()
        self.name.setText(stop.name)
        self.when.setText(f"{format_time(sighting.time)} · {sighting.camera}")
        self.crop.set_image(crop, PairView.tr("No picture of the plate"))
        self.read.set_sighting(sighting)
        colour = PairView.tr("Infrared") if sighting.infrared else (sighting.colour or "").capitalize()
        self.kind.setText(" · ".join(filter(None, (colour, make_model_text(sighting)))))


class PairView(QWidget):
    """`tools` is placed by whoever shows the view."""

    heat_changed = Signal(object)  # a PairHeat, or None

    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self.loaded: LoadedCase | None = None
        self.stops: tuple[Stop, ...] = ()
        self._frames: dict[int, QImage] = {}
        self._heat: PairHeat | None = None
        self.sides = (
            Side(self.tr("Left picture"), lambda: self.find(0)),
            Side(self.tr("Right picture"), lambda: self.find(1)),
        )
        left, right = (side.view for side in self.sides)
        left.view_changed.connect(right.set_view)
        right.view_changed.connect(left.set_view)
        lines = [
            row(*((getattr(side, part), 1) for side in self.sides), spacing=theme.GAP)
            for part in ("caption", "view", "footer")
        ]
        self.setLayout(column(lines[0], (lines[1], 1), lines[2]))

        self.frames = self._toggle("image-outline", self.tr("Full frames (F)"), self._load_frames)
        self.blink = self._toggle("swap-horizontal", self.tr("Blink between the two (B)"), self._blink)
        self.swipe = self._toggle("compare", self.tr("Swipe between the two (W)"), self._swipe)
        self.heat = self._toggle("fire", self.tr("Heatmap: where the faces differ (H)"), self._draw, True)
        self.opacity = self._slider(self.tr("Heatmap opacity"), 100, 55)
        self.brightness = self._slider(self.tr("Brightness ([ and ])"), 10 * MOST_BRIGHTNESS, 0)
        modes = self.frames, self.blink, self.swipe, theme.TIGHT, self.heat, self.opacity, theme.TIGHT
        self.tools = panel(row(*modes, Glyph("brightness-6", size=18), self.brightness, spacing=3))

    def show_pair(self, loaded: LoadedCase, stops: tuple[Stop, ...]) -> None:
        if loaded is not self.loaded:
            self._frames = {}
            for side in self.sides:
                side.view.set_image(None)
        self.loaded, self.stops = loaded, stops
        for place, side in enumerate(self.sides):
            side.caption.setVisible(place < len(stops))
            side.footer.setVisible(place < len(stops))
            if place < len(stops):
                side.show(stops[place], loaded.plates[stops[place].sighting.id])
        self._show_heat(None)
        self._load_frames()
        site = self.context.site
        self.context.jobs.query(lambda: heat_of(site, stops), self._show_heat, owner=self, key="heat")

    def find(self, side: int) -> None:
        if side < len(self.stops):
            self.context.find_vehicle(self.stops[side].sighting.id)

    def zoom(self, steps: int) -> None:
        """In, out, or with 0 back to the whole picture."""
        view = self.sides[0].view
        view.set_view(view.zoom * ZOOM_STEP**steps if steps else 1, view.centre)
        view.view_changed.emit(view.zoom, view.centre)

    def brighten(self, steps: int) -> None:
        self.brightness.setValue(self.brightness.value() + 5 * steps)

    def _toggle(
        self, icon: str, name: str, on_toggle: Callable[[], object], checked: bool = False
    ) -> QToolButton:
        toggle = icon_button(icon, name)
        toggle.setCheckable(True)
        toggle.setChecked(checked)
        toggle.toggled.connect(lambda _: on_toggle())
        return toggle

    def _slider(self, name: str, most: int, value: int) -> QSlider:
        slider = QSlider(
            Qt.Orientation.Horizontal, maximum=most, value=value, focusPolicy=Qt.FocusPolicy.TabFocus
        )
        slider.setFixedWidth(72)
        slider.setAccessibleName(name)
        slider.setToolTip(tooltip(name))
        slider.valueChanged.connect(self._draw)
        return slider

    def _blink(self) -> None:
        self.swipe.setChecked(self.swipe.isChecked() and not self.blink.isChecked())
        self._draw()

    def _swipe(self) -> None:
        self.blink.setChecked(self.blink.isChecked() and not self.swipe.isChecked())
        self._draw()

    def _load_frames(self) -> None:
        self._draw()
        site, ids = self.context.site, [stop.sighting.id for stop in self.stops]
        if self.frames.isChecked() and not self._frames.keys() >= set(ids):
            self.context.jobs.query(
                lambda: load_frames(site, ids), self._show_frames, owner=self, key="frames"
            )

    def _show_frames(self, frames: dict[int, QImage]) -> None:
        self._frames = frames
        self._draw()

    def _show_heat(self, heat: PairHeat | None) -> None:
        self._heat = heat
        self._draw()
        self.heat_changed.emit(heat)

    def _picture(self, stop: Stop) -> tuple[QImage | None, str]:
        """The image, and what to say if there is none."""
        if self.loaded is None:
            return None, ""
        if self.frames.isChecked():
            frame = self._frames.get(stop.sighting.id)
            return frame, "" if frame is None else self.tr("This frame is no longer kept. F shows the face.")
        face = self.loaded.faces[stop.sighting.id]
        if self._heat and self.heat.isChecked():
            from vehicle_gui.reports.heat import overlay

            face = overlay(face, self._heat.heat, self.opacity.value() / 100)
        return face, ""

    def _draw(self) -> None:
        left, right = (side.view for side in self.sides)
        for side, stop in zip(self.sides, self.stops, strict=False):
            image, missing = self._picture(stop)
            marks = sighting_marks(stop.sighting)[:1] if self.frames.isChecked() else []
            side.view.brightness = self.brightness.value() / 10
            side.view.set_image(image, marks, missing, keep_view=True)
        mode = "blink" if self.blink.isChecked() else "swipe" if self.swipe.isChecked() else "side"
        mode = mode if len(self.stops) == 2 else "side"
        left.other, left.names = right.image, [stop.name for stop in self.stops]
        if mode != left.mode:
            left.set_mode(mode)
        right.setVisible(mode == "side" and len(self.stops) == 2)
        self.opacity.setEnabled(self.heat.isChecked() and not self.frames.isChecked())
