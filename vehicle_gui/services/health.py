"""How each camera is doing, and the files that could not be read."""

from datetime import UTC, datetime, timedelta

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.health import CameraHealth, Problem, Status
from vehicle_gui.services.site import Site
from vehicle_gui.store import camera_states, cameras, uploads
from vehicle_gui.store.camera_states import CameraState

HEARTBEAT = timedelta(seconds=30)  # how often a watch says that it is alive
_READ_RATE_OVER = 200  # sightings


def camera_health(site: Site) -> list[CameraHealth]:
    """By name."""
    found = []
    with site.db.read() as c:
        states, problem_counts = camera_states.all_states(c), uploads.problem_counts(c)
        for camera in cameras.all_cameras(c):
            state, now = states[camera.id], datetime.now(UTC)
            frames, sightings = camera_states.totals(c, camera.id)
            last = camera_states.last_frame(c, camera.id)
            # A camera that has fallen silent shows it; an archive shows its own last day.
            until = last if last and not now - timedelta(days=1) < last < now else now
            found.append(
                CameraHealth(
                    camera=camera,
                    status=_status(camera, state),
                    offline_reason=state.offline_reason,
                    frames=frames,
                    sightings=sightings,
                    last_frame=last,
                    frames_per_hour=camera_states.frames_per_hour(c, camera.id, until, 24),
                    read_rate=camera_states.read_rate(c, camera.id, _READ_RATE_OVER),
                    backlog=state.backlog,
                    problems=problem_counts.get(camera.id, 0),
                    clock_offset=state.clock_offset,
                )
            )
    return found


def is_watched(state: CameraState) -> bool:
    return bool(state.heartbeat and datetime.now(UTC) - state.heartbeat < 4 * HEARTBEAT)


def _status(camera: Camera, state: CameraState) -> Status:
    if camera.paused:
        return "paused"
    if state.offline_reason:
        return "offline"
    return "watched" if is_watched(state) else "idle"


def problems(site: Site, camera_id: int | None = None, limit: int | None = None) -> list[Problem]:
    """Newest first. A file is listed until it can be read, or is gone."""
    with site.db.read() as c:
        return uploads.list_problems(c, camera_id, limit)


def retry(site: Site, camera_id: int | None = None, file: str | None = None) -> int:
    """Has problem files read again: at once by a watch, else by the next scan. Returns how many."""
    total = 0
    with site.db.write() as c:
        for camera in cameras.all_cameras(c):
            if camera_id in (None, camera.id) and (count := uploads.try_again(c, camera.id, file)):
                camera_states.update(c, camera.id, retries=camera_states.get(c, camera.id).retries + 1)
                total += count
    return total


def clock_offsets(site: Site) -> dict[int, float]:
    """Seconds that each camera's clock is ahead, by camera id, where that is known."""
    with site.db.read() as c:
        return camera_states.clock_offsets(c)
