"""Corrects one sighting's make and model."""

from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.services.make_model import class_names, correct_label
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import Dialog, form, label, suggest, typed_choice


class LabelDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, sighting: Sighting):
        super().__init__(parent, tr("Correct make and model"), tr("Save"))
        self._context, self._sighting = context, sighting
        self.name = typed_choice(sighting.make_model or "")
        hint = self.tr(
            "Choose a taught name or type a new one. Leave it empty for none of the taught models."
            " The next training learns from it."
        )
        self.body.addWidget(label(hint, "muted", wrap=True))
        self.body.addLayout(form((self.tr("Make and model"), self.name)))
        self.name.setFocus()
        context.jobs.query(lambda: list(class_names(context.site)), self._offer, owner=self, key="names")

    def _offer(self, names: list[str]) -> None:
        suggest(self.name, names)
        if self.name.currentText() == self._sighting.make_model and (field := self.name.lineEdit()):
            field.selectAll()

    def accept(self) -> None:
        context, sighting, name = self._context, self._sighting, self.name.currentText()
        self.save(
            context, lambda: correct_label(context.site, sighting.id, name), context.models_changed.emit
        )
