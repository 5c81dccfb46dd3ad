"""Buttons and drop-down lists, each with a name for screen readers."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QPushButton, QToolButton

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets.text import tooltip

_ICON_COLOURS = {"primary": "on_accent", "danger": "danger"}


def button(
    text: str, on_click: Callable[[], object] | None = None, icon: str = "", role: str = "", tip: str = ""
) -> QPushButton:
    """Roles: primary (one to a page), danger, quiet."""
    widget = QPushButton(text, autoDefault=False, focusPolicy=Qt.FocusPolicy.TabFocus)
    widget.setProperty("role", role)
    widget.setToolTip(tooltip(tip))
    if icon:
        widget.setIcon(theme.icon(icon, _ICON_COLOURS.get(role, "text")))
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def icon_button(icon: str, name: str, on_click: Callable[[], object] | None = None) -> QToolButton:
    widget = QToolButton(iconSize=QSize(18, 18), focusPolicy=Qt.FocusPolicy.TabFocus)
    widget.setIcon(theme.icon(icon))
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(name))
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def choice(
    name: str, options: Iterable[tuple[str, Any]], on_change: Callable[[], object] | None = None
) -> QComboBox:
    """A drop-down list of (text, value). `on_change` follows the operator's choices only."""
    widget = QComboBox(maxVisibleItems=16)
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(name))
    set_options(widget, options)
    if on_change:
        widget.activated.connect(lambda _: on_change())
    return widget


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
