"""Control rooms share logins, so the operator gives a name for the audit log."""

from PySide6.QtWidgets import QWidget

from vehicle_gui.services.site import Site
from vehicle_gui.ui.preferences import Preferences, put_first
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import Dialog, form, label, suggest, typed_choice

LONGEST_NAME = 60


class OperatorDialog(Dialog):
    def __init__(self, parent: QWidget, site: Site):
        super().__init__(parent, tr("Start of shift"), tr("Start shift"))
        self._site = site
        self.name = typed_choice()  # a name that is filled in already gets confirmed by the next shift
        suggest(self.name, Preferences.load().operators)
        why = self.tr("Your verdicts, searches and exports are recorded under this name. Until then: {name}.")
        self.body.addWidget(label(self.tr("Who is at the desk?"), "heading"))
        self.body.addWidget(label(why.format(name=site.operator), "muted", wrap=True))
        self.body.addLayout(form((self.tr("Your name"), self.name)))
        self.name.setFocus()

    def accept(self) -> None:
        name = " ".join(self.name.currentText().split())
        if not 0 < len(name) <= LONGEST_NAME:
            self.show_problem(self.tr("Give a name of up to {n} characters.").format(n=LONGEST_NAME))
            return
        self._site.operator = name
        preferences = Preferences.load()
        preferences.operators = put_first(preferences.operators, name)
        preferences.save()
        super().accept()
