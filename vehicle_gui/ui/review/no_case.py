"""What the Review page says when it has no case to show."""

from PySide6.QtWidgets import QStackedWidget

from vehicle_gui.domain.cases import CaseCounts
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.review.queue import Filters
from vehicle_gui.ui.widgets import EmptyState, button


class NoCase(QStackedWidget):
    def __init__(self, context: Context):
        super().__init__()
        add = button(self.tr("Add a camera folder"), context.camera_requested.emit, "plus", "primary")
        how = self.tr(
            "Add the folder that a camera uploads to. Plates worn by two vehicles then appear here."
        )
        self.reason = EmptyState("check-circle-outline", "")
        self.addWidget(self.reason)
        self.addWidget(EmptyState("cctv", self.tr("No cameras yet"), how, add))

    def set_new_site(self, is_new: bool) -> None:
        self.setCurrentIndex(int(is_new))

    def explain(self, filters: Filters, counts: CaseCounts, taken: bool) -> None:
        if taken:
            title, text = (
                self.tr("The rest are taken"),
                self.tr("Other operators are on the remaining cases."),
            )
        elif filters.narrowed():
            title, text = self.tr("No case matches"), self.tr("Widen the filters above.")
        elif filters.wanted().status != "queue":
            title, text = self.tr("This list is empty"), ""
        elif counts.waiting or counts.proposed:
            title = self.tr("Nothing to settle")
            text = self.tr("Weaker cases and probable misreads are in the lists on the left.")
        else:
            title = self.tr("Nothing to settle")
            text = self.tr("A case opens when one plate is seen on two vehicles, or is on the watchlist.")
        self.reason.set_text(title, text)
