"""Frames to store, stored sightings, and the filter that searches them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from vehicle_gui.domain.plates import PlateRead
from vehicle_gui.domain.vehicles import Detection, View

TimeSource = Literal["sidecar", "name", "exif", "file"]


@dataclass(frozen=True)
class NewFrame:
    camera_id: int
    sha256: str  # of the image, or of a video's still
    file: str
    time: datetime
    time_source: TimeSource
    time_ambiguous: bool = False
    picture_index: int = 0


@dataclass(frozen=True)
class Sighting:
    """One vehicle in one frame."""

    id: int
    frame_id: int
    frame_sha256: str  # of the picture: the key of the kept frame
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


@dataclass(frozen=True)
class SightingFilter:
    """Empty fields match everything."""

    plate: str = ""  # `?` stands for one character and `*` for any number
    look_alikes: bool = True  # also match D or Q for 0, Z for 2, S for 5, G for 6 and B for 8
    one_off: bool = False  # also match plates with one character more, fewer or different
    camera_id: int | None = None
    since: datetime | None = None
    until: datetime | None = None  # exclusive
    make_model: str | None = None
    colour: str | None = None
    view: View | None = None

    @property
    def pattern(self) -> str:
        """`plate`, with the full-width wildcards of Chinese keyboards made plain."""
        return self.plate.translate(str.maketrans("＊？", "*?"))

    @property
    def has_wildcards(self) -> bool:
        return "*" in self.pattern or "?" in self.pattern


EVERY_SIGHTING = SightingFilter()
