"""What a file's name says: the vendors' presets, a camera's own template, or a plain date and time."""

import os
import re
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from vehicle_gui.sources.camera_reads import camera_read
from vehicle_gui.sources.templates import Template, stated_time, template
from vehicle_gui.sources.times import from_iso


class Role(IntEnum):
    """The pictures of one event, the best to analyse first."""

    VEHICLE = 0
    BACKGROUND = 1
    PLATE_CROP = 2


@dataclass(frozen=True, slots=True)
class Name:
    preset: str | None = None
    time: datetime | None = None  # naive when it is the camera's local time
    plate: str | None = None
    role: Role = Role.VEHICLE
    event: str | None = None  # shared by companion images


_DIGITS = "{YYYY}{MM}{DD}{hh}{mm}{ss}"
_HIKVISION_ENDINGS = {
    "VEHICLE_DETECTION": Role.VEHICLE,
    "VEHICLE_DETECTION_BACKGROUND": Role.BACKGROUND,
    "VEHICLE_DETECTION_PLATE": Role.PLATE_CROP,
    "BACKGROUND": Role.BACKGROUND,
    "PLATE": Role.PLATE_CROP,
}
_AXIS_KINDS = {"roi": Role.VEHICLE, "lp": Role.PLATE_CROP}
_DAHUA_DAY = "{YYYY}-{MM}-{DD}"
_DAHUA_TIMES = ("{hh}/{mm}/{ss}", "{hh}/{mm}.{ss}", "{hh}/{hh}.{mm}.{ss}")

# Preset, a text that each of its names has (most names are ruled out by that alone), template, role.
_PRESETS: list[tuple[str, str, str, Role | None]] = [
    *(
        ("Hikvision", f"_{ending}", f"{prefix}{_DIGITS}{{fraction}}{plate}_{ending}", role)
        for ending, role in _HIKVISION_ENDINGS.items()
        for prefix in ("", "*_")
        for plate in ("", "_{plate}")
    ),
    *(
        ("Axis", f"{kind}_", f"{_DIGITS}_{{fraction}}{kind}_{{plate}}_*", role)
        for kind, role in _AXIS_KINDS.items()
    ),
    *(
        ("Dahua", "[", f"{_DAHUA_DAY}/{channel}/{time}[*]", None)
        for channel in ("*/jpg", "pic_*", "*/pic_*")
        for time in _DAHUA_TIMES
    ),
    ("Vivotek", "_", "{camera}/{YYYY}/{MM}/{DD}/{YYYY}{MM}{DD}-{hh}{mm}{ss}_{camera}_{plate}", None),
    ("Plate Recognizer", ".", "*_screenshots/{YY}-{MM}-{DD}/{hh}-{mm}-{ss}.{fraction}", None),
    ("OpenALPR", "-", "*-*-{epoch}", None),
    ("Reolink", "_", "{YYYY}/{MM}/{DD}/*_" + _DIGITS, None),
]
_PLAIN = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?: at |[-_T. ]{0,2})(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)"
    r"(?:\.(\d{1,6})|(\d{3}|\d{6}))?(Z(?![A-Za-z0-9])|\+\d\d:?\d\d)?(?!\d)",
    re.ASCII,
)


def parse_name(path: str, own_template: str | None = None) -> Name:
    """A name that the camera's own template does not fit falls back on the presets."""
    bare = os.path.splitext(path)[0].replace(os.sep, "/")
    if own_template and (name := _by_template("Template", template(own_template), None, bare)):
        return name
    stem = bare.rpartition("/")[2]
    upper = stem.upper()
    for preset, sign, text, role in _PRESETS:
        if sign.upper() in upper and (name := _by_template(preset, template(text), role, bare)):
            return name
    return _plain(stem)


def _by_template(preset: str, pattern: Template, role: Role | None, bare: str) -> Name | None:
    fields = pattern.match(bare)
    if fields is None:
        return None
    time = stated_time(fields)
    if time is None and fields.keys() & {"ss", "epoch"}:
        return None
    plate = camera_read(fields.get("plate", ""))
    return Name(preset, time, plate, role or Role.VEHICLE, None if role is None else f"{time}/{plate}")


def _plain(stem: str) -> Name:
    """Never a plate: a number in an unknown name is as likely a counter."""
    for found in _PLAIN.finditer(stem):
        year, month, day, hour, minute, second, after_dot, joined, offset = found.groups("")
        if time := from_iso(f"{year}{month}{day}T{hour}{minute}{second}.{after_dot or joined or 0}{offset}"):
            return Name("Date and time", time)
    return Name()
