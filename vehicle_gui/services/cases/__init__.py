"""From sightings to cases: passages, the rules' findings, and the queue."""

from vehicle_gui.services.cases.queue import (
    ReviewSettings,
    case_counts,
    case_row,
    export_cases,
    find_case,
    list_cases,
    open_cases,
    set_review_settings,
)
from vehicle_gui.services.cases.update import preview_threshold, update_cases, update_plates

__all__ = [
    "ReviewSettings",
    "case_counts",
    "case_row",
    "export_cases",
    "find_case",
    "list_cases",
    "open_cases",
    "preview_threshold",
    "set_review_settings",
    "update_cases",
    "update_plates",
]
