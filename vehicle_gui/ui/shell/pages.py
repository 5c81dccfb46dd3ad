"""The pages. Each is imported when it is first shown, which keeps the start quick."""

from PySide6.QtCore import QCoreApplication

from vehicle_gui.ui.context import Context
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


def make_page(name: str, context: Context) -> Page:
    match name:
        case "Review":
            from vehicle_gui.ui.review.page import ReviewPage

            return ReviewPage(context)
        case "Sightings":
            from vehicle_gui.ui.sightings.page import SightingsPage

            return SightingsPage(context)
        case "Cameras":
            from vehicle_gui.ui.cameras.page import CamerasPage

            return CamerasPage(context)
        case "Tuning":
            from vehicle_gui.ui.tuning.page import TuningPage

            return TuningPage(context)
        case "Models":
            from vehicle_gui.ui.models.page import ModelsPage

            return ModelsPage(context)
        case "Lists":
            from vehicle_gui.ui.lists.page import ListsPage

            return ListsPage(context)
        case "Audit":
            from vehicle_gui.ui.audit.page import AuditPage

            return AuditPage(context)
        case "Overview":
            from vehicle_gui.ui.overview.page import OverviewPage

            return OverviewPage(context)
    raise ValueError(f"There is no page named {name}.")
