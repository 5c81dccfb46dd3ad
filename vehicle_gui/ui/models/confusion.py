"""The confusion matrix: a row for what was taught, a column for what was said."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets import tooltip

NAME_WIDTH, HEAD = 130, 14
LEGIBLE = 9  # the least height of a row that is labelled
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


class ConfusionMatrix(QWidget):
    """The last column is "unknown". Names and counts are written where there is room for them."""

    picked = Signal(int, int)  # row, column

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(self.tr("Confusion matrix"))
        self.names: list[str] = []
        self.counts = np.zeros((0, 1), int)
        self.row, self.column = -1, -1

    def set_counts(self, names: list[str], counts: np.ndarray) -> None:
        self.names, self.counts = names, counts[: len(names)]
        self.mark(-1)

    def mark(self, row: int, column: int = -1) -> None:
        self.row, self.column = row, column
        self.setAccessibleDescription(self.describe(row, column) if column >= 0 else "")
        self.update()

    def describe(self, row: int, column: int) -> str:
        said = [*self.names, self.tr("unknown")][column]
        text = self.tr("{taught}, called {said}: {count} of {total}")
        count, total = self.counts[row, column], self.counts[row].sum()
        return text.format(taught=self.names[row], said=said, count=count, total=total)

    def cell(self, row: int, column: int) -> QRectF:
        rows, columns = self.counts.shape
        height = min((self.height() - HEAD - 2) / max(rows, 1), 40)
        left = NAME_WIDTH if height >= LEGIBLE else 1
        width = min((self.width() - left - 2) / columns, 60)
        return QRectF(left + column * width, HEAD + row * height, width, height)

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 140)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, font = theme.colours(), self.font()
        font.setPixelSize(int(np.clip(self.cell(0, 0).height() - 1, LEGIBLE, 11)))
        labelled, last = self.cell(0, 0).left() == NAME_WIDTH, len(self.names)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.fillRect(self.cell(0, 0) | self.cell(last - 1, last), QColor(colours.well))
            if self.row >= 0:
                painter.fillRect(
                    self.cell(self.row, 0) | self.cell(self.row, last), QColor(colours.accent_soft)
                )
            self._paint_counts(painter, labelled)
            if labelled:
                self._paint_labels(painter)
            if self.column >= 0:
                painter.setPen(QPen(QColor(colours.text), 2))
                painter.drawRect(self.cell(self.row, self.column))

    def _paint_counts(self, painter: QPainter, written: bool) -> None:
        colours = theme.colours()
        shares = self.counts / np.maximum(self.counts.sum(1, keepdims=True), 1)
        for row, column in zip(*np.nonzero(self.counts), strict=True):
            ink = QColor(colours.series[0 if row == column else 5 if column == len(self.names) else 1])
            ink.setAlphaF(0.45 + 0.55 * shares[row, column])
            painter.fillRect(self.cell(row, column), ink)
            if written:
                painter.setPen(QColor(colours.on_accent if shares[row, column] > 0.5 else colours.text))
                painter.drawText(self.cell(row, column), CENTRED, str(self.counts[row, column]))

    def _paint_labels(self, painter: QPainter) -> None:
        """Columns take the numbers of the rows."""
        colours, last = theme.colours(), len(self.names)
        for at, name in enumerate([*self.names, ""]):
            own, number = self.cell(at, at), str(at + 1) if at < last else "?"
            painter.setPen(QColor(colours.surface))
            painter.drawLine(QLineF(own.left(), HEAD, own.left(), self.cell(last, 0).top()))
            painter.drawLine(QLineF(NAME_WIDTH, own.top(), self.cell(0, last).right(), own.top()))
            painter.setPen(QColor(colours.text if at == self.row else colours.muted))
            painter.drawText(QRectF(own.left(), 0, own.width(), HEAD), CENTRED, number)
            if at < last:
                text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, NAME_WIDTH - 26)
                painter.drawText(QRectF(0, own.top(), NAME_WIDTH - 24, own.height()), RIGHT, text)
                painter.drawText(QRectF(0, own.top(), NAME_WIDTH - 5, own.height()), RIGHT, number)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (at := self._at(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(self.describe(*at)), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if at := self._at(event.position().toPoint()):
            self.picked.emit(*at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right go to the next cell that holds faces."""
        if not self.names or (step := STEPS.get(Qt.Key(event.key()))) is None:
            return super().keyPressEvent(event)
        row = int(np.clip(self.row + step[0], 0, len(self.names) - 1))
        filled = np.flatnonzero(self.counts[row]).tolist()
        ahead = [column for column in filled if (column - self.column) * step[1] > 0][:: step[1] or 1]
        self.picked.emit(row, ahead[0] if ahead else row if step[0] or self.column < 0 else self.column)
        return None

    def _at(self, point: QPoint) -> tuple[int, int] | None:
        first = self.cell(0, 0)
        row, column = (point.y() - first.top()) // first.height(), (point.x() - first.left()) // first.width()
        inside = 0 <= row < len(self.names) and 0 <= column <= len(self.names)
        return (int(row), int(column)) if inside else None
