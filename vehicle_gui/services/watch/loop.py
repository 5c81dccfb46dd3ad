"""The watch itself: takes in what the lookouts find, and keeps the cases up to date."""

import logging
import time
from collections.abc import Callable
from contextlib import closing, suppress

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

log = logging.getLogger(__name__)

ROUND_SECONDS = 0.6
RECOVERY_SECONDS = 5.0
_RECOVERED_SECONDS = 60.0
_MUSTER_SECONDS = 1.0
_CASES_SECONDS = 5.0  # others change plates and thresholds too
_BACKLOG_CASES_SECONDS = 60.0
_OLD_PLATES = 200  # judged again each round, after a recalibration


def watch(
    site: Site,
    progress: Progress,
    on_change: Callable[[ScanSummary], None] = lambda summary: None,
    scheduler: str | None = None,
) -> None:
    """Returns when cancelled. `on_change` is called, on this thread, whenever there is news.

    A full disk or a lost database does not end it: it raises an alert, waits, and goes on.
    """
    backlog, learner = Backlog(), Learner(site)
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
        self._mustered = self._judged = 0.0
        self._unjudged = False  # frames of a backlog whose cases wait for its end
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
        arrivals = intake.arrivals
        if intake.left:
            intake.round(ROUND_SECONDS, self._classifier(), summary)
            summary.seconds = time.monotonic() - started
            self._unjudged |= bool(summary.frames)
            if not intake.left:
                if self._unjudged and intake.arrivals == arrivals:
                    self._learner.ask()
                self._progress.report("Watching", 0, 0)
        # Old files are judged once the site has learnt from them, as in a scan. New ones do not wait.
        waiting = intake.left or self._learner.busy
        interval = _BACKLOG_CASES_SECONDS if waiting else 0 if self._unjudged else _CASES_SECONDS
        if intake.arrivals > arrivals or time.monotonic() - self._judged >= interval:
            summary.cases = cases.update_cases(
                self._site, Progress(cancelled=self._progress.cancelled), sweep=_OLD_PLATES
            )
            self._judged, self._unjudged = time.monotonic(), False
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

    def _classifier(self) -> make_model.Classifier | None:
        """A damaged model must not stop the search for clones."""
        try:
            classifier = make_model.active_classifier(self._site)
        except UserError as error:
            raise_alert(self._site, "learning", "classifier", f"Make and model are not being named. {error}")
            return None
        end_alert(self._site, "learning", "classifier")
        return classifier
