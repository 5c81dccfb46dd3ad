"""Rows, columns and forms with the window's spacing."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets.text import label

STRETCH = None
# A widget or layout, the same with a stretch factor, a space in pixels, or STRETCH.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
Box = TypeVar("Box", bound=QBoxLayout)


def row(*items: Item, spacing: int = theme.TIGHT) -> QHBoxLayout:
    return fill(QHBoxLayout(), items, spacing)


def column(*items: Item, spacing: int = theme.TIGHT) -> QVBoxLayout:
    return fill(QVBoxLayout(), items, spacing)


def fill(layout: Box, items: tuple[Item, ...], spacing: int) -> Box:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Each field takes its label as its accessible name."""
    layout = QFormLayout(horizontalSpacing=theme.GAP, verticalSpacing=theme.TIGHT + 2)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in rows:
        layout.addRow(label(name, "muted"), field)
        if isinstance(field, QWidget) and not field.accessibleName() and not field.inherits("QLabel"):
            field.setAccessibleName(name)
    return layout


def panel(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolled(layout: QLayout) -> QScrollArea:
    """Scrolls up and down when the window is too low."""
    content = panel(layout)
    content.setProperty("role", "scrolled")
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def splitter(name: str, *parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Each part with its first size in pixels. The window remembers the sizes under `name`."""
    widget = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    widget.setObjectName(name)
    widget.setChildrenCollapsible(False)
    widget.setHandleWidth(theme.GAP)
    for part, _ in parts:
        widget.addWidget(part)
    widget.setSizes([size for _, size in parts])
    return widget


def clear(layout: QLayout) -> None:
    """Delete everything in `layout`."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
