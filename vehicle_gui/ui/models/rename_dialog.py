"""Renames, merges or forgets a taught model."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from vehicle_gui.services.make_model.labels import rename
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import Dialog, button, confirm, form, label, suggest, typed_choice


class RenameDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, old: str, names: Sequence[str]):
        super().__init__(parent, tr("Rename a model"), tr("Rename"))
        self._context, self._old = context, old
        self.name = typed_choice(old)
        suggest(self.name, names)
        self.forget_button = button(self.tr("Forget it…"), self._ask_to_forget, role="danger")
        self.buttons.addButton(self.forget_button, self.buttons.ButtonRole.ResetRole)
        hint = self.tr("Choosing another taught name merges the two. The next training learns from it.")
        self.body.addWidget(label(hint, "muted", wrap=True))
        self.body.addLayout(form((self.tr("New name"), self.name)))
        self.name.setFocus()

    def accept(self) -> None:
        if new := self.name.currentText().strip():
            self._rename(new)
        else:
            self.show_problem(self.tr("Type a name."))

    def _ask_to_forget(self) -> None:
        title = self.tr("Forget {name}?").format(name=self._old)
        text = self.tr("Its labels, and the faces that a folder taught it from, are deleted. Sightings stay.")
        confirm(self, title, text, self.tr("Forget"), lambda: self._rename(None), danger=True)

    def _rename(self, new: str | None) -> None:
        context, old = self._context, self._old
        self.save(context, lambda: rename(context.site, old, new), context.models_changed.emit)
