"""Fans analysis out through joblib: to a thread per core here, or to a Dask cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from joblib import Parallel, delayed, parallel_config

from vehicle_gui.domain.cameras import Camera, VisionSettings
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.vehicles import FrameAnalysis
from vehicle_gui.services import analysis
from vehicle_gui.services.ingest import crashes

if TYPE_CHECKING:
    from vehicle_gui.services.make_model import Classifier

Tag = TypeVar("Tag")
Answer = FrameAnalysis | Exception

CLUSTER_PATIENCE = 180  # seconds without an answer


@dataclass(frozen=True)
class Job:
    camera: Camera
    sha256: str
    data: bytes

    @property
    def marker(self) -> str:
        return f"{self.camera.id}-{self.sha256}"


class Workers:
    """One thread per core."""

    def __init__(self, parallel: Parallel, markers: crashes.Markers, progress: Progress) -> None:
        self._parallel, self._markers, self._progress = parallel, markers, progress
        self.classifier: Classifier | None = None

    def analyse(self, jobs: Iterable[tuple[Tag, Job]]) -> Generator[tuple[Tag, Answer], None, None]:
        """In order. `jobs` is drawn from as workers come free, on any thread."""
        sent: deque[tuple[Tag, Job]] = deque()
        wanted = True

        def calls() -> Iterator[Any]:
            for tag, job in jobs:
                sent.append((tag, job))
                yield self._call(job)
                if not wanted:
                    return

        answers = self._answers(calls(), sent)
        try:
            for answer in answers:
                yield sent.popleft()[0], answer
        finally:
            # No thread may still be inside a network when the caller goes on to exit.
            wanted = False
            with suppress(Exception):
                deque(answers, maxlen=0)

    def _call(self, job: Job) -> Any:
        return delayed(self._guarded)(job)

    def _answers(self, calls: Iterator[Any], sent: deque[tuple[Tag, Job]]) -> Iterator[Answer]:
        return self._parallel(calls)

    def _guarded(self, job: Job) -> Answer:
        if self._markers.left(job.marker):
            return self._isolated(job)
        with self._markers.marked(job.marker):
            return _attempt(job.data, job.camera.vision, self.classifier)

    def _isolated(self, job: Job) -> Answer:
        arguments = job.data, job.camera.vision, self.classifier
        try:
            answer = crashes.isolated(self._progress, crashes.PATIENCE, analysis.analyse, *arguments)
        except Exception as error:
            return error  # its marker stays, so that it is never read in our own process
        self._markers.remove(job.marker)
        return answer


class _ClusterWorkers(Workers):
    def _call(self, job: Job) -> Any:
        return delayed(_attempt_on_cluster)(job.data, job.camera.vision, _Parcel(self.classifier))

    def _answers(self, calls: Iterator[Any], sent: deque[tuple[Tag, Job]]) -> Iterator[Answer]:
        from distributed import KilledWorker

        try:
            yield from self._parallel(calls)
        except KilledWorker:
            # Dask has seen several workers die over one task. Which of those under way is to blame?
            for _, job in list(sent):
                yield self._isolated(job)
        except UserError:
            raise
        except Exception as error:
            raise UserError(
                f"The Dask cluster stopped answering ({type(error).__name__})."
                " What was read is stored; scan again to go on."
            ) from error


@dataclass(frozen=True, slots=True)
class _Parcel:
    """Hides its content from joblib, which would put it on one worker and lose it if that one died."""

    classifier: Classifier | None


def _attempt(data: bytes, settings: VisionSettings, classifier: Classifier | None) -> Answer:
    try:
        return analysis.analyse(data, settings, classifier)
    except Exception as error:
        return error


def _attempt_on_cluster(data: bytes, settings: VisionSettings, parcel: _Parcel) -> Answer:
    import cv2

    cv2.setNumThreads(1)
    return _attempt(data, settings, parcel.classifier)


@contextmanager
def start_workers(markers: crashes.Markers, progress: Progress, scheduler: str | None) -> Iterator[Workers]:
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(_client(scheduler))
            with parallel_config(backend="dask", wait_for_workers_timeout=30):
                parallel = Parallel(-1, return_as="generator", batch_size=1, timeout=CLUSTER_PATIENCE)
            yield _ClusterWorkers(parallel, markers, progress)
        else:
            parallel = Parallel(-1, backend="threading", return_as="generator", batch_size=1)
            yield Workers(stack.enter_context(parallel), markers, progress)


def _client(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UserError("A cluster needs Dask. Install it with: pip install 'vehicle-gui[cluster]'") from None
    try:
        return Client(scheduler, timeout=10, set_as_default=True)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {scheduler}.") from error
