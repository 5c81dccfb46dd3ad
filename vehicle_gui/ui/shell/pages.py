"""The pages. They are imported only when needed, which keeps the start quick."""

from vehicle_gui.domain.progress import Progress
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.translation import tr


def page_list() -> list[tuple[str, str, str, str]]:
    """Name, title, icon and purpose, in the rail's order."""
    return [
        ("Review", tr("Review"), "compare", tr("Settle the cases")),
        ("Sightings", tr("Sightings"), "car-outline", tr("Search every vehicle seen")),
        ("Cameras", tr("Cameras"), "cctv", tr("Camera folders and their health")),
        ("Tuning", tr("Tuning"), "tune-variant", tr("Missed clones against false alarms")),
        ("Models", tr("Models"), "shape-outline", tr("Teach make and model")),
        ("Lists", tr("Lists"), "format-list-bulleted", tr("Registry and watchlist")),
        ("Audit", tr("Audit"), "history", tr("Who did what, and when")),
        ("Overview", tr("Overview"), "home-outline", tr("What the site has learnt")),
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
