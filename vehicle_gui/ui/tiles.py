"""A list of objects drawn as tiles by a function, with a list's keys and selection."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets import Column, RowModel
from vehicle_gui.ui.widgets.tables import Index


class TileList(QListView):
    """`describe` gives a tile's tooltip and spoken name.

    `tile_size` gives a tile's size from the list's; without it, call `setGridSize`.
    """

    item_activated = Signal(object)  # Enter, or a double click

    def __init__(
        self,
        name: str,
        describe: Callable[[Any], str],
        draw: Callable[[QPainter, QRectF, Any], None],
        tile_size: Callable[[QSize], QSize] | None = None,
    ):
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self.setProperty("role", "gallery")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.source, self.draw = RowModel([Column("", describe)], self), draw
        self._tile_size = tile_size
        self.setModel(self.source)
        self.setItemDelegate(_Tile(self))
        self.activated.connect(self._activate)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._tile_size:
            self.setGridSize(self._tile_size(event.size()))
        super().resizeEvent(event)

    def _activate(self, index: Index) -> None:
        self.item_activated.emit(self.source.rows[index.row()])


class _Tile(QStyledItemDelegate):
    def __init__(self, tiles: TileList):
        super().__init__(tiles)
        self._tiles = tiles

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._tiles.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile = QRectF(option.rect).adjusted(1, 1, -1, -1)
        painter.save()
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.colours().accent))
            painter.setBrush(QColor(theme.colours().accent_soft))
            painter.drawRoundedRect(tile, theme.RADIUS, theme.RADIUS)
        self._tiles.draw(painter, tile.adjusted(3, 3, -3, -3), self._tiles.source.rows[index.row()])
        painter.restore()


def write_caption(painter: QPainter, tile: QRectF, left: str, right: str, colour: str = "muted") -> QRectF:
    """Write along the foot of a tile, `right` in a colour of the theme, and return the room above."""
    line = tile.adjusted(2, tile.height() - painter.fontMetrics().height(), -2, 0)
    painter.setPen(QColor(theme.colours().text))
    painter.drawText(line, 0, left)
    painter.setPen(QColor(getattr(theme.colours(), colour)))
    painter.drawText(line, Qt.AlignmentFlag.AlignRight, right)
    return tile.adjusted(0, 0, 0, -line.height() - 2)
