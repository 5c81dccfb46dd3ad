"""A table of Python objects, one to a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter, QPalette
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets.plates import paint_plate
from vehicle_gui.ui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
ROW_PADDING = 16


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[Any], object]
    width: int = 0  # 0 shares the room that is left
    right: bool = False  # for numbers
    colour: Callable[[Any], str | None] | None = None  # a field of theme.Colours
    plate: bool = False  # drawn as one


class RowModel(QAbstractTableModel):
    """If rows were set with `more`, `more_wanted` is emitted once when a view reaches their end."""

    more_wanted = Signal()

    def __init__(self, columns: Sequence[Column], parent: QObject | None = None):
        super().__init__(parent)
        self.columns = columns
        self.rows: list[Any] = []
        self._more = False

    def set_rows(self, rows: Sequence[Any], more: bool = False) -> None:
        self.beginResetModel()
        self.rows, self._more = list(rows), more
        self.endResetModel()

    def append_rows(self, rows: Sequence[Any], more: bool = False) -> None:
        if rows:
            self.beginInsertRows(ROOT, len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows.extend(rows)
            self.endInsertRows()
        self._more = more

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def canFetchMore(self, parent: Index) -> bool:
        return self._more

    def fetchMore(self, parent: Index) -> None:
        if self._more:
            self._more = False
            self.more_wanted.emit()

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        item, column = self.rows[index.row()], self.columns[index.column()]
        if role in (Role.DisplayRole, Role.ToolTipRole):
            value = column.text(item)
            text = "" if value is None else str(value)
            return text if role == Role.DisplayRole else tooltip(text)
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.ForegroundRole and column.colour and (name := column.colour(item)):
            return QColor(getattr(theme.colours(), name))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if role == Role.DisplayRole:
                return self.columns[section].title
            if role == Role.TextAlignmentRole:
                return _alignment(self.columns[section])
        return None


def _alignment(column: Column) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column.right else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


class _Cell(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """A warning keeps its colour while its row is selected."""
        super().initStyleOption(option, index)
        option.palette.setColor(QPalette.ColorRole.HighlightedText, option.palette.text().color())

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(0, ROW_PADDING)


class PaintedCell(QStyledItemDelegate):
    """Draws a cell's row with a function. Its text is left for the tooltip and for screen readers."""

    def __init__(self, model: RowModel, draw: Callable[[QPainter, QRectF, Any], object]):
        super().__init__(model)
        self._model, self._draw = model, draw

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        self._draw(painter, QRectF(option.rect).adjusted(9, 4, -9, -5), self._model.rows[index.row()])


def _draw_plate(column: Column, painter: QPainter, rect: QRectF, item: Any) -> None:
    if text := column.text(item):
        paint_plate(painter, rect, str(text))


class RowTable(QTableView):
    current_changed = Signal(object)  # the row's object, or None
    row_activated = Signal(object)  # Enter, or a double click

    def __init__(
        self, name: str, columns: Sequence[Column], key: Callable[[Any], object] = lambda item: item
    ):
        """`key` tells which row is the same after `set_rows`, so that it stays selected."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._key = key
        self.source = RowModel(columns, self)
        self.setModel(self.source)
        self.setItemDelegate(_Cell(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + ROW_PADDING)
        self.horizontalHeader().setHighlightSections(False)
        self._size_columns()
        self.selectionModel().currentRowChanged.connect(self._announce)
        self.activated.connect(self._activate)

    def set_columns(self, columns: Sequence[Column], rows: Sequence[Any]) -> None:
        self.source.columns = columns
        self.source.set_rows(rows)
        self._size_columns()

    def _size_columns(self) -> None:
        header = self.horizontalHeader()
        for place, column in enumerate(self.source.columns):
            if column.width:
                header.resizeSection(place, column.width)
            else:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
            if column.plate:
                self.setItemDelegateForColumn(place, PaintedCell(self.source, partial(_draw_plate, column)))

    def wrap_rows(self) -> None:
        """Give long text more lines. Every row is then measured, so it is for a few hundred at most."""
        self.setWordWrap(True)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    @property
    def rows(self) -> list[Any]:
        return self.source.rows

    def set_rows(self, rows: Sequence[Any], more: bool = False) -> None:
        before, scrolled = self.current(), self.verticalScrollBar().value()
        self.source.set_rows(rows, more)
        if before is not None:
            keys = [self._key(item) for item in rows]
            if self._key(before) in keys:
                self.selectRow(keys.index(self._key(before)))
            else:
                self.current_changed.emit(None)
        self.verticalScrollBar().setValue(scrolled)

    def current(self) -> Any:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def selected(self) -> list[Any]:
        return [self.rows[index.row()] for index in self.selectionModel().selectedRows()]

    def _announce(self) -> None:
        self.current_changed.emit(self.current())

    def _activate(self, index: QModelIndex) -> None:
        self.row_activated.emit(self.rows[index.row()])
