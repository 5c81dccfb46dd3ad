"""The list of cases, and the filters that choose it."""

from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.cases import Case, CaseCounts, CaseFilter
from vehicle_gui.services.sentences import FINDING_TITLES
from vehicle_gui.ui import theme
from vehicle_gui.ui.review.wording import reasons, verdict_names
from vehicle_gui.ui.widgets import (
    Column,
    PeriodChoice,
    RowModel,
    choice,
    paint_plate,
    row,
    set_options,
)
from vehicle_gui.ui.widgets.tables import Index

_BARS = 4


class Filters(QWidget):
    """`lists` goes above the queue; the widget itself goes in the page's header."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lists = choice(self.tr("List"), [], self.changed.emit)
        findings = [
            (self.tr("All findings"), None),
            *((name, kind) for kind, name in FINDING_TITLES.items()),
        ]
        self.finding = choice(self.tr("Finding"), findings, self.changed.emit)
        self.camera = choice(self.tr("Camera"), [], self.changed.emit)
        self.camera.setFixedWidth(140)
        self.period = PeriodChoice(self.changed.emit)
        self.setLayout(row(self.finding, self.camera, self.period))
        self.set_counts(CaseCounts(0, 0, 0, 0))
        self.set_cameras([])

    def wanted(self) -> CaseFilter:
        status, finding, camera_id = (box.currentData() for box in (self.lists, self.finding, self.camera))
        return CaseFilter(status, finding, camera_id, *self.period.period())

    def narrowed(self) -> bool:
        return any(box.currentIndex() for box in (self.finding, self.camera, self.period))

    def set_counts(self, counts: CaseCounts) -> None:
        names = {
            "queue": self.tr("Queue"),
            "waiting": self.tr("Weaker cases"),
            "proposed": self.tr("Probable misreads"),
            "settled": self.tr("Settled"),
        }
        set_options(self.lists, ((f"{name} ({getattr(counts, key):,})", key) for key, name in names.items()))

    def set_cameras(self, cameras: Sequence[Camera]) -> None:
        set_options(self.camera, [(self.tr("All cameras"), None), *((one.name, one.id) for one in cameras)])


class CaseList(QListView):
    chosen = Signal(int)  # a case id, when the operator moves to it

    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self.setAccessibleName(self.tr("Cases"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.operator = ""
        self.source = RowModel([Column("", lambda case: f"{case.plate}: {', '.join(reasons(case))}")], self)
        self.setModel(self.source)
        self.setItemDelegate(_Row(self))
        self.selectionModel().selectionChanged.connect(self._announce)
        self._quiet = False

    @property
    def cases(self) -> list[Case]:
        return self.source.rows

    def set_cases(self, cases: Sequence[Case], current: int | None, more: bool = False) -> None:
        if list(cases) != self.cases:
            scrolled = self.verticalScrollBar().value()
            self.source.set_rows(cases, more)
            self.mark(current)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)

    def place_of(self, case_id: int | None) -> int | None:
        return next((place for place, case in enumerate(self.cases) if case.id == case_id), None)

    def mark(self, case_id: int | None) -> None:
        """Highlight the case that is on show, without choosing it again."""
        place, self._quiet = self.place_of(case_id), True
        if place is None:
            self.clearSelection()
        else:
            self.setCurrentIndex(self.source.index(place, 0))
        self._quiet = False

    def taken(self, case: Case) -> bool:
        return case.status != "settled" and case.taken_by not in (None, self.operator)

    def keyboardSearch(self, search: str) -> None:
        """A key that misses its verdict must not jump to another case."""

    def _announce(self) -> None:
        if not self._quiet and (selected := self.selectedIndexes()):
            self.chosen.emit(self.cases[selected[0].row()].id)


class _Row(QStyledItemDelegate):
    def __init__(self, cases: CaseList):
        super().__init__(cases)
        self._list = cases

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 46 + option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        case, colours = self._list.cases[index.row()], theme.colours()
        card = QRectF(option.rect).adjusted(3, 2, -3, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        selected = option.state & QStyle.StateFlag.State_Selected
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(QColor(colours.accent_soft if selected else colours.hover))
            painter.drawRoundedRect(card, 6, 6)
        top = QRectF(card.left() + 8, card.top() + 7, card.width() - 16, 24)
        paint_plate(painter, top.adjusted(0, 0, -34, 0), case.plate)
        if case.status == "open":
            _paint_strength(painter, top, case.strength)

        text, *others = reasons(case)
        colour, more = colours.text, f" +{len(others)}" if others else ""
        if self._list.taken(case):
            text, colour, more = self.tr("Taken by {name}").format(name=case.taken_by), colours.warning, ""
        elif case.status == "settled" and case.verdict:
            text, more = verdict_names()[case.verdict], ""
            colour = colours.danger if case.verdict == "clone" else colour
        local, metrics = case.time.astimezone(), option.fontMetrics
        day = f"{local:%H:%M}" if local.date() == date.today() else f"{local.day} {local:%b}"
        line = QRectF(top.left(), top.bottom() + 5, top.width(), metrics.height())
        room = int(line.width()) - metrics.horizontalAdvance(day + more) - 6
        painter.setPen(QColor(colour))
        painter.drawText(line, 0, metrics.elidedText(text, Qt.TextElideMode.ElideRight, room) + more)
        painter.setPen(QColor(colours.muted))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, day)
        painter.restore()


def _paint_strength(painter: QPainter, rect: QRectF, strength: float) -> None:
    """Rising bars: one for barely enough evidence, all for plain evidence."""
    colours = theme.colours()
    lit = 1 + sum(strength >= step for step in (0.6, 0.75, 0.9))
    for bar in range(_BARS):
        height = 6 + 3.5 * bar
        painter.setBrush(QColor(colours.accent if bar < lit else colours.outline))
        painter.drawRoundedRect(
            QRectF(rect.right() - 6 * (_BARS - bar) + 2, rect.bottom() - 4 - height, 4, height), 1, 1
        )
