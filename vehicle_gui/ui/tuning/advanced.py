"""The paper's parameters, and the search over them."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QWidget

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.verifier import MAX_HOG_LENGTH, HogSettings, Parameters
from vehicle_gui.reports.grid_plot import GridPlot
from vehicle_gui.services.tuning import grid
from vehicle_gui.services.tuning.measurement import percent
from vehicle_gui.services.tuning.study import Study
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.inks import inks
from vehicle_gui.ui.jobs import Job
from vehicle_gui.ui.tuning.draft import Draft
from vehicle_gui.ui.tuning.fields import number_field
from vehicle_gui.ui.widgets import STRETCH, ElidedLabel, button, column, label, row, set_role, tooltip


class ParametersForm(QWidget):
    edited = Signal(object)  # Parameters

    def __init__(self) -> None:
        super().__init__()
        self._shown: Parameters | None = None
        self.fields: dict[str, QDoubleSpinBox] = {}
        layout = QGridLayout()
        layout.setSpacing(theme.TIGHT)
        layout.setHorizontalSpacing(theme.GAP)
        fields = (
            ("r", self.tr("Bases r"), 2, MAX_HOG_LENGTH, 20, self.tr("How many patterns describe a face.")),
            ("alpha", self.tr("Penalty α"), 0, 1000, 0.1, self.tr("Holds the patterns' weights down.")),
            ("beta", self.tr("Classes β"), 0, 1000, 0.1, self.tr("Draws the faces of one plate together.")),
            ("norm", self.tr("Norm of α"), 1, 2, 1, self.tr("2 shrinks the weights; 1 drops patterns.")),
            ("size", self.tr("Face N"), 32, 512, 32, self.tr("The side of the face for the HOG, in pixels.")),
            ("block", self.tr("Block M"), 4, 512, 4, self.tr("The side of a HOG block, in pixels.")),
            ("overlap", self.tr("Overlap T"), 0, 511, 2, self.tr("How far neighbouring blocks overlap.")),
            ("orientations", self.tr("Angles t"), 2, 36, 1, self.tr("Edge directions in each block.")),
        )
        for place, (name, title, least, most, step, meaning) in enumerate(fields):
            field = number_field(title, least, most, step, decimals=2 if step < 1 else 0, width=76)
            field.setToolTip(tooltip(meaning))
            field.valueChanged.connect(self._announce)
            side, line = divmod(place, 4)
            layout.addWidget(label(title, "muted"), line, 2 * side)
            layout.addWidget(field, line, 2 * side + 1)
            self.fields[name] = field
        self.status = label(role="caption", wrap=True)
        self.reset = button(self.tr("Back to the settings in force"), icon="restore", role="quiet")
        self.setLayout(column(layout, self.status, STRETCH, row(self.reset, STRETCH)))
        self.setFixedWidth(self.sizeHint().width())

    def show_draft(self, draft: Draft) -> None:
        parameters = draft.parameters or draft.active.parameters
        # Only when they differ, or a refresh would wipe out what is being typed.
        if parameters != self._shown:
            self._shown = parameters
            for name, field in self.fields.items():
                with QSignalBlocker(field):
                    field.setValue(getattr(parameters if hasattr(parameters, name) else parameters.hog, name))
        self.reset.setEnabled(draft.parameters is not None)
        if draft.problem:
            self._say(draft.problem, "danger")
        elif draft.retraining:
            self._say(self.tr("Retraining…"))
        elif draft.retrained and draft.in_force:
            rates = [
                percent(getattr(trial.measurement, curve).equal_error_rate)
                for curve in ("curve", "wnmf_curve")
                for trial in (draft.retrained, draft.in_force)
            ]
            self._say(
                self.tr("Equal error {0}, against {1} in force. WNMF alone {2}, against {3}.").format(*rates)
            )
        else:
            self._say(self.tr("A change retrains, and draws the new curves over those in force."))

    def _say(self, text: str, role: str = "caption") -> None:
        set_role(self.status, role)
        self.status.setText(text)

    def _announce(self) -> None:
        r, alpha, beta, norm, *hog = (field.value() for field in self.fields.values())
        try:
            parameters = Parameters(int(r), alpha, beta, int(norm), HogSettings(*map(int, hog)))
        except UserError as error:
            self._shown = None
            self.reset.setEnabled(True)
            self._say(str(error), "danger")
        else:
            self.edited.emit(parameters)


class GridSearch(QWidget):
    """Eq. 24. A search that was stopped goes on from the cells that are missing."""

    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self.cells = grid.cells(Parameters())
        self.errors: dict[Parameters, float] = {}
        self._study: Study | None = None
        self._newest: Study | None = None
        self._job: Job | None = None
        self.plot = GridPlot(inks())
        self.status = ElidedLabel(role="caption")
        self.start = button("", self._start_or_stop, "grid")
        self.use_best = button(self.tr("Try the best"), lambda: self.plot.picked.emit(grid.best(self.errors)))
        self.setLayout(column(row((self.status, 1), self.use_best, self.start), (self.plot, 1)))
        context.theme_changed.connect(self._draw)
        self._draw()

    def set_study(self, study: Study, base: Parameters) -> None:
        """Results stay comparable: all come from the faces that there were when the search began."""
        if grid.cells(base) != self.cells:
            self._stop()
            self.cells, self.errors = grid.cells(base), {}
            self._draw()
        self._newest = study

    def _start_or_stop(self) -> None:
        if self._job:
            self._stop()
        elif self._newest:
            if self._study is None or len(self.errors) in (0, len(set(self.cells))):
                self._study, self.errors = self._newest, {}
            study, wanted = self._study, [cell for cell in self.cells if cell not in self.errors]
            add = self.context.jobs.relay(self._add, self)

            def search(progress: Progress) -> None:
                for result in grid.search(study, wanted, progress):
                    add(*result)

            self._job = self.context.jobs.start(
                self.tr("Searching settings"), search, owner=self, on_end=self._end
            )
        self._draw()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None

    def _end(self) -> None:
        if self._job and not self._job.running:
            self._job = None
            self._draw()

    def _add(self, cell: Parameters, error: float) -> None:
        if self._job and cell in self.cells:
            self.errors[cell] = error
            self._draw()

    def _draw(self) -> None:
        done, total = len(self.errors), len(set(self.cells))
        self.plot.inks = inks()
        self.plot.draw(self.cells, self.errors)
        self.use_best.setEnabled(bool(done))
        idle = self.tr("Go on") if 0 < done < total else self.tr("Search all")
        self.start.setText(self.tr("Stop") if self._job else idle)
        self.status.setText(self.tr("FAR + FRR of WNMF alone, in %: {0} of {1} tried").format(done, total))
