"""The watch itself: takes in what the lookouts find, and keeps the cases up to date."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import cases, make_model, upkeep
from vehicle_gui.services.alerts import end_alert, raise_alert
from vehicle_gui.services.ingest.backlog import Backlog
from vehicle_gui.services.ingest.intake import Intake, start_intake
from vehicle_gui.services.site import Site
from vehicle_gui.services.watch.crew import Crew
from vehicle_gui.services.watch.learner import Learner, explanation

if TYPE_CHECKING:
    from vehicle_gui.vision.make_model.classifier import Classifier

log = logging.getLogger(__name__)

ROUND_SECONDS = 0.6
RECOVERY_SECONDS = 5.0
_RECOVERED_SECONDS = 60.0
_MUSTER_SECONDS = 1.0


def watch(
    site: Site,
    progress: Progress,
    on_change: Callable[[ScanSummary], None] = lambda summary: None,
    scheduler: str | None = None,
) -> None:
    """Returns when cancelled. `on_change` is called, on this thread, whenever there is news.

    A full disk or a lost database does not end it: it raises an alert, waits, and goes on.
    """
    backlog = Backlog()
    learner = Learner(site, catching_up=lambda: bool(backlog))
    with (
        start_intake(site, backlog, progress, scheduler) as intake,
        learner.running(),
        upkeep.alongside(site),
        closing(Crew(site, backlog, intake.drop)) as crew,
        suppress(CancelledError),
    ):
        rounds, told = _Rounds(site, intake, crew, learner, progress), ScanSummary()
        while not progress.cancelled():
            summary = ScanSummary()
            try:
                rounds.next(summary)
            except CancelledError:
                raise
            except Exception as error:
                rounds.fail(error)
            summary.failure = rounds.failure
            summary.backlog, summary.offline, summary.held = intake.left, crew.offline, crew.held_by_others
            if _is_news(summary, told):
                on_change(told := summary)
            if not intake.left:
                backlog.filled.wait(0.25)


def _is_news(summary: ScanSummary, told: ScanSummary) -> bool:
    lasting = ("backlog", "offline", "held", "failure")
    happened = summary.frames or summary.duplicates or summary.problems or summary.cases
    return bool(happened) or any(getattr(summary, name) != getattr(told, name) for name in lasting)


class _Rounds:
    def __init__(self, site: Site, intake: Intake, crew: Crew, learner: Learner, progress: Progress) -> None:
        self._site, self._intake, self._crew, self._learner = site, intake, crew, learner
        self._progress = progress
        self._mustered = 0.0
        self._catching_up = False  # on frames whose cases wait for the backlog's end
        self.failure: str | None = None
        self._failed_at = 0.0

    def next(self, summary: ScanSummary) -> None:
        while self.failure and time.monotonic() < self._failed_at + RECOVERY_SECONDS:
            self._progress.check()
            time.sleep(0.1)
        started, intake = time.monotonic(), self._intake
        if started - self._mustered >= _MUSTER_SECONDS:
            self._crew.muster()
            self._mustered = started
        if intake.left:
            intake.round(ROUND_SECONDS, self._classifier(), summary)
            self._catching_up |= bool(summary.sightings and not intake.urgent_plates)
            summary.seconds = time.monotonic() - started
            if not intake.left:
                self._progress.report("Watching", 0, 0)
        if intake.urgent_plates:
            plate_ids, intake.urgent_plates = intake.urgent_plates, set()
            summary.cases = cases.update_plates(self._site, plate_ids)
        if self._catching_up and not intake.left:
            self._catching_up = False
            self._learner.ask()
        summary.cases += self._learner.take_changed_cases()
        if summary.frames or started > self._failed_at + _RECOVERED_SECONDS:
            self.failure = None
        if summary.frames:
            end_alert(self._site, "watching", "failure")

    def fail(self, error: Exception) -> None:
        if explanation(error) != self.failure:
            log.error("Watching is held up", exc_info=error)
        self.failure, self._failed_at, self._mustered = explanation(error), time.monotonic(), 0.0
        self._crew.look_again()
        with suppress(UserError):  # there may be no room even for the alert
            raise_alert(self._site, "watching", "failure", f"No frames are being taken in. {self.failure}")

    def _classifier(self) -> Classifier | None:
        """A damaged model must not stop the search for clones."""
        try:
            classifier = make_model.active_classifier(self._site)
        except UserError as error:
            raise_alert(self._site, "learning", "classifier", f"Make and model are not being named. {error}")
            return None
        end_alert(self._site, "learning", "classifier")
        return classifier
