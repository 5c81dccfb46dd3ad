"""The base of the pages that the rail leads to."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, SignalInstance
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.widgets import ElidedLabel, label, row

REFRESH_MS = 500


class Page(QWidget):
    """Put the content in `self.body`, starting with `add_header`."""

    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(theme.MARGIN, theme.GAP, theme.MARGIN, theme.GAP)
        self.body.setSpacing(theme.GAP)
        self.subtitle = ElidedLabel(role="muted")
        # Has the keyboard when the page opens. A focus proxy would make Tab skip what comes before it.
        self.first_focus: QWidget = self
        self._keys: list[tuple[str, str]] = []
        self._refresh_timer = QTimer(self, singleShot=True)
        self._refresh_timer.timeout.connect(self._refresh_if_shown)

    def make_header(self, title: str, *controls: QWidget) -> QHBoxLayout:
        """The title and `self.subtitle` on the left, the page's own controls on the right."""
        heading = label(title, "title")
        heading.setMinimumHeight(32)
        self.setAccessibleName(title)
        return row(heading, theme.TIGHT, (self.subtitle, 1), *controls)

    def add_header(self, title: str, *controls: QWidget) -> QHBoxLayout:
        header = self.make_header(title, *controls)
        self.body.addLayout(header)
        return header

    def refresh(self) -> None:
        """Load what the page shows. Called each time it is shown."""

    def refresh_on(self, *signals: SignalInstance, every_ms: int = REFRESH_MS) -> None:
        """Refresh after these signals too: no more often than `every_ms`, and only while shown."""
        self._refresh_timer.setInterval(every_ms)
        for signal in signals:
            signal.connect(self._refresh_soon)

    def add_shortcut(self, keys: str, description: str, action: Callable[[], object]) -> QShortcut:
        """A key that works while the page is shown, and is listed on the shortcut sheet."""
        shortcut = QShortcut(QKeySequence(keys), self, context=Qt.ShortcutContext.WindowShortcut)
        shortcut.activated.connect(action)
        self._keys.append((keys, description))
        return shortcut

    def shortcuts(self) -> list[tuple[str, str]]:
        """Keys and what they do, for the shortcut sheet."""
        return self._keys

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _refresh_soon(self) -> None:
        if not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _refresh_if_shown(self) -> None:
        if self.context.jobs.reading(self):  # or a slow query would be superseded for ever
            self._refresh_timer.start()
        elif self.isVisible():
            self.refresh()
