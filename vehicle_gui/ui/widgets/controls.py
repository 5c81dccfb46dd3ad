"""Buttons and drop-down lists, each with a name for screen readers."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QProgressBar, QPushButton, QToolButton

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets.text import tooltip

_ICON_COLOURS = {"primary": "on_accent", "danger": "danger", "quiet": "accent"}


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt would pass Enter on to a dialog's Save, even from its Cancel."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    text: str, on_click: Callable[[], object] | None = None, icon: str = "", role: str = "", tip: str = ""
) -> QPushButton:
    """Roles: primary (one to a page), danger, quiet."""
    widget = _Button(text, autoDefault=False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setProperty("role", role)
    widget.setToolTip(tooltip(tip))
    if icon:
        widget.setIcon(theme.icon(icon, _ICON_COLOURS.get(role, "text")))
        widget.setIconSize(QSize(22, 18))  # the spare width parts it from the text
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def icon_button(icon: str, name: str, on_click: Callable[[], object] | None = None) -> QToolButton:
    widget = QToolButton()
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setIconSize(QSize(18, 18))
    widget.setIcon(theme.icon(icon))
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(name))
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def search_field(name: str, hint: str, on_search: Callable[[], object]) -> QLineEdit:
    """Searches on Enter, and when it is emptied."""
    widget = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
    widget.setAccessibleName(name)
    widget.addAction(theme.icon("magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition)
    widget.returnPressed.connect(on_search)
    widget.textEdited.connect(lambda text: text or on_search())
    return widget


def choice(
    name: str, options: Iterable[tuple[str, Any]], on_change: Callable[[], object] | None = None
) -> QComboBox:
    """A drop-down list of (text, value). `on_change` follows the operator's choices only."""
    widget = QComboBox(maxVisibleItems=16, sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
    widget.setMaximumWidth(320)  # one long name must not widen the window
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(name))
    set_options(widget, options)
    if on_change:
        widget.activated.connect(lambda _: on_change())
    return widget


def show_progress(bar: QProgressBar, done: int, total: int) -> None:
    """In thousandths, since a count of bytes can pass what the bar holds. No total shows as busy."""
    bar.setRange(0, 1000 if total else 0)
    bar.setValue(1000 * min(done, total) // total if total else 0)


def typed_choice(text: str = "") -> QComboBox:
    """A field that also takes text of one's own, and suggests the items that contain it."""
    widget = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=16)
    widget.setEditText(text)
    if completer := widget.completer():
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
    return widget


def suggest(widget: QComboBox, items: Sequence[str]) -> None:
    """Add items to a `typed_choice`, leaving its text as it is."""
    typed = widget.currentText()
    widget.addItems(items)
    widget.setCurrentIndex(widget.findText(typed))
    widget.setEditText(typed)


def set_options(widget: QComboBox, options: Iterable[tuple[str, Any]]) -> None:
    """Replace the options, keeping the choice if it is still among them."""
    wanted = list(options)
    if wanted != [(widget.itemText(i), widget.itemData(i)) for i in range(widget.count())]:
        chosen = widget.currentData()
        widget.clear()
        for text, value in wanted:
            widget.addItem(text, value)
        select(widget, chosen)


def select(widget: QComboBox, value: Any) -> None:
    widget.setCurrentIndex(max(0, widget.findData(value)))
