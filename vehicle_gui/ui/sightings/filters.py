"""The search bar of the Sightings page."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.sightings import SightingFilter
from vehicle_gui.domain.vehicles import COLOURS
from vehicle_gui.ui.widgets import PeriodChoice, choice, icon_button, row, search_field, set_options, tooltip


class FilterBar(QWidget):
    def __init__(self, on_change: Callable[[], object]):
        super().__init__()
        self.plate = search_field(self.tr("Plate"), self.tr("Plate, such as AB?2*"), on_change)
        self.plate.setMinimumWidth(150)
        self.plate.setToolTip(tooltip(self.tr("? is one character, * is any number. Enter searches.")))
        matches = [
            (self.tr("Look-alikes"), "look-alikes"),
            (self.tr("Exact"), "exact"),
            (self.tr("One off"), "one-off"),
        ]
        self.match = choice(self.tr("How plates match"), matches, on_change)
        self.match.setToolTip(
            tooltip(
                self.tr(
                    "Look-alikes also matches D or Q for 0, Z for 2, S for 5, G for 6 and B for 8.\n"
                    "One off also matches one character more, fewer or different."
                )
            )
        )
        self.camera = choice(self.tr("Camera"), [], on_change)
        self.period = PeriodChoice(on_change)
        self.make_model = choice(self.tr("Make and model"), [], on_change)
        colours = [(self.tr("Any colour"), None), *((self.tr(name).capitalize(), name) for name in COLOURS)]
        self.colour = choice(self.tr("Colour"), colours, on_change)
        views = [(self.tr("Any view"), None), (self.tr("Front"), "front"), (self.tr("Rear"), "rear")]
        self.view = choice(self.tr("View"), views, on_change)
        self.clear_button = icon_button("filter-remove-outline", self.tr("Clear the search"), self.clear)
        self.clear_button.clicked.connect(lambda: on_change())
        for open_ended in (self.camera, self.make_model):
            open_ended.setMinimumWidth(110)
        self.set_choices([], [])
        choices = self.match, self.camera, self.period, self.make_model, self.colour, self.view
        self.setLayout(row((self.plate, 1), *choices, self.clear_button))

    def set_choices(self, cameras: Sequence[Camera], make_models: Sequence[str]) -> None:
        set_options(self.camera, [(self.tr("All cameras"), None), *((one.name, one.id) for one in cameras)])
        set_options(self.make_model, [(self.tr("Any model"), None), *((name, name) for name in make_models)])

    def clear(self) -> None:
        self.plate.clear()
        self.period.reset()
        for each in (self.match, self.camera, self.make_model, self.colour, self.view):
            each.setCurrentIndex(0)

    def wanted(self) -> SightingFilter:
        since, until = self.period.period()
        return SightingFilter(
            plate=self.plate.text().strip(),
            look_alikes=self.match.currentData() != "exact",
            one_off=self.match.currentData() == "one-off",
            camera_id=self.camera.currentData(),
            since=since,
            until=until,
            make_model=self.make_model.currentData(),
            colour=self.colour.currentData(),
            view=self.view.currentData(),
        )
