"""What the site has learnt so far, and what would help next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from vehicle_gui.services.overview import Overview, Step, overview
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.overview.welcome import Welcome
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.widgets import (
    STRETCH,
    Card,
    EmptyState,
    FaceGallery,
    Figure,
    Glyph,
    OrEmpty,
    button,
    clear,
    column,
    format_count,
    format_time,
    label,
    panel,
    row,
    scrolled,
)


class OverviewPage(Page):
    def __init__(self, context: Context):
        super().__init__(context)
        self.steps: list[Step] | None = None
        self.welcome = Welcome(context)
        self.sightings, self.cases = Figure(self.tr("Sightings")), Figure(self.tr("Open cases"))
        self.verifier, self.taught = (
            Figure(self.tr("Vehicles learnt from")),
            Figure(self.tr("Names taught")),
        )
        self.registry = Figure(self.tr("Registered plates"))
        figures = (self.sightings, self.cases, self.verifier, self.taught, self.registry)
        self._advice = column(spacing=theme.MARGIN)
        self.latest = FaceGallery(context, self.tr("Latest sightings"), tile_width=170)
        self.latest.sighting_activated.connect(lambda sighting: context.show_sighting(sighting.id))
        waiting = EmptyState("car-outline", self.tr("No sightings yet"))
        self.faces = OrEmpty(self.latest, waiting)
        self.subtitle.setText(self.tr("What this site has learnt, and what would help next."))
        advice = Card(self.tr("What would help next"), 2, (scrolled(column(self._advice, STRETCH)), 1))
        self.summary = panel(
            column(
                self.make_header(self.tr("Overview")),
                row(*((Card("", figure), 1) for figure in figures), spacing=theme.GAP),
                (
                    row(
                        (advice, 1),
                        (Card(self.tr("Latest sightings"), (self.faces, 1)), 1),
                        spacing=theme.GAP,
                    ),
                    1,
                ),
                spacing=theme.GAP,
            )
        )
        self.stack = QStackedWidget()
        for each in (QWidget(), self.welcome, self.summary):
            self.stack.addWidget(each)
        self.body.addWidget(self.stack)
        self.refresh_on(
            context.cameras_changed, context.sightings_changed, context.cases_changed, context.models_changed
        )

    def refresh(self) -> None:
        site = self.context.site
        self.context.jobs.query(lambda: overview(site), self._show, owner=self, key="overview")

    def _show(self, site: Overview) -> None:
        self.stack.setCurrentWidget(self.summary if site.cameras or site.sightings else self.welcome)
        cameras = format_count(len(site.cameras), self.tr("camera"), self.tr("cameras"))
        self.sightings.set_value(f"{site.sightings:,}", self.tr("from {cameras}").format(cameras=cameras))
        self.cases.set_value(f"{site.open_cases:,}", self.tr("{n:,} settled").format(n=site.settled_cases))
        version = site.verifier
        if version and version.time:
            when = self.tr("calibrated {time}").format(time=format_time(version.time, seconds=False))
            self.verifier.set_value(f"{version.plates:,}", when)
        else:
            self.verifier.set_value(self.tr("None yet"), self.tr("using the shipped calibration"))
        if site.taught:
            self.taught.set_value(f"{len(site.taught):,}", self.tr("of makes, and of their models"))
        else:
            self.taught.set_value(self.tr("None yet"), self.tr("no make or model is known"))
        if site.registry:
            when = self.tr("imported {time}").format(time=format_time(site.registry.time, seconds=False))
            self.registry.set_value(f"{site.registry.plates:,}", when)
        else:
            self.registry.set_value(self.tr("None yet"), self.tr("no registry imported"))
        if site.latest != self.latest.sightings:
            self.latest.set_sightings(site.latest)
        self.faces.set_empty(not site.latest)
        if site.next_steps != self.steps:
            self.steps = site.next_steps
            self._show_steps(self.steps)

    def _show_steps(self, steps: list[Step]) -> None:
        clear(self._advice)
        for icon, title, why, action, act in map(self._step, steps):
            text = column(label(title, "strong"), label(why, "muted", wrap=True), spacing=1)
            go = button(action, act)
            go.setMinimumWidth(96)
            self._advice.addLayout(row(Glyph(icon, "accent", 24), (text, 1), go, spacing=theme.GAP))
        if not steps:
            self._advice.addWidget(
                label(self.tr("Nothing. The site is set up, and no case is open."), "muted")
            )

    def _step(self, step: Step) -> tuple[str, str, str, str, Callable[[], object]]:
        """Icon, title, reason, button and what the button does."""
        tr = self.tr

        def page(name: str) -> tuple[str, Callable[[], object]]:
            return tr(name), partial(self.context.show_page, name)

        return {
            "frames": (
                "cctv",
                tr("Wait for the first vehicle"),
                tr("No camera has shown one yet. Check that its pictures arrive and can be read."),
                *page("Cameras"),
            ),
            "review": (
                "compare",
                tr("Settle the open cases"),
                tr("Each verdict also teaches the site what one vehicle looks like."),
                *page("Review"),
            ),
            "times": (
                "clock-alert-outline",
                tr("Give the frames their times"),
                tr(
                    "The latest have only their file's time. In a copied folder that makes all visits of a"
                    " plate one, and nothing is learnt. Have the time put in the names, or set a template."
                ),
                *page("Cameras"),
            ),
            "repeats": (
                "repeat",
                tr("Let more traffic pass"),
                tr("The site calibrates itself once enough plates have been seen twice."),
                *page("Tuning"),
            ),
            "registry": (
                "table-arrow-down",
                tr("Import a registry"),
                tr("It teaches make and model, and catches a clone on its first passage."),
                *page("Lists"),
            ),
            "teach": (
                "shape-outline",
                tr("Name the commonest models"),
                tr("Faces wait in look-alike groups. Naming a group once teaches that model."),
                *page("Models"),
            ),
            "formats": (
                "format-letter-case-upper",
                tr("Give each camera its plate formats"),
                tr("They settle O or 0, I or 1 and the like, so more reads are sure."),
                *page("Cameras"),
            ),
            "positions": (
                "map-marker-outline",
                tr("Give each camera its position"),
                tr("A plate at two places too quickly is the one sign of an identical twin."),
                *page("Cameras"),
            ),
            "retention": (
                "calendar-clock-outline",
                tr("Decide how long sightings are kept"),
                tr("Until a retention period is set, none is deleted."),
                tr("Settings"),
                self.context.settings_requested.emit,
            ),
        }[step]
