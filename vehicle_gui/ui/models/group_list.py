"""The look-alike groups, each by its most typical face."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QImage, QPainter

from vehicle_gui.ui.tiles import TileList, write_caption
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import format_count, paint_picture

if TYPE_CHECKING:
    from vehicle_gui.services.make_model.groups import Group

TILE = QSize(104, 88)


def _size(group: Group) -> str:
    return format_count(group.vehicles, tr("vehicle"), tr("vehicles"))


class GroupList(TileList):
    current_changed = Signal(object)  # a Group, or None

    def __init__(self) -> None:
        covers: dict[bytes, QImage] = {}

        def draw(painter: QPainter, tile: QRectF, group: Group) -> None:
            paint_picture(painter, write_caption(painter, tile, _size(group), ""), covers.get(group.cover))

        super().__init__(tr("Look-alike groups"), _size, draw)
        self.setGridSize(TILE)
        self.covers = covers
        self.selectionModel().currentChanged.connect(self._announce)

    @property
    def rows(self) -> list[Group]:
        return self.source.rows

    def current(self) -> Group | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def set_groups(self, groups: list[Group], place: int) -> None:
        self.source.set_rows(groups)
        self.setCurrentIndex(self.source.index(min(place, len(groups) - 1), 0))

    def _announce(self) -> None:
        self.current_changed.emit(self.current())
