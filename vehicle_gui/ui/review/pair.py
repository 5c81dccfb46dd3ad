"""Two passages side by side: faces or frames, and both plates."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QSlider, QToolButton, QWidget

from vehicle_gui.services.evidence import PairScore, Stop, compare_pair
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.review.compared import MOST_BRIGHTNESS
from vehicle_gui.ui.review.loading import LoadedCase, load_frames
from vehicle_gui.ui.review.side import Side
from vehicle_gui.ui.widgets import (
    Glyph,
    column,
    icon_button,
    panel,
    row,
    sighting_marks,
    tooltip,
)
from vehicle_gui.ui.widgets.frame_view import ZOOM_STEP


class PairView(QWidget):
    """`tools` is placed by whoever shows the view."""

    compared = Signal(object)  # a PairScore, or None

    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self.loaded: LoadedCase | None = None
        self.stops: tuple[Stop, ...] = ()
        self._frames: dict[int, QImage] = {}
        self._heat: PairScore | None = None
        self.sides = (
            Side(self.tr("Left picture"), lambda: self.find_vehicle(0)),
            Side(self.tr("Right picture"), lambda: self.find_vehicle(1)),
        )
        left, right = (side.view for side in self.sides)
        left.view_changed.connect(right.set_view)
        right.view_changed.connect(left.set_view)
        lines = [
            row(*((getattr(side, part), 1) for side in self.sides), spacing=theme.GAP)
            for part in ("caption", "view", "footer")
        ]
        self.setLayout(column(lines[0], (lines[1], 1), lines[2]))

        self.frames = self._toggle("image-outline", self.tr("Full frames (F)"), self._switch_frames)
        self.blink = self._toggle("swap-horizontal", self.tr("Blink between the two (B)"), self._blink)
        self.swipe = self._toggle("compare", self.tr("Swipe between the two (W)"), self._swipe)
        self.heat = self._toggle("fire", self.tr("Heatmap: where the faces differ (H)"), self._draw, True)
        self.opacity = self._slider(self.tr("Heatmap opacity"), 100, 45)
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
        ready = loaded.compared if stops == loaded.evidence.pair else None
        self._show_heat(ready)
        self._load_frames()
        if ready is None:
            site = self.context.site
            self.context.jobs.query(
                lambda: compare_pair(site, stops), partial(self._heat_arrived, stops), self, "heat"
            )

    def find_vehicle(self, side: int) -> None:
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
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setMaximum(most)
        slider.setValue(value)
        slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        slider.setFixedWidth(60)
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

    def _switch_frames(self) -> None:
        self._draw()
        self._load_frames()

    def _load_frames(self) -> None:
        site, ids = self.context.site, [stop.sighting.id for stop in self.stops]
        if self.frames.isChecked() and not self._frames.keys() >= set(ids):
            self.context.jobs.query(
                lambda: load_frames(site, ids), self._show_frames, owner=self, key="frames"
            )

    def _show_frames(self, frames: dict[int, QImage]) -> None:
        self._frames = frames
        self._draw()

    def _heat_arrived(self, stops: tuple[Stop, ...], heat: PairScore | None) -> None:
        if stops == self.stops:
            self._show_heat(heat)

    def _show_heat(self, heat: PairScore | None) -> None:
        self._heat = heat
        self._draw()
        self.compared.emit(heat)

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
