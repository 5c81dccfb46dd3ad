"""Looks for one camera's new files, on a thread of its own: a share that hangs holds up no other camera."""

import logging
import os
import threading
import time
from contextlib import suppress

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.errors import UserError
from vehicle_gui.services.ingest.backlog import FULL, Backlog
from vehicle_gui.services.ingest.survey import Survey
from vehicle_gui.services.site import Site
from vehicle_gui.services.watch.active_folders import VIDEO_QUIET, ActiveFolders
from vehicle_gui.sources.uploads import Upload

log = logging.getLogger(__name__)

POLL_SECONDS = 0.4
SWEEP_PAUSE = 60.0  # seconds between two sweeps of all folders
# Shares of one core, for all cameras together, that go on finding nothing new.
ACTIVE_SHARE = 0.01
SWEEP_SHARE = 0.015
_FIRST_CREDIT = 1.0  # seconds of a core, so that a small site is swept at once
_WALK_SECONDS = 0.2  # of each poll, at most
_YOUNG_SECONDS = 2.0  # a file this new may still be growing
_HUNG_SECONDS = 60.0


class Lookout:
    def __init__(self, site: Site, camera: Camera, backlog: Backlog, cameras: int = 1) -> None:
        """`cameras` is how many share the budget."""
        self.camera, self.cameras = camera, cameras
        self.survey = Survey(site, camera)
        self._backlog = backlog
        self._active = ActiveFolders(camera.folder)
        self._new_folders: list[str] = []
        self._sweep_at = 0.0
        self._credit = _FIRST_CREDIT / cameras
        self._polled_at = time.monotonic()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"lookout-{camera.id}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def join(self) -> None:
        """Gives up on a thread that hangs in a share."""
        self._thread.join(5)

    @property
    def hung(self) -> bool:
        return time.monotonic() - self._polled_at > _HUNG_SECONDS

    def _run(self) -> None:
        while True:
            try:
                self.poll()
            except UserError as error:  # the site's disk or server, of which the watch itself warns
                log.debug("Camera %s waits: %s", self.camera.name, error)
                self._start_over()
            except Exception:
                log.exception("Looking at camera %s failed", self.camera.name)
                self._start_over()
                self._stop.wait(SWEEP_PAUSE)
            if self._stop.wait(POLL_SECONDS):
                return

    def poll(self) -> None:
        now = time.monotonic()
        earned = (now - self._polled_at) * SWEEP_SHARE / self.cameras
        self._credit, self._polled_at = min(self._credit + earned, _FIRST_CREDIT / self.cameras), now
        if not self.survey.online():
            self._start_over()
            return
        # These were recycled, or the share blinked between two polls.
        lost, self._active.lost = self._active.lost, set()
        for folder in sorted(lost | self._backlog.take_missed_folders(self.camera.id)):
            self._visit([folder], just_arrived=False)
        for change in self._active.poll(ACTIVE_SHARE / self.cameras):
            self._new_folders += change.subfolders
            if change.names:
                self._offer(self.survey.new_among(change.listing, change.names), just_arrived=True)
        deadline = time.monotonic() + _WALK_SECONDS
        while self._new_folders and time.monotonic() < deadline:
            self._visit(self._new_folders, just_arrived=True)
        self._sweep(deadline)
        if self.survey.offline:
            self._start_over()

    def _start_over(self) -> None:
        """What waited in the backlog meanwhile could not be read, so everything is looked at again."""
        self._active = ActiveFolders(self.camera.folder)
        self.survey.to_walk, self._new_folders, self._sweep_at = [], [], 0.0
        self._credit = _FIRST_CREDIT / self.cameras

    def _sweep(self, deadline: float) -> None:
        """Walks all folders, the last names first. Only those with nothing new count against the budget."""
        survey = self.survey
        if not survey.to_walk and time.monotonic() >= self._sweep_at:
            survey.start_walk()
        while (
            survey.to_walk
            and self._credit > 0
            and self._backlog.of_camera(self.camera.id) < FULL / self.cameras
        ):
            started = time.thread_time()
            if not self._visit(survey.to_walk, just_arrived=False):
                self._credit -= time.thread_time() - started
            if not survey.to_walk:
                survey.end_walk()
                self._sweep_at = time.monotonic() + SWEEP_PAUSE
            if time.monotonic() >= deadline:
                return

    def _visit(self, folders: list[str], just_arrived: bool) -> bool:
        """Takes the last of `folders` and adds its subfolders. Says whether it held anything new."""
        visited = self.survey.visit(folders.pop())
        if visited is None:
            return False
        listing, new = visited
        folders += listing.subfolders
        unsettled = {os.path.basename(upload.path) for upload in new if _may_be_growing(upload)}
        self._offer(
            [upload for upload in new if os.path.basename(upload.path) not in unsettled], just_arrived
        )
        with suppress(OSError):  # gone again
            self._active.consider(listing, unsettled)
        return bool(new)

    def _offer(self, uploads: list[Upload], just_arrived: bool) -> None:
        if not self._stop.is_set():
            self._backlog.add(uploads, just_arrived)


def _may_be_growing(upload: Upload) -> bool:
    age = abs(time.time() - upload.version[1] / 1e9)
    return age < (VIDEO_QUIET if upload.is_video else _YOUNG_SECONDS)
