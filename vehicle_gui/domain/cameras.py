"""A camera, and the part of it that changes how its frames are analysed."""

from dataclasses import dataclass

from vehicle_gui.domain.geometry import Box


@dataclass(frozen=True)
class VisionSettings:
    # Preset names or patterns; see `domain.plate_formats`.
    plate_formats: tuple[str, ...] = ()
    # In shares of the frame's width and height, so that they outlive a change of resolution.
    ignore_zones: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Camera:
    id: int
    name: str
    folder: str
    time_zone: str  # an IANA name
    position: tuple[float, float] | None = None  # latitude, longitude
    name_template: str | None = None  # None recognises the presets
    vision: VisionSettings = VisionSettings()
    paused: bool = False
    removed: bool = False  # its history stays
