"""Findings, verdicts and vehicles as the Review page names and colours them."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QColor

from vehicle_gui.domain.cases import Case
from vehicle_gui.services.sentences import FINDING_TITLES, MISREAD_TITLES
from vehicle_gui.ui import theme


def verdict_names() -> dict[str, str]:
    return {
        "clone": QCoreApplication.translate("review", "Clone"),
        "same-vehicle": QCoreApplication.translate("review", "Same vehicle"),
        "misread": QCoreApplication.translate("review", "Misread"),
        "legitimate": QCoreApplication.translate("review", "Legitimate"),
        "unclear": QCoreApplication.translate("review", "Unclear"),
    }


def reasons(case: Case) -> list[str]:
    titles = [FINDING_TITLES[reason] for reason in case.reasons]
    if not case.maybe_misread:
        return titles
    misread = MISREAD_TITLES["proposed" if case.status == "proposed" else "open"]
    return [*titles[:1], misread] if case.reasons[0] == "watchlist" else [misread]


def vehicle_colour(vehicle: int | None) -> QColor:
    colours = theme.colours()
    return QColor(colours.muted if vehicle is None else colours.series[vehicle % (len(colours.series) - 1)])
