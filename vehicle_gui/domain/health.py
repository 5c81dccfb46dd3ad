"""How scanning and the cameras are doing."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from vehicle_gui.domain.cameras import Camera

# A camera whose clock is further off than this, in seconds, shows a warning.
CLOCK_TOLERANCE = 120

Status = Literal["paused", "offline", "watched", "idle"]


@dataclass
class ScanSummary:
    """What a scan did, or a watch since its last report."""

    frames: int = 0
    sightings: int = 0
    duplicates: int = 0  # files whose picture the site already had
    untimed: int = 0  # frames with no time but their file's
    problems: int = 0
    cases: int = 0  # opened, changed or closed
    backlog: int = 0  # files still waiting
    seconds: float = 0.0
    offline: dict[str, str] = field(default_factory=dict)  # the reason, by camera name
    held: list[str] = field(default_factory=list)  # cameras that another scanner takes in
    failure: str | None = None  # why a watch is held up, for as long as it is

    @property
    def frames_per_second(self) -> float:
        return self.frames / self.seconds if self.seconds else 0.0


@dataclass(frozen=True)
class Problem:
    camera_id: int
    camera: str
    file: str
    reason: str
    time: datetime


@dataclass(frozen=True)
class CameraHealth:
    camera: Camera
    status: Status
    offline_reason: str | None
    frames: int
    sightings: int
    last_frame: datetime | None
    frames_per_hour: tuple[int, ...]  # 24, oldest first; up to now, or up to a last frame of another day
    read_rate: float | None  # the share of the latest sightings that have a sure plate
    backlog: int
    problems: int
    clock_offset: float | None  # seconds that the camera's clock is ahead; None until it is known

    @property
    def clock_warning(self) -> bool:
        return abs(self.clock_offset or 0) > CLOCK_TOLERANCE
