"""Error rates by day and night, and by pair of cameras."""

from typing import NamedTuple

from vehicle_gui.learn.rates import Rate
from vehicle_gui.services.tuning.measurement import LIGHT, Measurement, percent
from vehicle_gui.ui.widgets import Column, RowTable


class Row(NamedTuple):
    name: str
    missed_clones: Rate
    false_alarms: Rate


class Breakdown(RowTable):
    """A group that is surely worse than the whole site is marked."""

    def __init__(self) -> None:
        self._overall: Row | None = None
        columns = [
            Column(self.tr("Pairs seen"), lambda row: row.name),
            self._column("missed_clones", self.tr("Missed clones")),
            self._column("false_alarms", self.tr("False alarms")),
        ]
        super().__init__(self.tr("Breakdown"), columns, key=lambda row: row.name)

    def show_at(self, measurement: Measurement, threshold: float) -> None:
        light = self.tr("Both by day"), self.tr("One by day, one at night"), self.tr("Both at night")
        names = dict(zip(LIGHT, light, strict=True))
        self._overall = Row(
            "", measurement.missed_clones.at(threshold), measurement.false_alarms.at(threshold)
        )
        self.set_rows(
            [
                Row(
                    names[group.name] if group.kind == "light" else group.name,
                    group.missed_clones.at(threshold),
                    group.false_alarms.at(threshold),
                )
                for group in measurement.groups
            ]
        )

    def _column(self, field: str, title: str) -> Column:
        def worse(row: Row) -> bool:
            return getattr(row, field).low > getattr(self._overall, field).high

        def text(row: Row) -> str:
            rate = getattr(row, field)
            if not rate.total:
                return self.tr("no pairs")
            words = ("▲ " if worse(row) else "") + self.tr("{0} ({1} to {2}), {3:,} of {4:,}")
            return words.format(*map(percent, (rate.value, rate.low, rate.high)), rate.errors, rate.total)

        return Column(title, text, 290, colour=lambda row: "danger" if worse(row) else None)
