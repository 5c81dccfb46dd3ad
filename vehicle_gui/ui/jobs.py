"""Work off the GUI thread: quick queries, and long jobs that the operator can cancel.

Workers are handed only a number. The functions, and the widgets that they close over, stay in a
table that the GUI thread owns, so no Qt object ever loses its last reference on a worker.
"""

import itertools
import logging
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThreadPool, Signal
from shiboken6 import isValid

from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.ui.translation import tr

log = logging.getLogger(__name__)
T = TypeVar("T")

READ_THREADS = 6  # a share that hangs may hold one or two for minutes
WRITE_THREADS = 3  # apart, so that a verdict never waits behind a slow search
JOB_THREADS = 16  # jobs are few, and one must not wait for another that runs for hours


class Job:
    """A piece of work that is queued or running. `stage`, `done` and `total` are its last report."""

    def __init__(self, title: str, work: Callable[[Progress], Any], owner: QObject | None, key: Hashable):
        self.title = title
        self.work = work
        self.owner = owner
        self.key = key
        self.stage, self.done, self.total = "", 0, 0
        self.running = True
        self.endless = False
        self.report_queued = False
        self.on_result: Callable[[Any], object] | None = None
        self.on_progress: Callable[[str, int, int], object] | None = None
        self.on_error: Callable[[str], object] | None = None
        self.on_end: Callable[[], object] | None = None
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Stop at the next check of its progress. Its result is then not delivered."""
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()


class Jobs(QObject):
    """Every callback runs on the GUI thread, and none once its owner has been deleted."""

    changed = Signal()  # a titled job started, reported or ended
    failed = Signal(str)
    _ended = Signal(int)
    _reported = Signal(int)
    _relayed = Signal(object)

    def __init__(self, parent: QObject | None = None):
        super().__init__(parent)
        self._reads = QThreadPool(self, maxThreadCount=READ_THREADS)
        self._writes = QThreadPool(self, maxThreadCount=WRITE_THREADS)
        self._workers = QThreadPool(self, maxThreadCount=JOB_THREADS)
        self._numbers = itertools.count()
        self._jobs: dict[int, Job] = {}
        self._outcomes: dict[int, tuple[Any, Exception | None]] = {}
        self._closing = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._reported.connect(self._show_progress, Qt.ConnectionType.QueuedConnection)
        self._relayed.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def query(
        self,
        fn: Callable[[], T],
        on_result: Callable[[T], object] | None = None,
        owner: QObject | None = None,
        key: Hashable = None,
        on_error: Callable[[str], object] | None = None,
    ) -> Job:
        """A quick call. A newer one with the same owner and key supersedes it.

        Give a write no key: it then always runs, even if the window is closing.
        """
        job = Job("", lambda _: fn(), owner, key)
        job.on_result, job.on_error = on_result, on_error
        return self._submit(job, self._writes if key is None else self._reads)

    def start(
        self,
        title: str,
        fn: Callable[[Progress], T],
        on_result: Callable[[T], object] | None = None,
        on_progress: Callable[[str, int, int], object] | None = None,
        key: Hashable = None,
        owner: QObject | None = None,
        on_error: Callable[[str], object] | None = None,
        on_end: Callable[[], object] | None = None,
        endless: bool = False,
    ) -> Job:
        """Long work, shown in the status bar by its title. `on_end` follows success, failure and cancel."""
        job = Job(title, fn, owner, key)
        job.on_result, job.on_progress, job.on_error, job.on_end = on_result, on_progress, on_error, on_end
        job.endless = endless
        self._submit(job, self._workers)
        self.changed.emit()
        return job

    def relay(self, fn: Callable[..., object], owner: QObject) -> Callable[..., None]:
        """A function that a worker may call to have `fn` run on the GUI thread."""

        def guarded(*args: object) -> None:
            if isValid(owner):
                fn(*args)

        return lambda *args: self._relayed.emit(partial(guarded, *args))

    def shown(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.title]

    def stop_all(self, then: Callable[[], object]) -> None:
        """Cancel the jobs that are shown, and call `then` once they have ended."""
        stopping = self.shown()

        def check() -> None:
            if not any(job.running for job in stopping):
                self.changed.disconnect(check)
                then()

        for job in stopping:
            job.cancel()
        self.changed.connect(check)
        self.changed.emit()

    def reading(self, owner: QObject) -> bool:
        """Whether a query of this owner's is still to be answered."""
        return any(job.owner is owner and not job.title and not job.cancelled for job in self._jobs.values())

    def idle(self) -> bool:
        """Whether all work that has an end has been delivered."""
        return all(job.endless for job in self._jobs.values())

    def close(self, wait_ms: int = -1) -> bool:
        """Cancel the jobs, let queued writes finish, and say whether every worker has stopped."""
        self._closing = True
        for job in self._jobs.values():
            if job.title or job.key is not None:
                job.cancel()
        return all(pool.waitForDone(wait_ms) for pool in (self._writes, self._reads, self._workers))

    def _submit(self, job: Job, pool: QThreadPool) -> Job:
        if self._closing:
            job.running = False
            return job
        if job.key is not None:
            for older in self._jobs.values():
                if older.key == job.key and older.owner is job.owner:
                    older.cancel()
        number = next(self._numbers)
        self._jobs[number] = job
        pool.start(partial(self._run, number))
        return job

    def _run(self, number: int) -> None:
        self._outcomes[number] = self._attempt(number)
        self._ended.emit(number)

    def _attempt(self, number: int) -> tuple[Any, Exception | None]:
        job = self._jobs[number]

        def report(stage: str, done: int, total: int) -> None:
            job.stage, job.done, job.total = stage, done, total
            if not job.report_queued:
                job.report_queued = True
                self._reported.emit(number)

        progress = Progress(report, lambda: job.cancelled)
        try:
            progress.check()
            return job.work(progress), None
        except Exception as error:
            if not isinstance(error, UserError | CancelledError):
                log.exception("%s failed", job.title or "A query")
            elif self._closing and isinstance(error, UserError):
                log.warning("While the window was closing: %s", error)
            return None, error

    def _listening(self, job: Job) -> bool:
        return not self._closing and (job.owner is None or isValid(job.owner))

    def _show_progress(self, number: int) -> None:
        if job := self._jobs.get(number):
            job.report_queued = False
            if job.on_progress and not job.cancelled and self._listening(job):
                job.on_progress(job.stage, job.done, job.total)
            self.changed.emit()

    def _call(self, fn: Callable[[], object]) -> None:
        if not self._closing:
            fn()

    def _deliver(self, number: int) -> None:
        job = self._jobs.pop(number)
        result, error = self._outcomes.pop(number)
        job.running = False
        if job.title:
            self.changed.emit()
        if job.cancelled or self._closing or isinstance(error, CancelledError):
            pass
        elif error is not None:
            (job.on_error if job.on_error and self._listening(job) else self.failed.emit)(explain(error))
        elif job.on_result and self._listening(job):
            job.on_result(result)
        if job.on_end and self._listening(job):
            job.on_end()


def explain(error: BaseException) -> str:
    """One sentence for the operator."""
    if isinstance(error, UserError):
        return str(error)
    cause = str(error).partition("\n")[0] or type(error).__name__
    return tr("That did not work: {cause}. The site's log has the details.").format(cause=cause)
