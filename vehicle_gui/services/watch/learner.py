"""Recalibrates, retrains and judges old frames on a thread beside the watch, so that no new frame waits."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue

from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import calibrate, cases, make_model
from vehicle_gui.services.alerts import end_alert, raise_alert
from vehicle_gui.services.site import Site

log = logging.getLogger(__name__)

_LEARN_SECONDS = 30.0
_JUDGE_SECONDS = 5.0  # others change plates and thresholds too
_RELABEL_AT_MOST = 2000


class Learner:
    def __init__(self, site: Site, catching_up: Callable[[], bool]) -> None:
        self._site, self._catching_up = site, catching_up
        self._asked, self._stop = threading.Event(), threading.Event()
        self._progress = Progress(cancelled=self._stop.is_set)
        self._changed: SimpleQueue[int] = SimpleQueue()
        self._failures: dict[str, str] = {}

    def ask(self) -> None:
        """Has it learn and judge now."""
        self._asked.set()

    def take_changed_cases(self) -> int:
        return sum(self._changed.get() for _ in range(self._changed.qsize()))

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._run, name="learner")
        thread.start()
        try:
            yield
        finally:
            self._stop.set()
            self._asked.set()
            thread.join()

    def _run(self) -> None:
        site, progress, learnt = self._site, self._progress, time.monotonic()
        with suppress(CancelledError):
            while True:
                due = self._asked.wait(_JUDGE_SECONDS) or time.monotonic() - learnt > _LEARN_SECONDS
                if due:
                    self._asked.clear()
                    self._try("Calibration", lambda: calibrate.calibrate_if_due(site, progress))
                    self._try(
                        "Teaching make and model",
                        lambda: make_model.train_if_due(site, progress, _RELABEL_AT_MOST),
                    )
                    learnt = time.monotonic()
                # As in a scan, a backlog is judged once the site has learnt from it.
                if due or not self._catching_up():
                    self._try(
                        "Checking plates", lambda: self._changed.put(cases.update_cases(site, progress))
                    )

    def _try(self, name: str, work: Callable[[], object]) -> None:
        self._progress.check()
        try:
            work()
            end_alert(self._site, "learning", name)
            self._failures.pop(name, None)
        except CancelledError:
            raise
        except Exception as error:
            if self._failures.get(name) != explanation(error):
                log.exception("%s failed", name)
            self._failures[name] = explanation(error)
            with suppress(UserError):
                raise_alert(self._site, "learning", name, f"{name} failed. {explanation(error)}")


def explanation(error: Exception) -> str:
    return str(error) if isinstance(error, UserError) else f"The log says more ({type(error).__name__})."
