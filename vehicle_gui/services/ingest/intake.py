"""Reads waiting uploads, has them analysed and stores them, a round at a time."""

from __future__ import annotations

import hashlib
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TYPE_CHECKING

from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services.ingest import writer
from vehicle_gui.services.ingest.backlog import Backlog, Waiting
from vehicle_gui.services.ingest.clips import Clip
from vehicle_gui.services.ingest.crashes import Markers
from vehicle_gui.services.ingest.outcomes import Outcome, Picture
from vehicle_gui.services.ingest.survey import place_of
from vehicle_gui.services.ingest.workers import Job, Workers, start_workers
from vehicle_gui.services.site import Site
from vehicle_gui.sources import limits
from vehicle_gui.store import frames, uploads
from vehicle_gui.store.database import Connection, explained
from vehicle_gui.store.uploads import Place
from vehicle_gui.vision.images import exif_time

if TYPE_CHECKING:
    from vehicle_gui.vision.make_model.classifier import Classifier

_BATCH_SECONDS = 0.5  # the most work that a kill undoes
_ROUND_BYTES = 200 * limits.MB  # bounds the memory if storing is slower than analysing
_READ_AHEAD, _READ_AHEAD_SECONDS = 16, 0.02  # at most


@dataclass
class _Round:
    """Shared with joblib's thread, which draws the jobs."""

    ready: deque[Outcome] = field(default_factory=deque)  # to be stored
    later: list[Waiting] = field(default_factory=list)  # to go back into the backlog
    under_way: set[str | Place] = field(default_factory=set)  # pictures and uploads
    size: int = 0  # bytes read


