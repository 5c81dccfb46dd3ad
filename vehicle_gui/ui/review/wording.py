"""Findings, verdicts and vehicles as the Review page names and colours them."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QColor

from vehicle_gui.domain.cases import Case
from vehicle_gui.ui import theme


def finding_names() -> dict[str, str]:
    return {
        "appearance": QCoreApplication.translate("review", "Looks different"),
        "make-model": QCoreApplication.translate("review", "Two models"),
        "registry": QCoreApplication.translate("review", "Registry"),
        "travel": QCoreApplication.translate("review", "Too fast"),
        "watchlist": QCoreApplication.translate("review", "Watchlist"),
    }


def verdict_names() -> dict[str, str]:
    return {
        "clone": QCoreApplication.translate("review", "Clone"),
        "same-vehicle": QCoreApplication.translate("review", "Same vehicle"),
        "misread": QCoreApplication.translate("review", "Misread"),
        "legitimate": QCoreApplication.translate("review", "Legitimate"),
        "unclear": QCoreApplication.translate("review", "Unclear"),
    }


def reasons(case: Case) -> list[str]:
    names = finding_names()
    if case.status == "proposed":
        names["appearance"] = QCoreApplication.translate("review", "Probably a misread")
    elif case.maybe_misread:
        names["appearance"] = QCoreApplication.translate("review", "Misread or altered plate")
    return [names[reason] for reason in case.reasons]


def vehicle_colour(vehicle: int | None) -> QColor:
    colours = theme.colours()
    return QColor(colours.muted if vehicle is None else colours.series[vehicle % (len(colours.series) - 1)])
