"""Missed clones against false alarms, at a threshold that the operator moves and then applies."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget

from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.tuning.actions import Actions
from vehicle_gui.ui.tuning.advanced import GridSearch, ParametersForm
from vehicle_gui.ui.tuning.breakdown import Breakdown
from vehicle_gui.ui.tuning.close_calls import CloseCalls
from vehicle_gui.ui.tuning.draft import Draft
from vehicle_gui.ui.tuning.figures import FiguresCard
from vehicle_gui.ui.tuning.plot_row import PlotRow
from vehicle_gui.ui.tuning.threshold import ThresholdCard
from vehicle_gui.ui.tuning.versions import Versions
from vehicle_gui.ui.widgets import Card, EmptyState, OrEmpty, column, panel, row, splitter

SIDE_WIDTH = 316
DETAIL_MS = 80  # pictures and tables follow a drag at this pace; plots and figures follow every move


class TuningPage(Page):
    def __init__(self, context: Context):
        super().__init__(context)
        self.draft = draft = Draft(context, self)
        self.threshold, self.figures = ThresholdCard(), FiguresCard()
        self.plot_row = PlotRow()
        self.close_calls, self.breakdown, self.versions = CloseCalls(context), Breakdown(), Versions()
        self.form, self.search = ParametersForm(), GridSearch(context)
        self.commands = Actions(self, draft, self.search)
        self._detail_timer = QTimer(self, singleShot=True, interval=DETAIL_MS)

        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(self.tr("Details"))
        self.tabs.addTab(self.close_calls, self.tr("Nearest the threshold"))
        self.tabs.addTab(self.breakdown, self.tr("By light and camera"))
        self.tabs.addTab(panel(row(self.form, (self.search, 1), spacing=theme.MARGIN)), self.tr("Advanced"))
        self.tabs.addTab(self.versions, self.tr("Versions"))
        side = panel(column(self.threshold, (self.figures, 1), spacing=theme.GAP))
        side.setFixedWidth(SIDE_WIDTH)
        plots, details = Card("", (self.plot_row, 1)), Card("", self.tabs)
        details.body.setContentsMargins(theme.GAP, 2, theme.GAP, theme.GAP)
        main = splitter("plots", (plots, 320), (details, 300), vertical=True)
        empty = EmptyState("tune-variant", self.tr("Measuring…"))
        self.content = OrEmpty(panel(row(side, (main, 1), spacing=theme.GAP)), empty)
        self.content.set_empty(True)
        self.add_header(self.tr("Tuning"), *self.commands.buttons)
        self.body.addWidget(self.content, 1)
        self._connect()

    def _connect(self) -> None:
        draft, context = self.draft, self.context
        draft.loaded.connect(self._show_site)
        draft.curves_changed.connect(self._draw)
        draft.threshold_changed.connect(self._move)
        draft.retraining_changed.connect(self._show_retraining)
        self.threshold.chosen.connect(draft.set_target)
        self.plot_row.dragged.connect(self.threshold.choose_threshold)
        self.form.edited.connect(draft.set_parameters)
        self.form.reset.clicked.connect(lambda: draft.set_parameters(None))
        self.search.plot.picked.connect(draft.set_parameters)
        self.versions.restore_wanted.connect(self.commands.restore)
        self.tabs.currentChanged.connect(self._show_details)
        self._detail_timer.timeout.connect(self._show_details)
        context.theme_changed.connect(self._draw)
        context.sightings_changed.connect(self._follow_traffic)
        self.refresh_on(context.models_changed)
        self.add_shortcut(
            "Ctrl+Return", self.tr("Apply, after a look at what would change"), self.commands.apply.click
        )
        self.add_shortcut("Ctrl+Z", self.tr("Undo the last Apply"), self.commands.undo.click)

    def refresh(self) -> None:
        self.draft.load()

    def _follow_traffic(self) -> None:
        """Only while the page is empty: new traffic would shift the curves under the operator's hand."""
        if self.draft.shown is None:
            self._refresh_soon()

    def _show_site(self) -> None:
        active = self.draft.active
        own = self.tr("verifier version {0}").format(active.version)
        verifier = own if active.version else self.tr("the shipped calibration")
        self.subtitle.setText(
            self.tr("In force: a threshold of {0:.3f}, with {1}").format(active.threshold, verifier)
        )
        self.content.empty.set_text(
            self.tr("Too few pairs to measure yet"),
            self.tr(
                "Error rates come from this site's own traffic, once plates have passed twice."
                " Until then cases open by the threshold in force, and there is nothing to set."
            ),
        )
        self.versions.set_versions(self.draft.versions)

    def _draw(self) -> None:
        draft = self.draft
        self.content.set_empty(draft.shown is None)
        if draft.shown and (curves := draft.curves):
            self.plot_row.draw(*curves)
            self.threshold.set_span(*draft.shown.measurement.curve.span)
            self.threshold.knows_daily_traffic = draft.shown.verifier.evidence.plates_per_day is not None
            self.figures.set_measurement(draft.shown.measurement)
            self._move()

    def _move(self) -> None:
        draft = self.draft
        if draft.shown:
            self.threshold.show_target(draft.target, draft.threshold)
            self.plot_row.set_threshold(draft.threshold)
            self.figures.show_at(draft.shown.measurement, draft.threshold)
            if not self._detail_timer.isActive():
                self._detail_timer.start()

    def _show_details(self) -> None:
        current = self.tabs.currentWidget()
        if self.draft.shown and isinstance(current, CloseCalls | Breakdown):
            current.show_at(self.draft.shown.measurement, self.draft.threshold)

    def _show_retraining(self) -> None:
        self.form.show_draft(self.draft)
        self.search.set_study(self.draft.study, self.draft.parameters or self.draft.active.parameters)