class Intake:
    def __init__(self, site: Site, backlog: Backlog, workers: Workers, markers: Markers, progress: Progress):
        self._site, self._backlog, self._workers = site, backlog, workers
        self._markers, self._progress = markers, progress
        self._clip: Clip | None = None
        self._done = self._total = 0  # uploads, since the backlog was last empty
        self._unreadable: dict[str, str] = {}  # reasons by content, for the copies of a broken file
        self.urgent_plates: set[int] = set()  # of frames that a watch saw arrive; the watch empties it

    @property
    def left(self) -> int:
        return len(self._backlog) + bool(self._clip)

    def drop(self, camera_id: int) -> None:
        self._backlog.drop(camera_id)
        if self._clip and self._clip.upload.camera.id == camera_id:
            self._clip = None

    def round(self, seconds: float, classifier: Classifier | None, summary: ScanSummary) -> None:
        """Works for about this long. Whatever was begun is stored, even when cancelled."""
        self._workers.use(classifier)
        deadline = time.monotonic() + seconds

        def go_on() -> bool:
            return time.monotonic() < deadline and not self._progress.cancelled()

        self._total = self._done + self.left
        self._report()
        self._pictures(go_on, summary)
        if self._clip and go_on():
            outcome, over = self._clip.advance(self._workers, go_on)
            self._write([outcome], summary, counted=over)
            if over:
                self._clip = None
        if not self.left:
            self._done = 0
            self._unreadable.clear()

    def _pictures(self, go_on: Callable[[], bool], summary: ScanSummary) -> None:
        state, written = _Round(), time.monotonic()
        ready = state.ready
        try:
            with closing(self._workers.analyse(self._jobs(go_on, state))) as answers:
                for outcome, answer in answers:
                    if isinstance(answer, UnreadableError):
                        self._unreadable[outcome.pictures[0].frame.sha256] = str(answer)
                    if isinstance(answer, Exception):
                        outcome.pictures = []
                        outcome.fail(answer)
                    else:
                        outcome.pictures[0].analysis = answer
                    ready.append(outcome)
                    if time.monotonic() - written > _BATCH_SECONDS:
                        written = time.monotonic()
                        self._write([ready.popleft() for _ in range(len(ready))], summary)
            self._write(list(ready), summary)
        finally:
            for waiting in state.later:
                self._backlog.put_back(waiting)

    def _write(self, outcomes: list[Outcome], summary: ScanSummary, counted: bool = True) -> None:
        self.urgent_plates |= writer.write(self._site, outcomes, summary)
        self._backlog.miss(outcome.upload for outcome in outcomes if outcome.gone)
        self._done += len(outcomes) * counted
        self._report()

    def _report(self) -> None:
        self._progress.report("Reading frames", self._done, max(self._done, self._total))

    def _jobs(self, go_on: Callable[[], bool], state: _Round) -> Iterator[tuple[Outcome, Job]]:
        """The new pictures. A few are read at a time, which costs less than half as much as one by one."""
        turns = self._turns(go_on, state)
        for first in turns:
            jobs, until = [], time.monotonic() + _READ_AHEAD_SECONDS
            with self._site.db.read() as c:
                for waiting in chain([first], islice(turns, _READ_AHEAD - 1)):
                    jobs += self._sort_out(c, waiting, state)
                    if time.monotonic() > until:
                        break
            yield from jobs

    def _turns(self, go_on: Callable[[], bool], state: _Round) -> Iterator[Waiting]:
        while state.size < _ROUND_BYTES and go_on() and (waiting := self._backlog.pop()):
            # One video at a time, and only new pictures go ahead of it.
            if not self._clip or (waiting.arrived and not waiting.upload.is_video):
                yield waiting
                continue
            state.later.append(waiting)
            if not waiting.arrived:
                return

    def _sort_out(self, c: Connection, waiting: Waiting, state: _Round) -> list[tuple[Outcome, Job]]:
        """Its job, if it needs one now."""
        outcome, place = Outcome(waiting.upload, waiting.arrived), place_of(waiting.upload)
        if place in state.under_way:  # a companion has come; the next round knows what its event gave
            state.later.append(waiting)
            return []
        state.under_way.add(place)
        try:
            with explained(self._site.db.name):
                job = self._prepare(c, outcome)
        except Exception as error:
            job, outcome.pictures = None, []
            outcome.fail(error)
        state.size += sum(len(picture.data) for picture in outcome.pictures)
        if job and job.marker not in state.under_way:
            state.under_way.add(job.marker)
            return [(outcome, job)]
        if job:
            state.later.append(waiting)  # a copy; the next round knows its picture
        elif not (self._clip and self._clip.upload is waiting.upload):
            state.ready.append(outcome)
        return []

    def _prepare(self, c: Connection, outcome: Outcome) -> Job | None:
        """None if the upload needs no analysis, or is a video."""
        upload = outcome.upload
        if seen := uploads.seen(c, place_of(upload)):
            outcome.role = seen.role
            if seen.stamp == upload.stamp:  # found again while it was under way
                outcome.finished = False
                return None
            if seen.role not in (None, upload.name.role):  # a companion gave the sighting
                return None
        upload.refuse_if_unusable()
        outcome.read_sidecar()
        if upload.is_video:
            self._clip = Clip(outcome, self._markers, self._progress)
            return None
        data = limits.read_within(upload.path, limits.IMAGE_BYTES)
        job = Job(upload.camera, hashlib.sha256(data).hexdigest(), data)
        if reason := self._unreadable.get(job.sha256):
            raise UnreadableError(reason)
        exif = None if outcome.sidecar.time or upload.name.time else exif_time(data)
        outcome.pictures = [Picture(outcome.frame(job.sha256, upload.time(outcome.sidecar, exif)), data)]
        return None if frames.has_frame(c, upload.camera.id, job.sha256) else job


@contextmanager
def start_intake(site: Site, backlog: Backlog, progress: Progress, scheduler: str | None) -> Iterator[Intake]:
    markers = Markers(site.folder)
    with start_workers(markers, progress, scheduler) as workers:
        yield Intake(site, backlog, workers, markers, progress)
