"""Alerts for cameras that are offline or silent, and for a watch that stopped."""

from datetime import UTC, datetime, timedelta

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.services.alerts import end_alert, raise_alert
from vehicle_gui.services.health import is_watched
from vehicle_gui.services.site import Site
from vehicle_gui.store import camera_states, cameras
from vehicle_gui.store.camera_states import CameraState

OFFLINE_FOR = timedelta(minutes=1)  # shares blink; only a lasting outage is worth an operator's time
SILENT_FOR = timedelta(hours=2)  # at least
_SILENT_WITHOUT_HISTORY = timedelta(days=1)
_HISTORY_HOURS = 8 * 24  # takes in a weekend, whichever day it is


def check_cameras(site: Site) -> None:
    """Raises and ends the cameras' alerts. A window that does not itself watch may call it too."""
    with site.db.read() as c:
        states = camera_states.all_states(c)
        working = [camera for camera in cameras.all_cameras(c) if not camera.paused]
    now = datetime.now(UTC)
    for camera in working:
        state, key = states[camera.id], str(camera.id)
        if not state.offline_since:
            end_alert(site, "offline", key)
        elif now - state.offline_since >= OFFLINE_FOR:
            raise_alert(site, "offline", key, f'Camera "{camera.name}": {state.offline_reason}')
        if not is_watched(state):
            report_lapse(site, state)
        elif not state.last_upload or now - state.last_upload < SILENT_FOR:
            end_alert(site, "silent", key)
        elif not (state.offline_since or state.backlog) and now - state.last_upload > _usual_silence(
            site, camera
        ):
            text = f'The camera "{camera.name}" has sent no frame since {_local(state.last_upload)}.'
            raise_alert(site, "silent", key, text)


def report_lapse(site: Site, state: CameraState) -> None:
    """For a camera that nobody watches: if a heartbeat is left, its watch did not stop in order."""
    if state.heartbeat:
        # To the minute, so that the cameras of one watch share an alert.
        since = _local(state.heartbeat)
        text = f"Watching stopped without warning at about {since}. Later files are read when it resumes."
        raise_alert(site, "watching", since, text)


def _usual_silence(site: Site, camera: Camera) -> timedelta:
    """Half as long again as the longest lull of its last week: a gate may be shut for the weekend."""
    with site.db.read() as c:
        last = camera_states.last_frame(c, camera.id) or datetime.now(UTC)
        counts = camera_states.frames_per_hour(c, camera.id, last, _HISTORY_HOURS)
    hours = "".join("#" if count else "." for count in counts).lstrip(".")
    longest = timedelta(hours=1.5 * (max(map(len, hours.split("#"))) + 1))
    return longest if len(hours) >= 24 else max(longest, _SILENT_WITHOUT_HISTORY)


def _local(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"
