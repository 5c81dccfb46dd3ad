"""The classifier's parameters."""

from dataclasses import asdict
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox

from vehicle_gui.domain.recipe import PRESETS, RANGES, Recipe
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import STRETCH, Card, button, choice, column, form, label, select


class RecipeForm(Card):
    retrain_wanted = Signal(object)  # a Recipe

    def __init__(self) -> None:
        super().__init__(tr("Parameters"))
        papers = [
            (self.tr("The paper's {0}").format(name.upper()), name) for name in PRESETS if name != "default"
        ]
        presets = [(self.tr("Custom"), None), (self.tr("Default"), "default"), *papers]
        self.preset = choice(self.tr("Preset"), presets, self._choose_preset)
        options = {
            "detector": (
                self.tr("Keypoints"),
                [(one.upper(), one) for one in ("fast", "kaze", "brisk", "surf")],
            ),
            "distance": (
                self.tr("Distance"),
                [(self.tr("Euclidean"), "euclidean"), (self.tr("Mahalanobis"), "mahalanobis")],
            ),
            "coding": (
                self.tr("Classifier"),
                [
                    (self.tr("Ridge regression"), "ridge"),
                    (self.tr("SVMs, one-vs-all"), "one-vs-all"),
                    (self.tr("SVMs, all-pairs"), "all-pairs"),
                    (self.tr("SVMs, sparse-random"), "sparse-random"),
                ],
            ),
        }
        self.choices = {name: choice(title, its, self._edited) for name, (title, its) in options.items()}
        self.numbers = {name: QSpinBox(minimum=least, maximum=most) for name, (least, most) in RANGES.items()}
        self.numbers["words"].setSingleStep(50)
        self.switches = {
            "regions": QCheckBox(self.tr("Count by region of the face")),
            "joined": QCheckBox(self.tr("Join shapes and shading")),
        }
        for number in self.numbers.values():
            number.valueChanged.connect(self._edited)
        for switch in self.switches.values():
            switch.clicked.connect(self._edited)
        self.retrain_button = button(
            self.tr("Retrain with these"), lambda: self.retrain_wanted.emit(self.recipe()), role="primary"
        )
        fields = form(
            (self.tr("Preset"), self.preset),
            (options["detector"][0], self.choices["detector"]),
            (self.tr("Words"), self.numbers["words"]),
            (self.tr("Neighbours N"), self.numbers["neighbours"]),
            (options["distance"][0], self.choices["distance"]),
            (options["coding"][0], self.choices["coding"]),
        )
        hint = self.tr(
            "Each word makes N expressions; N = 0 is a plain bag of words."
            " The default is faster and more accurate than the paper's settings."
        )
        rest = column(
            *self.switches.values(), label(hint, "caption", wrap=True), STRETCH, self.retrain_button
        )
        self.body.addLayout(fields)
        self.body.addLayout(rest, 1)

    def recipe(self) -> Recipe:
        values: dict[str, Any] = {name: field.currentData() for name, field in self.choices.items()}
        values |= {name: field.value() for name, field in self.numbers.items()}
        values |= {name: field.isChecked() for name, field in self.switches.items()}
        return Recipe(**values)

    def set_recipe(self, recipe: Recipe) -> None:
        values = asdict(recipe)
        for name, box in self.choices.items():
            select(box, values[name])
        for name, number in self.numbers.items():
            with QSignalBlocker(number):
                number.setValue(values[name])
        for name, switch in self.switches.items():
            switch.setChecked(values[name])
        self._edited()

    def _choose_preset(self) -> None:
        if name := self.preset.currentData():
            self.set_recipe(PRESETS[name])

    def _edited(self) -> None:
        select(self.preset, next((name for name, recipe in PRESETS.items() if recipe == self.recipe()), None))
