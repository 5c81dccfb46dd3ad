"""Find this vehicle: look-alikes of a sighting or a photograph, under other plates or none."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.services import sightings
from vehicle_gui.services.look_alikes import LookAlike, of_photograph, of_sighting
from vehicle_gui.services.site import Site
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.sightings.detail import SightingDetail
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import (
    STRETCH,
    Card,
    Dialog,
    EmptyState,
    FaceGallery,
    OrEmpty,
    Picture,
    PlateView,
    button,
    choose_file,
    column,
    crop_image,
    frame_image,
    label,
    panel,
    row,
)


@dataclass(frozen=True)
class _Found:
    picture: QImage
    sighting: Sighting | None
    matches: list[LookAlike]


def choose_photograph(parent: QWidget, context: Context) -> None:
    kinds = tr("Photographs (*.jpg *.jpeg *.png *.bmp *.webp *.tif *.tiff)")
    choose_file(parent, tr("Find the vehicle in a photograph"), kinds, context.vehicle_requested.emit)


def _find(site: Site, source: int | Path) -> _Found:
    if isinstance(source, Path):
        matches = of_photograph(site, source)
        return _Found(frame_image(source.read_bytes()), None, matches)
    matches = of_sighting(site, source)
    return _Found(crop_image(sightings.face_jpeg(site, source)), sightings.get(site, source), matches)


class LookAlikesDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, source: int | Path):
        super().__init__(parent, tr("Find this vehicle"))
        self.resize(parent.size() * 0.92)
        self._context = context
        self.wanted = Picture(self.tr("The vehicle to find"))
        self.wanted.setFixedSize(176, 110)
        self.plate = PlateView()
        self.plate.hide()
        self.summary = label(self.tr("Searching…"), "heading", wrap=True)
        caution = self.tr("Vehicles of one model and colour look alike too. A match is a lead, not proof.")
        about = column(STRETCH, self.plate, self.summary, label(caution, "muted", wrap=True), STRETCH)
        self.gallery = FaceGallery(context, self.tr("Look-alikes, most alike first"))
        self.detail = SightingDetail(context, button(self.tr("Show in Sightings"), self._go, "car-outline"))
        self.detail.setFixedWidth(400)
        self.detail.hide()
        self.results = OrEmpty(self.gallery, EmptyState("car-search-outline", ""))
        left = column(
            Card("", row(self.wanted, (about, 1), spacing=theme.GAP)), (self.results, 1), spacing=theme.GAP
        )
        self.body.addLayout(row((panel(left), 1), self.detail, spacing=theme.GAP))
        self.gallery.current_changed.connect(self.detail.show_sighting)
        self.gallery.sighting_activated.connect(self._go)
        site = context.site

        def work(_: Progress) -> _Found:
            return _find(site, source)

        job = context.jobs.start(
            self.tr("Finding look-alikes"), work, self._show, owner=self, on_error=self._fail
        )
        self.finished.connect(job.cancel)

    def _show(self, found: _Found) -> None:
        self.wanted.set_image(found.picture)
        if found.sighting:
            self.plate.set_sighting(found.sighting)
            self.plate.show()
        if not found.matches:
            self._fail(self.tr("The site has seen no other vehicle from this side."))
            return
        same = sum(match.same for match in found.matches)
        self.summary.setText(
            self.tr("{n} could be the same vehicle. The most alike come first.").format(n=same)
            if same
            else self.tr("None is alike enough to be the same vehicle. These come nearest.")
        )
        notes = {
            match.sighting.id: (self.tr("Match") + " " if match.same else "") + f"{match.score:.2f}"
            for match in found.matches
        }
        self.gallery.note = lambda sighting: notes[sighting.id]
        self.gallery.set_sightings([match.sighting for match in found.matches])
        self.gallery.select(found.matches[0].sighting.id)
        self.gallery.setFocus()
        self.detail.show()

    def _fail(self, text: str) -> None:
        self.summary.setText(self.tr("Nothing found"))
        self.results.empty.set_text(text)
        self.results.set_empty(True)

    def _go(self) -> None:
        if sighting := self.gallery.current():
            self._context.show_sighting(sighting.id)
            self.reject()
