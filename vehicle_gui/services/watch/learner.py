"""Recalibrates and retrains on a thread beside the watch, so that no new frame waits for either."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import calibrate, make_model
from vehicle_gui.services.alerts import end_alert, raise_alert
from vehicle_gui.services.site import Site

log = logging.getLogger(__name__)

_EVERY_SECONDS = 30.0
_RELABEL_AT_MOST = 2000


class Learner:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._asked, self._stop = threading.Event(), threading.Event()
        self._lock = threading.Lock()
        self.busy = False  # with what was asked

    def ask(self) -> None:
        """Has it look now whether anything is due."""
        with self._lock:
            self.busy = True
            self._asked.set()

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
        site, progress = self._site, Progress(cancelled=self._stop.is_set)
        with suppress(CancelledError):
            while True:
                self._asked.wait(_EVERY_SECONDS)
                self._asked.clear()
                progress.check()
                self._try("Calibration", lambda: calibrate.calibrate_if_due(site, progress))
                self._try(
                    "Teaching make and model",
                    lambda: make_model.train_if_due(site, progress, _RELABEL_AT_MOST),
                )
                with self._lock:
                    self.busy = self._asked.is_set()

    def _try(self, name: str, work: Callable[[], object]) -> None:
        try:
            work()
            end_alert(self._site, "learning", name)
        except CancelledError:
            raise
        except Exception as error:
            log.exception("%s failed", name)
            with suppress(UserError):
                raise_alert(self._site, "learning", name, f"{name} failed. {explanation(error)}")


def explanation(error: Exception) -> str:
    return str(error) if isinstance(error, UserError) else f"The log says more ({type(error).__name__})."
