"""A video, taken in a little at a time so that new pictures need not wait for its end."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.vehicles import FrameAnalysis, Vehicle
from vehicle_gui.services.ingest.crashes import PATIENCE, Markers, isolated
from vehicle_gui.services.ingest.outcomes import Outcome, Picture
from vehicle_gui.services.ingest.workers import Job, Workers
from vehicle_gui.sources import limits
from vehicle_gui.sources.video import Still, Video
from vehicle_gui.vision.tracking import Tracker

Seen = tuple[Still, Job, FrameAnalysis]


class Clip:
    """Stills are keyed by their own content, so reading a video again, or a longer copy, doubles nothing."""

    def __init__(self, outcome: Outcome, markers: Markers, progress: Progress) -> None:
        self.upload = upload = outcome.upload
        self._outcome, self._markers = outcome, markers
        self._marker = f"{upload.camera.id}-{upload.folder_key:x}-{upload.key:x}"
        if markers.left(self._marker):
            isolated(progress, PATIENCE + upload.version[0] / limits.MB * 10, _decode, upload.path)
        with markers.marked(self._marker):
            video = Video(upload.path)
        self._stills = video.stills()
        self._start = upload.time(outcome.sidecar)
        if self._start.source == "file":  # which is when the recording ended
            self._start = replace(self._start, utc=self._start.utc - timedelta(seconds=video.seconds))
        self._tracker: Tracker[Seen] = Tracker()
        self._ended = False
        self._error: Exception | None = None

    def advance(self, workers: Workers, go_on: Callable[[], bool]) -> tuple[Outcome, bool]:
        """The vehicles that have passed meanwhile, and whether the video is over."""
        passed = []
        for (still, job), answer in workers.analyse(self._jobs(go_on)):
            if isinstance(answer, Exception):
                self._error, self._ended = answer, True
            else:
                passed += self._tracker.add((still, job, answer), still.seconds, answer.vehicles)
        # Where the video is cut short, a vehicle still in view waits for the whole one.
        if self._ended and not self._error:
            passed += self._tracker.finish()
        outcome = replace(
            self._outcome, pictures=[self._picture(*one) for one in passed], finished=self._ended
        )
        if self._error:
            outcome.fail(self._error)
        return outcome, self._ended

    def _jobs(self, go_on: Callable[[], bool]) -> Iterator[tuple[tuple[Still, Job], Job]]:
        while not self._ended:
            with self._markers.marked(self._marker):
                try:
                    still = next(self._stills, None)
                except Exception as error:
                    still, self._error = None, error
            if still is None:
                self._ended = True
                return
            job = Job(self.upload.camera, hashlib.sha256(still.jpeg).hexdigest(), still.jpeg)
            yield (still, job), job
            if not go_on():
                return

    def _picture(self, seen: Seen, vehicles: list[Vehicle]) -> Picture:
        still, job, analysis = seen
        frame = self._outcome.frame(job.sha256, self._start, still.index, still.seconds)
        largest_first = sorted(vehicles, key=lambda vehicle: -vehicle.detection.box.area)
        return Picture(frame, still.jpeg, replace(analysis, vehicles=tuple(largest_first)))


def _decode(path: str) -> None:
    with suppress(UnreadableError):
        for _ in Video(path).stills():
            pass
