"""Keeps a lookout on each camera that this watch holds, as cameras are added, edited and let go."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from vehicle_gui.domain.errors import UserError
from vehicle_gui.services import camera_alerts
from vehicle_gui.services.health import HEARTBEAT
from vehicle_gui.services.ingest.backlog import Backlog
from vehicle_gui.services.site import Site
from vehicle_gui.services.watch.lookout import Lookout
from vehicle_gui.store import camera_states, cameras
from vehicle_gui.store.camera_locks import camera_locks


class Crew:
    def __init__(self, site: Site, backlog: Backlog, drop: Callable[[int], None]) -> None:
        """`drop` forgets a camera's waiting uploads."""
        self._site, self._backlog, self._drop = site, backlog, drop
        self._locks = camera_locks(site.db, site.folder)
        self._lookouts: dict[int, Lookout] = {}
        self._retries: dict[int, int] = {}
        self._beat_at = 0.0
        self.held_by_others: list[str] = []

    @property
    def offline(self) -> dict[str, str]:
        return {one.camera.name: reason for one in self._lookouts.values() if (reason := one.survey.offline)}

    def muster(self) -> None:
        """A camera that another scanner holds is tried again each time, so that a second watch stands by."""
        with self._site.db.read() as c:
            wanted = {camera.id: camera for camera in cameras.all_cameras(c) if not camera.paused}
            states = camera_states.all_states(c)
        ours = {camera_id for camera_id in wanted if self._locks.hold(camera_id)}
        self.held_by_others = [camera.name for camera in wanted.values() if camera.id not in ours]
        for camera_id in self._lookouts.keys() - ours:
            self._dismiss(camera_id)
            if camera_id not in wanted:
                self._let_go(camera_id)
        for camera_id in ours:
            camera, state, lookout = wanted[camera_id], states[camera_id], self._lookouts.get(camera_id)
            if lookout is None:
                camera_alerts.report_lapse(self._site, state)
                self._beat_at = 0.0
            elif lookout.camera != camera or self._retries.get(camera_id) != state.retries:
                self._dismiss(camera_id)
            elif lookout.hung:
                lookout.survey.set_offline(f"The folder {camera.folder} does not answer.")
            if camera_id not in self._lookouts:
                self._lookouts[camera_id] = Lookout(self._site, camera, self._backlog, len(ours))
                self._lookouts[camera_id].start()
                self._retries[camera_id] = state.retries
            self._lookouts[camera_id].cameras = len(ours)
        due = time.monotonic() >= self._beat_at
        if due or any(states[camera_id].backlog != self._backlog.of_camera(camera_id) for camera_id in ours):
            now = datetime.now(UTC)
            with self._site.db.write(durable=False) as c:
                for camera_id in ours:
                    camera_states.update(
                        c, camera_id, heartbeat=now, backlog=self._backlog.of_camera(camera_id)
                    )
        if due:
            self._beat_at = time.monotonic() + HEARTBEAT.total_seconds()
            camera_alerts.check_cameras(self._site)

    def look_again(self) -> None:
        """For uploads that left the backlog and could not be stored. It takes effect at the next muster."""
        self._retries.clear()

    def close(self) -> None:
        for lookout in self._lookouts.values():
            lookout.stop()
        for camera_id in list(self._lookouts):
            self._dismiss(camera_id)
            with suppress(UserError):  # with the disk full, the next start reports a lapse
                self._let_go(camera_id)
        self._locks.close()

    def _dismiss(self, camera_id: int) -> None:
        lookout = self._lookouts.pop(camera_id)
        lookout.stop()
        lookout.join()
        self._drop(camera_id)

    def _let_go(self, camera_id: int) -> None:
        try:
            with self._site.db.write() as c:
                camera_states.update(c, camera_id, heartbeat=None)
        finally:
            self._locks.release(camera_id)
