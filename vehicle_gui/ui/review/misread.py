"""Asks which plate was misread, and what it really says."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from vehicle_gui.domain.errors import UserError
from vehicle_gui.services.evidence import Stop
from vehicle_gui.services.review import LONGEST_PLATE, Correction, corrected_plate
from vehicle_gui.ui import theme
from vehicle_gui.ui.review.loading import LoadedCase
from vehicle_gui.ui.widgets import Dialog, Picture, column, form, label, row


class MisreadDialog(Dialog):
    corrected = Signal(object)  # a Correction, or None when the right plate is not known

    def __init__(self, parent: QWidget, loaded: LoadedCase, pair: tuple[Stop, ...]):
        super().__init__(parent, self.tr("Misread"), self.tr("Settle as misread"))
        self._evidence, self._pair = loaded.evidence, pair
        self.choices = [QRadioButton(text) for text in (self.tr("&Left"), self.tr("&Right"))[: len(pair)]]
        self.effect = label(role="muted", wrap=True)
        sides = []
        for choice, stop in zip(self.choices, pair, strict=True):
            choice.setText(f"{choice.text()}: {stop.name}")
            choice.toggled.connect(self._explain)
            crop = Picture(self.tr("Plate as photographed"))
            crop.setFixedSize(280, 96)
            crop.set_image(loaded.plates[stop.sighting.id])
            crop.clicked.connect(choice.click)
            sides.append(column(choice, crop))
        self.plate = QLineEdit(self._evidence.proposed_plate or self._evidence.case.plate)
        self.plate.setMaxLength(2 * LONGEST_PLATE)
        self.body.addWidget(label(self.tr("Which plate was misread?"), "heading"))
        self.body.addLayout(row(*sides, spacing=theme.GAP))
        self.body.addLayout(form((self.tr("It really says"), self.plate)))
        self.body.addWidget(self.effect)
        self.choices[self._evidence.likely_misread(pair)].setChecked(True)
        self.plate.setFocus()

    def _correction(self, plate: str) -> tuple[Correction, int]:
        """With the number of passages that it moves."""
        stop = next(stop for choice, stop in zip(self.choices, self._pair, strict=True) if choice.isChecked())
        moved = self._evidence.misread_with(stop, self._pair)
        return Correction(plate, tuple(one.sighting.id for one in moved)), len(moved)

    def _explain(self, checked: bool) -> None:
        if checked:
            count = self._correction("")[1]
            one, many = (
                self.tr("This passage moves"),
                self.tr("Its {count} passages move").format(count=count),
            )
            rest = self.tr(
                "to that plate; the original read is kept. Leave the plate empty if you cannot read it."
            )
            self.effect.setText(f"{one if count == 1 else many} {rest}")

    def accept(self) -> None:
        typed = self.plate.text().strip()
        try:
            correction = self._correction(corrected_plate(typed, self._evidence.case))[0] if typed else None
        except UserError as error:
            self.show_problem(str(error))
            return
        super().accept()
        self.corrected.emit(correction)
