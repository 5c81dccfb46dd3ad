"""One sighting in full: its frame with the boxes, its plate, and what is known of it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.signature import COMPARABLE
from vehicle_gui.services import sightings
from vehicle_gui.services.make_model import top_three
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.widgets import (
    STRETCH,
    Card,
    ElidedLabel,
    FrameView,
    Picture,
    PlateView,
    column,
    crop_image,
    form,
    format_confidence,
    format_time,
    frame_image,
    label,
    make_model_text,
    row,
    sighting_marks,
    time_source_text,
    tooltip,
)

WORTH_NAMING = 0.01  # a less likely make and model is left out


class SightingDetail(Card):
    def __init__(self, context: Context, *buttons: QWidget):
        super().__init__()
        self._context = context
        self.sighting: Sighting | None = None
        self.frame = FrameView()
        self.plate = PlateView(34)
        self.plate_crop = Picture(self.tr("The plate in the picture"))
        self.plate_crop.setFixedSize(150, 38)
        self.caution = label(role="warning", wrap=True)
        self.make_model, self.looks, self.camera, self.time = (ElidedLabel() for _ in range(4))
        self.guesses = label(role="caption", wrap=True)
        self.guesses.hide()
        self.file = ElidedLabel(mode=Qt.TextElideMode.ElideMiddle)
        facts = form(
            (self.tr("Make and model"), column(self.make_model, self.guesses, spacing=0)),
            (self.tr("Looks"), self.looks),
            (self.tr("Camera"), self.camera),
            (self.tr("Time"), self.time),
            (self.tr("File"), self.file),
        )
        facts.setVerticalSpacing(3)
        self.body.addWidget(self.frame, 1)
        self.body.addLayout(row(self.plate, STRETCH, self.plate_crop))
        self.body.addWidget(self.caution)
        self.body.addLayout(facts)
        if buttons:
            self.body.addLayout(row(*buttons))

    def show_sighting(self, sighting: Sighting) -> None:
        before, self.sighting = self.sighting, sighting
        if sighting == before:
            return
        self._show_facts(sighting)
        site = self._context.site
        self._context.jobs.query(lambda: top_three(site, sighting.id), self._show_guesses, self, "guesses")
        if before and before.id == sighting.id:
            return
        # Never leave one vehicle's picture beside another's plate.
        self.frame.set_image(None)
        self.plate_crop.set_image(None)
        self.file.setText(Path(sighting.file).name)
        self.file.setToolTip(tooltip(sighting.file))

        def read() -> tuple[QImage, QImage, QImage]:
            return (
                frame_image(sightings.frame_bytes(site, sighting.id)),
                crop_image(sightings.face_jpeg(site, sighting.id)),
                crop_image(sightings.plate_jpeg(site, sighting.id)),
            )

        self._context.jobs.query(read, lambda found: self._show_pictures(sighting, *found), self, "pictures")

    def _show_pictures(self, sighting: Sighting, frame: QImage, face: QImage, plate: QImage) -> None:
        if frame.isNull():
            self.frame.set_image(face)
            self.file.setText(self.tr("The frame is no longer kept; this is its face."))
        else:
            self.frame.set_image(frame, sighting_marks(sighting))
        self.plate_crop.set_image(plate)
        self.plate_crop.setVisible(not plate.isNull())

    def _show_guesses(self, guesses: list[tuple[str, float]]) -> None:
        named = self.sighting and self.sighting.make_model
        others = [
            f"{name} {format_confidence(share)}"
            for name, share in guesses
            if name != named and share >= WORTH_NAMING
        ]
        text = self.tr("Or {others}") if named else self.tr("Nearest: {others}")
        self.guesses.setText(text.format(others=", ".join(others)))
        self.guesses.setVisible(bool(others))

    def _show_facts(self, sighting: Sighting) -> None:
        colour = self.tr("infrared") if sighting.infrared else sighting.colour
        view = self.tr("front") if sighting.detection.view == "front" else self.tr("rear")
        self.plate.set_sighting(sighting)
        self.make_model.setText(make_model_text(sighting) or self.tr("Not taught yet"))
        self.guesses.hide()
        self.looks.setText(", ".join(filter(None, [colour, view])).capitalize())
        self.camera.setText(sighting.camera)
        self.time.setText(f"{format_time(sighting.time)} ({time_source_text(sighting.time_source)})")
        cautions = self._cautions(sighting)
        self.caution.setText(" ".join(cautions))
        self.caution.setVisible(bool(cautions))

    def _cautions(self, sighting: Sighting) -> list[str]:
        read, theirs = sighting.read, sighting.camera_read
        cautions = []
        if sighting.doubtful:
            cautions.append(self.tr("The read is doubtful, so it grounds no case."))
        if theirs and theirs != sighting.plate:
            cautions.append(self.tr("The camera read {plate}.").format(plate=theirs))
        if read and read.text != sighting.plate:
            cautions.append(self.tr("Our own read was {plate}.").format(plate=read.text))
        if sighting.quality < COMPARABLE:
            cautions.append(self.tr("The face is too poor to compare."))
        return cautions
