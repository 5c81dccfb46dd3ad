"""Stores a frame with its sightings."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from typing import Any

from sqlalchemy import bindparam, select

from vehicle_gui.domain.plates import PlateRead, plate_key, plate_text
from vehicle_gui.domain.sightings import NewFrame
from vehicle_gui.domain.vehicles import FrameAnalysis, MakeModel, Vehicle
from vehicle_gui.store import plates
from vehicle_gui.store.database import Connection, batches
from vehicle_gui.store.tables.core import crops, frames, sightings, signatures

# Built once: ingest runs these for every frame.
_KNOWN = select(frames.c.id).where(
    frames.c.camera_id == bindparam("camera_id"), frames.c.sha256 == bindparam("sha256")
)
_ANY_PICTURE = _KNOWN.limit(1)
_THIS_PICTURE = _KNOWN.where(frames.c.picture_index == bindparam("picture_index"))
_ADD_FRAME = frames.insert().returning(frames.c.id)
_ADD_SIGHTING = sightings.insert().returning(sightings.c.id)
_ADD_SIGNATURE = signatures.insert()
_ADD_CROPS = crops.insert()


def has_frame(c: Connection, camera_id: int, sha256: str) -> bool:
    return c.scalar(_ANY_PICTURE, {"camera_id": camera_id, "sha256": sha256}) is not None


def plates_in(c: Connection, frame_ids: Collection[int]) -> set[int]:
    shown = select(sightings.c.plate_id).where(sightings.c.plate_id.is_not(None))
    return {
        plate_id
        for some in batches(frame_ids)
        for plate_id in c.scalars(shown.where(sightings.c.frame_id.in_(some)))
    }


def add_frame(
    c: Connection, frame: NewFrame, analysis: FrameAnalysis, camera_read: str | None = None
) -> int | None:
    """Returns the frame's id, or None if it is known. Its plates are marked for another look.

    A vehicle whose plate has been erased since the frame was taken is left out, and so is the
    file's name, which may spell that plate. Nor is the name of a frame without sightings kept.
    """
    key = {"camera_id": frame.camera_id, "sha256": frame.sha256, "picture_index": frame.picture_index}
    if c.scalar(_THIS_PICTURE, key):
        return None

    def erased(text: str | None) -> bool:
        return bool(text and plates.erased_since(c, text, frame.time))

    camera_read = plate_text(camera_read or "") or None
    place = meant_by_camera([one.plate for one in analysis.vehicles], camera_read)
    meant = None if place is None else analysis.vehicles[place]
    camera_read_erased = erased(camera_read)
    allowed = [
        vehicle
        for vehicle in analysis.vehicles
        if not (vehicle.plate and erased(vehicle.plate.text))
        and not (vehicle is meant and camera_read_erased)
    ]
    whole = len(allowed) == len(analysis.vehicles) and not camera_read_erased
    values = key | {
        "file": frame.file if whole and allowed else "",
        "time": frame.time,
        "time_source": frame.time_source,
        "time_ambiguous": frame.time_ambiguous,
        "width": analysis.width,
        "height": analysis.height,
        "infrared": bool(analysis.infrared),
        "brightness": float(analysis.brightness),
    }
    frame_id = c.execute(_ADD_FRAME, values).scalar_one()
    marks = [
        _add_sighting(c, frame_id, frame, vehicle, camera_read if vehicle is meant else None)
        for vehicle in allowed
    ]
    plates.mark(c, filter(None, marks))
    return frame_id


def meant_by_camera(reads: Sequence[PlateRead | None], camera_read: str | None) -> int | None:
    """Which of a frame's vehicles the camera's read is about. Among several, our read must resemble it."""
    if not camera_read or not reads:
        return None
    theirs = plate_key(camera_read)
    likeness = [SequenceMatcher(None, plate_key(read.text) if read else "", theirs).ratio() for read in reads]
    return likeness.index(max(likeness)) if len(reads) == 1 or max(likeness) >= 0.5 else None


def _add_sighting(
    c: Connection, frame_id: int, frame: NewFrame, vehicle: Vehicle, camera_read: str | None
) -> int | None:
    """Returns the id of its plate."""
    from vehicle_gui.domain.signature import EXTRACTOR

    found, read = vehicle.detection, vehicle.plate
    values = make_model_values(vehicle.make_model) | plate_values(c, read, camera_read)
    values |= {
        "frame_id": frame_id,
        "camera_id": frame.camera_id,
        "time": frame.time,
        "box": _short(found.box, 1),
        "face_box": _short(found.face_box, 1),
        "plate_corners": [_short(point, 1) for point in found.plate_corners] if found.plate_corners else None,
        "confidence": float(found.confidence),
        "view": found.view,
        "view_confidence": float(found.view_confidence),
        "read": read.text if read else None,
        "read_confidences": _short(read.confidences, 4) if read else None,
        "read_partial": bool(read and read.partial),
        "colour": vehicle.colour,
        "colour_confidence": float(vehicle.colour_confidence),
        "quality": float(vehicle.quality),
    }
    of_it = {"sighting_id": c.execute(_ADD_SIGHTING, values).scalar_one()}
    c.execute(_ADD_SIGNATURE, of_it | {"extractor": EXTRACTOR, "vectors": vehicle.signature.to_bytes()})
    c.execute(_ADD_CROPS, of_it | {"face": vehicle.face_jpeg, "plate": vehicle.plate_jpeg})
    return values["plate_id"]


def plate_values(c: Connection, read: PlateRead | None, camera_read: str | None) -> dict[str, Any]:
    """What our read and the camera's make of a sighting's plate, as columns of `sightings`."""
    plate = plate_text(read.text) if read else camera_read
    disputed = camera_read if plate_key(camera_read or "") != plate_key(plate or "") else None
    return {
        "plate_id": plates.plate_id(c, plate) if plate else None,
        "plate": plate,
        "camera_read": camera_read,
        "camera_plate_id": plates.plate_id(c, disputed) if disputed else None,
        # A plate that only the camera could read cannot be checked against a crop.
        "doubtful": bool(read.doubtful or disputed) if read else bool(camera_read),
    }


def make_model_values(answer: MakeModel | None) -> dict[str, Any]:
    """A classifier's answer as columns of `sightings`."""
    return {
        "make_model": answer and answer.name,
        "make_model_confidence": answer and float(answer.confidence),
        "make_model_top": answer and [[name, round(float(share), 4)] for name, share in answer.top],
        "make_model_version": answer and answer.version,
    }


def _short(values: Sequence[float], digits: int) -> list[float]:
    return [round(float(value), digits) for value in values]
