"""Adds a plate to the watchlist, or changes its reason and expiry."""

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QCheckBox, QDateEdit, QLineEdit, QWidget

from vehicle_gui.domain.cases import WatchlistEntry
from vehicle_gui.services import watchlist
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import STRETCH, Dialog, form, label, row

SUGGESTED_DAYS = 30


class WatchlistDialog(Dialog):
    def __init__(
        self, parent: QWidget, context: Context, entry: WatchlistEntry | None = None, plate: str = ""
    ):
        title = tr("Edit watchlist entry") if entry else tr("Add to the watchlist")
        super().__init__(parent, title, tr("Save") if entry else tr("Add"))
        self.setMinimumWidth(520)
        self._context = context
        self.plate = QLineEdit(entry.plate if entry else plate)
        self.plate.setEnabled(entry is None)
        self.reason = QLineEdit(
            entry.reason if entry else "", placeholderText=self.tr("Such as: reported stolen")
        )
        self.expires = QCheckBox(self.tr("After"))
        self.expires.setAccessibleName(self.tr("The entry expires"))
        self.day = QDateEdit(QDate.currentDate().addDays(SUGGESTED_DAYS))
        self.day.setAccessibleName(self.tr("Last day on the watchlist"))
        self.day.setCalendarPopup(True)
        self.day.setDisplayFormat("yyyy-MM-dd")
        self.day.setEnabled(False)
        self.expires.toggled.connect(self.day.setEnabled)
        if entry and entry.expires:
            self.expires.setChecked(True)
            self.day.setDate(
                QDate.fromString(watchlist.last_day(entry.expires).isoformat(), Qt.DateFormat.ISODate)
            )
        what = self.tr("The plate opens a case and raises an alert whenever it passes a camera.")
        self.body.addWidget(label(what, "muted", wrap=True))
        self.body.addLayout(
            form(
                (self.tr("Plate"), self.plate),
                (self.tr("Reason"), self.reason),
                (self.tr("Expires"), row(self.expires, self.day, STRETCH)),
            )
        )
        (self.reason if self.plate.text() else self.plate).setFocus()

    def accept(self) -> None:
        site, plate, reason = self._context.site, self.plate.text(), self.reason.text()
        day = self.day.date().toString(Qt.DateFormat.ISODate) if self.expires.isChecked() else ""
        self.save(
            self._context,
            lambda: watchlist.add(site, plate, reason, watchlist.expiry(day)),
            self._context.cases_changed.emit,
        )
