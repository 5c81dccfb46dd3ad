"""A drop-down list of periods, with dates of one's own as the last choice."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QComboBox, QDateTimeEdit

from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets.dialogs import Dialog
from vehicle_gui.ui.widgets.layouts import form
from vehicle_gui.ui.widgets.wording import format_time

Period = tuple[datetime | None, datetime | None]
MINUTE = timedelta(minutes=1)
ASK, OWN = "ask", "own"


class PeriodChoice(QComboBox):
    def __init__(self, on_change: Callable[[], object]):
        super().__init__()
        self.setAccessibleName(self.tr("Period"))
        self._on_change = on_change
        self._own: Period = (None, None)
        self._chosen = 0
        for text, hours in (
            (self.tr("Any time"), 0),
            (self.tr("Last hour"), 1),
            (self.tr("Last 24 hours"), 24),
            (self.tr("Last 7 days"), 7 * 24),
            (self.tr("Last 30 days"), 30 * 24),
        ):
            self.addItem(text, hours)
        self.addItem(self.tr("Choose dates…"), ASK)
        self.activated.connect(self._choose)

    def period(self) -> Period:
        """From when, and up to but not including when."""
        chosen = self.currentData()
        if chosen == OWN:
            return self._own
        return (datetime.now(UTC) - timedelta(hours=chosen) if chosen else None), None

    def reset(self) -> None:
        self._chosen = 0
        self.setCurrentIndex(0)

    def set_period(self, since: datetime, until: datetime) -> None:
        self._own = since, until
        if self.findData(OWN) < 0:
            self.addItem(self.tr("Chosen dates"), OWN)
        self.setCurrentIndex(self.findData(OWN))
        self.setToolTip(f"{format_time(since, seconds=False)} – {format_time(until - MINUTE, seconds=False)}")
        self._choose()

    def _choose(self) -> None:
        if self.currentData() == ASK:
            self.setCurrentIndex(self._chosen)
            _DatesDialog(self, self._own).open()
        else:
            self._chosen = self.currentIndex()
            self._on_change()


class _DatesDialog(Dialog):
    def __init__(self, choice: PeriodChoice, period: Period):
        super().__init__(choice, tr("Choose dates"), tr("Show"))
        self._choice = choice
        now = datetime.now(UTC).replace(second=0, microsecond=0)
        self.since = _time_field(period[0] or now - timedelta(days=1))
        self.until = _time_field(period[1] - MINUTE if period[1] else now)
        self.body.addLayout(form((self.tr("From"), self.since), (self.tr("To"), self.until)))

    def accept(self) -> None:
        since, until = (
            datetime.fromtimestamp(field.dateTime().toSecsSinceEpoch(), UTC)
            for field in (self.since, self.until)
        )
        if until < since:
            self.show_problem(self.tr("The end is before the start."))
        else:
            super().accept()
            self._choice.set_period(since, until + MINUTE)


def _time_field(time: datetime) -> QDateTimeEdit:
    field = QDateTimeEdit(QDateTime.fromSecsSinceEpoch(int(time.timestamp())))
    field.setDisplayFormat("yyyy-MM-dd HH:mm")
    field.setCalendarPopup(True)
    return field
