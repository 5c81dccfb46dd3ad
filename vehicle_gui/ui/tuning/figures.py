"""What the threshold means for an operator, in figures."""

from PySide6.QtWidgets import QGridLayout, QWidget

from vehicle_gui.learn.rates import Rate
from vehicle_gui.services.tuning.measurement import ENOUGH_PLATES, Measurement, percent
from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets import STRETCH, Card, ElidedLabel, column, label, set_role, tooltip

_VAGUE = 0.6  # an interval wider than this says nothing


class RateFigure(QWidget):
    """A large number under its name, then its count and its interval."""

    def __init__(self, name: str, meaning: str):
        super().__init__()
        self.value, self.note, self.interval = (
            ElidedLabel(role=role) for role in ("figure", "caption", "caption")
        )
        self.setLayout(
            column(ElidedLabel(name, "muted"), self.value, self.note, self.interval, STRETCH, spacing=0)
        )
        self.setToolTip(tooltip(meaning))

    def set_figure(self, value: str, note: str, interval: str = "") -> None:
        self.value.setText(value)
        self.note.setText(note)
        self.interval.setText(interval)

    def set_rate(self, rate: Rate, counted: str, none: str = "") -> None:
        if rate.total:
            interval = self.tr("likely {0} to {1}").format(percent(rate.low), percent(rate.high))
            if rate.high - rate.low > _VAGUE:
                interval = self.tr("too few to be sure")
            self.set_figure(percent(rate.value), counted.format(rate.errors, rate.total), interval)
        else:
            self.set_figure("–", none)


class FiguresCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.clones = RateFigure(
            self.tr("Missed clones (FAR)"),
            self.tr("Pairs of different vehicles that would pass as one, if they wore one plate."),
        )
        self.twins = RateFigure(
            self.tr("Missed twins"),
            self.tr(
                "The same, among vehicles of one model and colour, which is what cloners choose."
                " Models come from the registry, or from what was taught on the Models page."
            ),
        )
        self.alarms = RateFigure(
            self.tr("False alarms (FRR)"),
            self.tr(
                "Pairs of passages of one plate that would be taken for two vehicles."
                " A clone counts among them until its verdict is given."
            ),
        )
        self.plates = RateFigure(
            self.tr("Repeat plates flagged"),
            self.tr(
                "Plates whose passages split into two vehicles. Clones not yet confirmed are among them."
            ),
        )
        self.daily = RateFigure(
            self.tr("Cases a day"),
            self.tr("The share of plates flagged, times the repeat plates that a day has lately brought."),
        )
        self.unjudged = RateFigure(
            self.tr("Not comparable"),
            self.tr("Recent passages with a poor face or a doubtful plate. They never open a case on looks."),
        )
        grid = QGridLayout()
        grid.setSpacing(theme.TIGHT)
        figures = self.clones, self.twins, self.alarms, self.plates, self.daily, self.unjudged
        for place, figure in enumerate(figures):
            grid.addWidget(figure, *divmod(place, 2))
            grid.setColumnStretch(place % 2, 1)
        self.trust = label(role="caption", wrap=True)
        self.body.addLayout(grid, 1)
        self.body.addWidget(self.trust)

    def set_measurement(self, measurement: Measurement) -> None:
        traffic = measurement.traffic
        self.unjudged.set_figure(
            percent(traffic.not_comparable / traffic.passages) if traffic.passages else "–",
            self.tr("{0:,} of {1:,} passages").format(traffic.not_comparable, traffic.passages),
        )
        set_role(self.trust, "caption" if measurement.enough else "warning")
        self.trust.setText(
            self.tr("“Likely” is the 95% interval. A clone counts as a false alarm until it has its verdict.")
            if measurement.enough
            else self.tr("Too few pairs to tune by: {0} of the {1} repeat plates needed.").format(
                measurement.repeat_plates, ENOUGH_PLATES
            )
        )

    def show_at(self, measurement: Measurement, threshold: float) -> None:
        reading, pairs = measurement.at(threshold), self.tr("{0:,} of {1:,} pairs")
        self.clones.set_rate(reading.missed_clones, pairs)
        self.twins.set_rate(reading.missed_twins, pairs, self.tr("no twins known"))
        self.alarms.set_rate(reading.false_alarms, pairs)
        self.plates.set_rate(reading.plates_flagged, self.tr("{0:,} of {1:,} plates"))
        if reading.cases_per_day is None:
            self.daily.set_figure("–", self.tr("needs a day of traffic"))
        else:
            expected, low, high = (f"{n:,.{int(n < 10)}f}" for n in reading.cases_per_day)
            self.daily.set_figure(
                expected, self.tr("on looks alone"), self.tr("likely {0} to {1}").format(low, high)
            )
