"""The pages. They are imported only when needed, which keeps the start quick."""

from PySide6.QtCore import QCoreApplication

from vehicle_gui.domain.progress import Progress
from vehicle_gui.ui.page import Page


def page_list() -> list[tuple[str, str, str, str]]:
    """Name, title, icon and purpose, in the rail's order."""
    tr = QCoreApplication.translate
    return [
        ("Review", tr("pages", "Review"), "compare", tr("pages", "Settle the cases")),
        ("Sightings", tr("pages", "Sightings"), "car-outline", tr("pages", "Search every vehicle seen")),
        ("Cameras", tr("pages", "Cameras"), "cctv", tr("pages", "Camera folders and their health")),
        ("Tuning", tr("pages", "Tuning"), "tune-variant", tr("pages", "Missed clones against false alarms")),
        ("Models", tr("pages", "Models"), "shape-outline", tr("pages", "Teach make and model")),
        ("Lists", tr("pages", "Lists"), "format-list-bulleted", tr("pages", "Registry and watchlist")),
        ("Audit", tr("pages", "Audit"), "history", tr("pages", "Who did what, and when")),
        ("Overview", tr("pages", "Overview"), "home-outline", tr("pages", "What the site has learnt")),
    ]


def import_pages(progress: Progress) -> None:
    """For a worker, once the window is up: the plots' libraries would hold the GUI thread half a second."""
    for name, *_ in page_list():
        progress.check()
        page_class(name)


def page_class(name: str) -> type[Page]:
    match name:
        case "Review":
            from vehicle_gui.ui.review.page import ReviewPage

            return ReviewPage
        case "Sightings":
            from vehicle_gui.ui.sightings.page import SightingsPage

            return SightingsPage
        case "Cameras":
            from vehicle_gui.ui.cameras.page import CamerasPage

            return CamerasPage
        case "Tuning":
            from vehicle_gui.ui.tuning.page import TuningPage

            return TuningPage
        case "Models":
            from vehicle_gui.ui.models.page import ModelsPage

            return ModelsPage
        case "Lists":
            from vehicle_gui.ui.lists.page import ListsPage

            return ListsPage
        case "Audit":
            from vehicle_gui.ui.audit.page import AuditPage

            return AuditPage
        case "Overview":
            from vehicle_gui.ui.overview.page import OverviewPage

            return OverviewPage
    raise ValueError(f"There is no page named {name}.")
