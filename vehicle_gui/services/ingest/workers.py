"""Has pictures analysed, on this machine or on a cluster, so that none of them can stop the rest."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from joblib import delayed

from vehicle_gui.domain.cameras import Camera, VisionSettings
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.vehicles import FrameAnalysis
from vehicle_gui.services import analysis, cluster
from vehicle_gui.services.ingest import crashes

if TYPE_CHECKING:
    from vehicle_gui.vision.make_model.classifier import Classifier

Tag = TypeVar("Tag")
Answer = FrameAnalysis | Exception


@dataclass(frozen=True)
class Job:
    camera: Camera
    sha256: str
    data: bytes

    @property
    def marker(self) -> str:
        return f"{self.camera.id}-{self.sha256}"


class Workers:
    def __init__(self, run: cluster.Run, markers: crashes.Markers, progress: Progress) -> None:
        self._run, self._markers, self._progress = run, markers, progress
        self._classifier: Classifier | None = None

    def use(self, classifier: Classifier | None) -> None:
        self._classifier = classifier

    def analyse(self, jobs: Iterable[tuple[Tag, Job]]) -> Generator[tuple[Tag, Answer], None, None]:
        """In order. `jobs` is drawn from as workers come free, on any thread."""
        sent: deque[tuple[Tag, Job]] = deque()

        def calls() -> Iterator[Any]:
            for tag, job in jobs:
                sent.append((tag, job))
                yield self._call(job)

        try:
            with closing(self._run(calls())) as answers:
                for answer in answers:
                    yield sent.popleft()[0], answer
        except cluster.WorkersDiedError:
            for tag, job in list(sent):  # one of those under way is to blame
                yield tag, self._isolated(job)

    def _call(self, job: Job) -> Any:
        return delayed(self._guarded)(job)

    def _guarded(self, job: Job) -> Answer:
        if self._markers.left(job.marker):
            return self._isolated(job)
        with self._markers.marked(job.marker):
            return _attempt(job.data, job.camera.vision, self._classifier)

    def _isolated(self, job: Job) -> Answer:
        arguments = job.data, job.camera.vision, self._classifier
        try:
            answer = crashes.isolated(self._progress, crashes.PATIENCE, analysis.analyse, *arguments)
        except Exception as error:
            return error  # its marker stays, so that it is never read in our own process
        self._markers.remove(job.marker)
        return answer


class _ClusterWorkers(Workers):
    _published: str | None = None

    def use(self, classifier: Classifier | None) -> None:
        """It is far larger than a frame, so the scheduler keeps it and each worker fetches it once."""
        if classifier is not self._classifier:
            self._published = cluster.republish(self._published, classifier)
        super().use(classifier)

    def _call(self, job: Job) -> Any:
        return delayed(_attempt_on_cluster)(_release(), job.data, job.camera.vision, self._published)


@cache
def _release() -> str:
    from importlib import metadata

    return metadata.version("vehicle-gui")


def _attempt(data: bytes, settings: VisionSettings, classifier: Classifier | None) -> Answer:
    try:
        return analysis.analyse(data, settings, classifier)
    except Exception as error:
        return error


def _attempt_on_cluster(
    release: str, data: bytes, settings: VisionSettings, classifier_name: str | None
) -> Answer:
    import cv2

    if release != _release():  # its signatures could not be compared with the site's
        return UserError(f"A Dask worker has vehicle-gui {_release()}. Install {release} on every worker.")
    cv2.setNumThreads(1)
    return _attempt(data, settings, cluster.published(classifier_name))


@contextmanager
def start_workers(markers: crashes.Markers, progress: Progress, scheduler: str | None) -> Iterator[Workers]:
    with cluster.parallel(scheduler) as run:
        workers = (_ClusterWorkers if scheduler else Workers)(run, markers, progress)
        try:
            yield workers
        finally:
            with suppress(UserError):
                workers.use(None)
