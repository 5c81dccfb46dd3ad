"""The verdict buttons, each with its key, and the note."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from vehicle_gui.domain.cases import vehicle_letter
from vehicle_gui.services.evidence import Stop
from vehicle_gui.services.review import LONGEST_NOTE
from vehicle_gui.ui.review.wording import verdict_names
from vehicle_gui.ui.widgets import button, icon_button, label, row

KEYS = {"clone": "C", "same-vehicle": "S", "misread": "M", "legitimate": "L", "unclear": "U"}


class NoteField(QLineEdit):
    finished = Signal()  # Enter or Escape: the keys are verdicts again

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.finished.emit()
        else:
            super().keyPressEvent(event)


class VerdictBar(QWidget):
    chosen = Signal(str)
    false_side = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.meanings = {
            "clone": self.tr("Two vehicles wear this plate, and you do not know which is false."),
            "same-vehicle": self.tr("One vehicle: a false alarm. The verifier learns from it."),
            "misread": self.tr("One of the plates was read wrongly. You can correct it."),
            "legitimate": self.tr("A transferred or trade plate, a stale registry row, or a handled hit."),
            "unclear": self.tr("The pictures do not tell. A better one opens the case again."),
        }
        self.buttons = {
            kind: _keyed(verdict_names()[kind], key, self.meanings[kind]) for kind, key in KEYS.items()
        }
        for kind, widget in self.buttons.items():
            widget.clicked.connect(lambda _=False, kind=kind: self.chosen.emit(kind))
        tip = self.tr("A clone, and this vehicle is the false one. It raises an alert when it passes again.")
        self.sides = [_keyed("", key, tip) for key in "12"]
        for side, widget in enumerate(self.sides):
            widget.clicked.connect(lambda _=False, side=side: self.false_side.emit(side))
        self.note = NoteField(placeholderText=self.tr("Note (N)"), maxLength=LONGEST_NOTE)
        self.note.setAccessibleName(self.tr("Note"))
        self.undo = icon_button("undo", self.tr("Undo the verdict (Ctrl+Z)"))
        clone, *others = self.buttons.values()
        self.setLayout(row(clone, *self.sides, *others, (self.note, 1), self.undo))

    def show_case(self, can_settle: bool, pair: tuple[Stop, ...]) -> None:
        for widget in (*self.buttons.values(), self.note):
            widget.setEnabled(can_settle)
        vehicles = [stop.vehicle for stop in pair]
        # Naming a false vehicle needs two that can be told apart: otherwise its owner would raise alerts too.
        apart = len(set(vehicles) - {None}) == 2
        for side, widget in enumerate(self.sides):
            letter = vehicle_letter((vehicles[side] or 0) if apart else side)
            widget.setText(self.tr("{letter} is false").format(letter=letter))
            widget.setEnabled(can_settle and apart)


def _keyed(text: str, key: str, tip: str) -> QPushButton:
    """A button that shows its key."""
    widget = button(text, tip=tip)
    cap = label(key, "key")
    cap.setAlignment(Qt.AlignmentFlag.AlignCenter)
    cap.setFixedSize(20, 20)
    cap.setStyleSheet("padding: 0;")
    cap.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    layout = row(cap, None)
    layout.setContentsMargins(7, 0, 0, 0)
    widget.setLayout(layout)
    widget.setStyleSheet("QPushButton { padding-left: 33px; padding-right: 10px; }")
    widget.setMinimumHeight(34)
    return widget
