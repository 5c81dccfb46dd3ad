"""What every page is given: the site, the workers, and a way to reach the rest of the window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from vehicle_gui.ui.jobs import Jobs

if TYPE_CHECKING:
    from vehicle_gui.services.site import Site


class Context(QObject):
    # Whoever changes one of these emits its signal, on the GUI thread.
    sightings_changed = Signal()
    sightings_deleted = Signal()
    cases_changed = Signal()
    models_changed = Signal()
    cameras_changed = Signal()
    alerts_changed = Signal()
    audit_changed = Signal()
    theme_changed = Signal()
    scan_changed = Signal(str, int, int)  # what watching is doing: stage, done, total

    # Answered by the main window.
    error_raised = Signal(str)
    notified = Signal(str)
    page_requested = Signal(str)
    camera_requested = Signal()  # to add one
    settings_requested = Signal()
    site_requested = Signal(object)  # its folder
    case_requested = Signal(int)
    sighting_requested = Signal(int)
    plate_requested = Signal(str)
    vehicle_requested = Signal(object)  # a sighting's id, or the path of a photograph

    def __init__(self, site: Site, parent: QObject | None = None):
        super().__init__(parent)
        self.site = site
        self.jobs = Jobs(self)
        self.sightings_deleted.connect(self.sightings_changed)
        self.jobs.failed.connect(self.error_raised)

    def show_error(self, text: str) -> None:
        """Stays on screen until it is dismissed."""
        self.error_raised.emit(text)

    def notify(self, text: str) -> None:
        """Goes away after a few seconds."""
        self.notified.emit(text)

    def show_page(self, name: str) -> None:
        self.page_requested.emit(name)

    def show_case(self, case_id: int) -> None:
        self.case_requested.emit(case_id)

    def show_sighting(self, sighting_id: int) -> None:
        self.sighting_requested.emit(sighting_id)

    def show_plate(self, plate: str) -> None:
        self.plate_requested.emit(plate)

    def find_vehicle(self, sighting_id: int) -> None:
        self.vehicle_requested.emit(sighting_id)
