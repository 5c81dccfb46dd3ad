"""A stored sighting: one vehicle in one frame."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from vehicle_gui.domain.plates import PlateRead
from vehicle_gui.domain.vehicles import Detection

TimeSource = Literal["sidecar", "name", "exif", "file"]


@dataclass(frozen=True)
class Sighting:
    id: int
    frame_id: int
    frame_sha256: str
    file: str  # the camera's own file
    camera_id: int
    camera: str
    time: datetime  # UTC
    time_source: TimeSource
    time_ambiguous: bool  # a local time that occurs twice when the clocks go back
    infrared: bool
    brightness: float
    detection: Detection
    plate_id: int | None
    plate: str | None  # as corrected, if it was
    read: PlateRead | None  # our own read, never changed
    camera_read: str | None
    doubtful: bool  # a weak or partial read, or the camera read another plate; False once corrected
    colour: str | None
    colour_confidence: float
    quality: float
    make_model: str | None
    make_model_confidence: float | None
    passage_id: int | None
