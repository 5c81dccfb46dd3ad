"""Labels and tooltips. Qt guesses whether text is HTML; these never let it."""

import html

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

LONGEST_TEXT = 400


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: title, heading, figure, strong, muted, caption, good, warning, danger, key, chip,
    chip-accent, chip-warning."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if role.startswith(("chip", "key")):
        widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    if wrap:  # or one long word, such as a path, would widen the window
        widget.setMinimumWidth(1)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def shortened(text: str) -> str:
    """For a label that wraps: a long text must not push the page out of the window."""
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"


def tooltip(text: str) -> str:
    """`text` in the form that a tooltip shows letter for letter."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


class ElidedLabel(QLabel):
    """One line that gives way when there is no room, and then shows the rest as its tooltip."""

    def __init__(self, text: str = "", role: str = "", mode: Qt.TextElideMode = Qt.TextElideMode.ElideRight):
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self._mode = mode

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self._elided())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._elided() != self.text():
            QToolTip.showText(event.globalPos(), tooltip(self.text()), self)
            return True
        return super().event(event)

    def _elided(self) -> str:
        return self.fontMetrics().elidedText(self.text(), self._mode, self.contentsRect().width() + 1)
