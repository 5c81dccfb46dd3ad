"""Messages above every page: banners that stay, and a toast that goes."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from vehicle_gui.domain.cases import Alert
from vehicle_gui.services import alerts
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.preferences import Preferences
from vehicle_gui.ui.shell.notifications import Notifier
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import (
    STRETCH,
    Column,
    Dialog,
    Glyph,
    RowTable,
    button,
    format_time,
    label,
    row,
    set_role,
    shortened,
)

# A vehicle that is passing now. These go before any other alert, and reach the desktop.
URGENT = ("watchlist", "false-vehicle")
NEWS = ("calibration",)  # nothing is wrong
TOAST_MS = 5000


def _weight(alert: Alert) -> tuple[int, str, str]:
    """Its place in the order, its colour and its icon."""
    if alert.kind in URGENT:
        return 0, "danger", "bell-ring-outline"
    return (2, "accent", "information-outline") if alert.kind in NEWS else (1, "warning", "alert-outline")


class Banner(QFrame):
    """`kind` is "accent", "warning" or "danger"."""

    def __init__(self, kind: str, icon: str, dismiss: str, *controls: QWidget):
        super().__init__()
        self.setProperty("role", f"banner-{kind}")
        self.glyph = Glyph(icon, kind)
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.dismiss_button = button(dismiss, self.dismiss)
        layout = row(self.glyph, 2, (self.text, 1), *controls, self.dismiss_button)
        layout.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, 4)
        self.setLayout(layout)
        self.hide()

    def show_text(self, text: str) -> None:
        self.text.setText(shortened(text))
        self.setAccessibleName(text)
        self.show()

    def dismiss(self) -> None:
        self.hide()


class AlertBanner(Banner):
    """The most pressing alert that nobody has acknowledged."""

    def __init__(self, context: Context):
        time = label(role="muted")
        more, case = button("", role="quiet"), button(tr("Open case"))
        super().__init__("warning", "bell-outline", tr("Acknowledge"), time, more, case)
        self.context = context
        self.time, self.more_button, self.case_button = time, more, case
        self.alerts: list[Alert] = []
        self.notifier = Notifier(self)
        self._newest: int | None = None
        more.clicked.connect(lambda: AlertsDialog(self).open())
        case.clicked.connect(lambda: context.show_case(self.alerts[0].case_id or 0))

    def set_alerts(self, found: Sequence[Alert]) -> None:
        self.alerts = sorted(found, key=_weight)
        self._notify_of_new()
        if not self.alerts:
            self.hide()
            return
        first, others = self.alerts[0], len(self.alerts) - 1
        _, kind, icon = _weight(first)
        set_role(self, f"banner-{kind}")
        self.glyph.set_icon(icon, kind)
        self.time.setText(format_time(first.time, seconds=False))
        self.more_button.setText(self.tr("{n} more…").format(n=others))
        self.more_button.setVisible(others > 0)
        self.case_button.setVisible(first.case_id is not None)
        self.show_text(first.text)

    def dismiss(self) -> None:
        self.acknowledge(self.alerts[:1])

    def acknowledge(self, chosen: Sequence[Alert]) -> None:
        site = self.context.site

        def write() -> None:
            for alert in chosen:
                alerts.acknowledge(site, alert.id)

        self.context.jobs.query(write, lambda _: self.context.alerts_changed.emit(), owner=self)

    def _notify_of_new(self) -> None:
        """What was there when the window opened is in plain view already."""
        if self._newest is not None:
            new = [alert for alert in self.alerts if alert.id > self._newest and alert.kind in URGENT]
            if new and Preferences.load().notifications:
                hit = new[0].kind == "watchlist"
                title = self.tr("Watchlist hit") if hit else self.tr("A confirmed clone has passed")
                self.notifier.show(title, "\n".join(alert.text for alert in new[:3]))
        self._newest = max([self._newest or 0, *(alert.id for alert in self.alerts)])


class AlertsDialog(Dialog):
    def __init__(self, banner: AlertBanner):
        super().__init__(banner.window(), tr("Alerts"), tr("Acknowledge all"))
        self.resize(860, 400)
        self._banner = banner
        columns = [
            Column(self.tr("Time"), lambda alert: format_time(alert.time, seconds=False), 165),
            Column(
                self.tr("Alert"), lambda a: a.text, colour=lambda a: "danger" if a.kind in URGENT else None
            ),
        ]
        self.table = RowTable(self.tr("Alerts"), columns)
        self.table.wrap_rows()
        self.table.set_rows(banner.alerts)
        self.table.row_activated.connect(self._open_case)
        hint = label(self.tr("Double-click an alert about a vehicle to open its case."), "muted")
        self.body.addWidget(self.table)
        self.body.addLayout(row(hint, STRETCH))
        self.cancel_button.setText(self.tr("Close"))
        self.cancel_button.setDefault(True)
        self.table.setFocus()
        self.accepted.connect(lambda: banner.acknowledge(self.table.rows))

    def _open_case(self, alert: Alert) -> None:
        if alert.case_id is not None:
            self._banner.context.show_case(alert.case_id)
            self.reject()


class Toast(QLabel):
    def __init__(self, window: QWidget):
        super().__init__(window, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName("toast")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True, interval=TOAST_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def show_text(self, text: str) -> None:
        self.setText(text)
        self.ensurePolished()
        window = self.window()
        width = min(self.fontMetrics().horizontalAdvance(text) + 48, window.width() // 2)
        height = self.heightForWidth(width)
        # Above the row of buttons that a page may end with.
        self.setGeometry((window.width() - width) // 2, window.height() - height - 96, width, height)
        self.show()
        self.raise_()
        self._timer.start()
