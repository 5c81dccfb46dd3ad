"""What the operator is trying and has not yet applied: a target, and perhaps a retrained verifier."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from vehicle_gui.domain.verifier import Parameters, Target, Version
from vehicle_gui.services.candidates import ActiveVerifier
from vehicle_gui.services.site import Site
from vehicle_gui.services.tuning import apply
from vehicle_gui.services.tuning.measurement import Measurement
from vehicle_gui.services.tuning.study import Study, Trial, site_study
from vehicle_gui.services.versions import versions
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.jobs import Job

EDIT_MS = 400  # of quiet, before an edit starts retraining


class Loaded(NamedTuple):
    study: Study
    in_force: Trial | None
    retrained: Trial | None
    versions: list[Version]
    can_undo: bool


def _load(site: Site, retrained: Trial | None) -> Loaded:
    study = site_study(site)
    again = study.measure(retrained.verifier) if retrained else None
    return Loaded(study, study.measure(), again, versions(site), apply.can_undo(site))


class Draft(QObject):
    loaded = Signal()
    curves_changed = Signal()
    threshold_changed = Signal()
    retraining_changed = Signal()

    study: Study  # from the first `loaded` on

    def __init__(self, context: Context, parent: QObject):
        super().__init__(parent)
        self.context = context
        self.in_force: Trial | None = None
        self.retrained: Trial | None = None
        self.versions: list[Version] = []
        self.can_undo = False
        self.threshold = 0.0
        self.parameters: Parameters | None = None  # of the retraining, under way or done
        self.problem = ""  # why that failed
        self.spent = False  # applied, and dropped once the site has been measured again
        self._target: Target | None = None
        self._job: Job | None = None
        self._edit_timer = QTimer(self, singleShot=True, interval=EDIT_MS)
        self._edit_timer.timeout.connect(self._retrain)

    @property
    def active(self) -> ActiveVerifier:
        return self.study.active

    @property
    def target(self) -> Target:
        return self._target or self.active.target

    @property
    def shown(self) -> Trial | None:
        """The one that the threshold and the figures belong to."""
        return self.in_force and (self.retrained or self.in_force)

    @property
    def curves(self) -> tuple[Measurement, Measurement | None] | None:
        if self.in_force is None:
            return None
        return self.in_force.measurement, self.retrained.measurement if self.retrained else None

    @property
    def retraining(self) -> bool:
        return self._edit_timer.isActive() or self._job is not None

    @property
    def changed(self) -> bool:
        return bool(self._target or self.parameters) and not self.spent

    def load(self) -> None:
        """Measures the site again, and keeps what is being tried."""
        site, retrained = self.context.site, None if self.spent else self.retrained
        self.context.jobs.query(lambda: _load(site, retrained), self._take, owner=self, key="load")

    def _take(self, loaded: Loaded) -> None:
        self.study, self.in_force, again, self.versions, self.can_undo = loaded
        if again and self.retrained and again.verifier is self.retrained.verifier:
            self.retrained = again
        self.loaded.emit()
        spent, self.spent = self.spent, False
        (self.discard if spent else self._redraw)()

    def set_target(self, target: Target) -> None:
        self._target = None if target == self.active.target else target
        self.threshold = (self.retrained.verifier if self.retrained else self.active).threshold_for(
            self.target
        )
        self.threshold_changed.emit()

    def set_parameters(self, parameters: Parameters | None) -> None:
        """Retrains, or with None goes back to the verifier in force. An earlier retraining is cancelled."""
        self._stop()
        self.parameters, self.problem = parameters, ""
        if self.parameters:
            self._edit_timer.start()
            self.retraining_changed.emit()
        else:
            self.retrained = None
            self._redraw()

    def discard(self) -> None:
        self._target = None
        self.set_parameters(None)

    def _stop(self) -> None:
        self._edit_timer.stop()
        if self._job:
            self._job.cancel()
            self._job = None

    def _retrain(self) -> None:
        def ended() -> None:
            if self._job is job:  # else a newer edit has taken over
                self._job = None
                if not (self.retrained and self.retrained.verifier.parameters == self.parameters):
                    self.retrained, self.problem = None, self.problem or self.tr("Retraining was cancelled.")
                self._redraw()

        self._job = job = self.context.jobs.start(
            self.tr("Retraining"),
            partial(self.study.retrain, self.parameters),
            partial(setattr, self, "retrained"),
            owner=self,
            on_error=partial(setattr, self, "problem"),
            on_end=ended,
        )

    def _redraw(self) -> None:
        self.set_target(self.target)
        self.curves_changed.emit()
        self.retraining_changed.emit()
