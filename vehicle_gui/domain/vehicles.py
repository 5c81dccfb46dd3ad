"""What the analysis of one frame finds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from vehicle_gui.domain.geometry import Box, Corners
from vehicle_gui.domain.plates import PlateRead

if TYPE_CHECKING:
    from vehicle_gui.domain.signature import Signature

View = Literal["front", "rear"]
COLOURS = ("black", "blue", "brown", "green", "red", "silver", "white", "yellow")


@dataclass(frozen=True)
class Detection:
    """Where one vehicle is. `face_box` may reach outside the frame; `box` does not."""

    box: Box
    face_box: Box
    plate_corners: Corners | None  # also for a plate that cannot be read
    confidence: float
    view: View
    view_confidence: float  # 0.5 to 1

    @property
    def plate_box(self) -> Box | None:
        return Box.around(self.plate_corners) if self.plate_corners else None


@dataclass(frozen=True)
class MakeModel:
    """A classifier's answer. `name` is None for a model that it was not taught."""

    name: str | None
    confidence: float
    top: tuple[tuple[str, float], ...]
    version: int


@dataclass(frozen=True)
class Vehicle:
    """One vehicle in one frame, before it is stored as a sighting."""

    detection: Detection
    plate: PlateRead | None
    colour: str | None  # one of COLOURS; None under infrared
    colour_confidence: float
    quality: float  # of the face, 0 to 1
    signature: Signature
    face_jpeg: bytes  # aligned, plate blanked
    plate_jpeg: bytes | None  # rectified
    make_model: MakeModel | None = None  # None on an untaught site


@dataclass(frozen=True)
class FrameAnalysis:
    width: int
    height: int
    infrared: bool  # the picture has no colour
    brightness: float  # mean, 0 to 1
    vehicles: tuple[Vehicle, ...]  # largest first
