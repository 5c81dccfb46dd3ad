"""The time and plate that a camera writes beside a picture."""

import csv
import io
import json
import os
import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from xml.etree import ElementTree

from vehicle_gui.domain.errors import UnreadableError
from vehicle_gui.sources import limits
from vehicle_gui.sources.camera_reads import camera_read
from vehicle_gui.sources.times import from_epoch, from_iso

SIDECAR_SUFFIXES = frozenset({".xml", ".json"})
_SCREENSHOTS = re.compile(r"(.*)_screenshots[/\\](\d\d-\d\d-\d\d)")


@dataclass(frozen=True, slots=True)
class Sidecar:
    time: datetime | None = None  # naive when it is the camera's local time
    plate: str | None = None


def read_sidecar(path: str) -> Sidecar:
    """Empty for a well-formed file of an unknown kind."""
    data = limits.read_within(path, limits.SIDECAR_BYTES)
    return parse_xml(data) if path.lower().endswith(".xml") else parse_json(data)


class _WithoutDoctype(ElementTree.TreeBuilder):
    def doctype(self, name: str, pubid: str, system: str) -> None:
        # Its entities could expand far past the size limit.
        raise ValueError("it has a document type declaration")


def parse_xml(data: bytes) -> Sidecar:
    """Hikvision's event."""
    try:
        root = ElementTree.fromstring(data, ElementTree.XMLParser(target=_WithoutDoctype()))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UnreadableError(f"The sidecar is not usable XML: {error}.") from None
    if root.tag.rpartition("}")[2] != "EventNotificationAlert":
        return Sidecar()
    time, plate = root.findtext("{*}dateTime", ""), root.findtext("{*}ANPR/{*}licensePlate", "")
    return Sidecar(from_iso(time), camera_read(plate))


def parse_json(data: bytes) -> Sidecar:
    """Axis's event, or Dahua's."""
    try:
        event = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"The sidecar is not usable JSON: {error}.") from None
    if not isinstance(event, dict):
        return Sidecar()
    if "plateUTF8" in event:
        return Sidecar(from_epoch(_text(event, "capture_timestamp")), camera_read(_text(event, "plateUTF8")))
    event = event.get("Picture", event)
    absent = _text(event, "Plate", "IsExist").lower() in ("false", "0")
    plate = None if absent else camera_read(_text(event, "Plate", "PlateNumber"))
    return Sidecar(from_iso(_text(event, "SnapInfo", "AccurateTime")), plate)


def _text(value: object, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return str(value) if isinstance(value, str | int) else ""


def day_log_of(folder: str) -> str | None:
    """Where Plate Recognizer Stream lists the plates of a day's folder of pictures."""
    found = _SCREENSHOTS.fullmatch(folder)
    return f"{found[1]}_{found[2]}.csv" if found else None


@lru_cache(maxsize=8)
def read_day_log(path: str, version: tuple[int, int]) -> dict[str, Sidecar]:
    """`version` is the file's size and time, so that a log that has grown is read anew."""
    return parse_day_log(limits.read_within(path, limits.DAY_LOG_BYTES))


def parse_day_log(data: bytes) -> dict[str, Sidecar]:
    """By the picture's file name. A picture that is listed with several plates gets none."""
    entries: dict[str, Sidecar] = {}
    try:
        for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), restval=""):
            name = os.path.basename(row.get("file", "").replace("\\", "/"))
            plate = camera_read(row.get("plate", ""))
            agreed = name not in entries or entries[name].plate == plate
            entries[name] = Sidecar(from_iso(row.get("timestamp", "")), plate if agreed else None)
    except (csv.Error, UnicodeDecodeError) as error:
        raise UnreadableError(f"The list of plates is not usable CSV: {error}.") from None
    return entries
