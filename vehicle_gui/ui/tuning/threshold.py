"""Choosing the threshold: by a goal, with a slider, or by typing it."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QSlider

from vehicle_gui.domain.verifier import Target
from vehicle_gui.ui.tuning.fields import number_field
from vehicle_gui.ui.widgets import STRETCH, Card, ElidedLabel, choice, label, row, select

_STEPS = 1000  # of the slider, to one unit of score
_LIMIT = 9.0


class ThresholdCard(Card):
    chosen = Signal(object)  # a Target

    def __init__(self) -> None:
        super().__init__(self.tr("Threshold"))
        self.knows_daily_traffic = True
        self._amounts = {"false-alarms": Target().value, "cases-per-day": 5.0}
        goals = [
            (self.tr("False-alarm budget"), "false-alarms"),
            (self.tr("Cases a day"), "cases-per-day"),
            (self.tr("Equal error"), "equal-error"),
            (self.tr("Fewest errors in all"), "best-separation"),
            (self.tr("Fixed threshold"), "threshold"),
        ]
        self._meanings = {
            "false-alarms": self.tr("Flags this share of honest repeat plates."),
            "cases-per-day": self.tr("Opens this many cases a day, on looks."),
            "equal-error": self.tr("Makes both kinds of error equally likely."),
            "best-separation": self.tr("The best GAR − FAR: least errors, summed."),
            "threshold": self.tr("Faces less alike count as two vehicles."),
        }
        self.goal = choice(self.tr("Goal"), goals, self._choose_goal)
        self.meaning = ElidedLabel(role="caption")
        self.amount = number_field(self.tr("Budget"), 0, 1, 1, decimals=2, width=104)
        self.amount.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.typed = number_field(self.title.text(), -_LIMIT, _LIMIT, 0.01, decimals=3, width=104)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(5)
        self.slider.setPageStep(50)
        self.slider.setAccessibleName(self.title.text())
        self.amount.valueChanged.connect(self._choose_amount)
        self.typed.valueChanged.connect(self.choose_threshold)
        self.slider.valueChanged.connect(lambda step: self.choose_threshold(step / _STEPS))

        self.header.addWidget(self.typed)
        ends = (
            label(self.tr("Fewer false alarms"), "caption"),
            label(self.tr("Fewer missed clones"), "caption"),
        )
        self.body.addWidget(self.slider)
        self.body.addLayout(row(ends[0], STRETCH, ends[1]))
        self.body.addLayout(row((self.goal, 1), self.amount))
        self.body.addWidget(self.meaning)

    def set_span(self, low: float, high: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(round(low * _STEPS), round(high * _STEPS))

    def show_target(self, target: Target, threshold: float) -> None:
        with QSignalBlocker(self.typed), QSignalBlocker(self.slider), QSignalBlocker(self.amount):
            self.typed.setValue(threshold)
            self.slider.setValue(round(threshold * _STEPS))
            select(self.goal, target.kind)
            waiting = target.kind == "cases-per-day" and not self.knows_daily_traffic
            later = self.tr("Takes effect after a day of traffic.")
            self.meaning.setText(later if waiting else self._meanings[target.kind])
            self.amount.setVisible(target.kind in self._amounts)
            if target.kind in self._amounts:
                self._amounts[target.kind] = target.value
                share = target.kind == "false-alarms"
                self.amount.setRange(0.01, 50 if share else 100_000)
                self.amount.setSuffix("%" if share else "")
                self.amount.setValue(target.value * (100 if share else 1))

    def choose_threshold(self, threshold: float) -> None:
        self.chosen.emit(Target("threshold", round(threshold, 3)))

    def _choose_goal(self) -> None:
        kind = self.goal.currentData()
        if kind == "threshold":
            self.choose_threshold(self.typed.value())
        else:
            self.chosen.emit(Target(kind, self._amounts.get(kind, Target().value)))

    def _choose_amount(self, amount: float) -> None:
        kind = self.goal.currentData()
        self.chosen.emit(Target(kind, amount / 100 if kind == "false-alarms" else amount))
