"""Amends a stored frame when its sidecar comes late, or its camera's time zone or template is corrected."""

from sqlalchemy import select

from vehicle_gui.domain.sightings import NewFrame, Sighting
from vehicle_gui.store import passages, plates
from vehicle_gui.store.database import Connection
from vehicle_gui.store.frames import meant_by_camera, plate_values
from vehicle_gui.store.sightings import of_frame
from vehicle_gui.store.tables.core import frames, sightings

_f = frames.c


def amend_frame(c: Connection, frame: NewFrame, camera_read: str | None) -> int | None:
    """Returns the frame's id, or None if the site knows this picture from another file."""
    same = {name: getattr(frame, name) for name in ("sha256", "camera_id", "picture_index")}
    stored = c.execute(select(frames).filter_by(**same)).first()
    if stored is None or stored.file != frame.file:
        return None
    if stored.time_source == "sidecar" != frame.time_source:  # the camera recycled the sidecar first
        return stored.id
    if camera_read and plates.erased_since(c, camera_read, frame.time):
        camera_read = None
    its = of_frame(c, stored.id)
    # Touching or copying a file changes its own time, and not when it was taken.
    restated = not stored.time_source == frame.time_source == "file"
    timing = {name: getattr(frame, name) for name in ("time", "time_source", "time_ambiguous")}
    if restated and any(getattr(stored, name) != value for name, value in timing.items()):
        _look_again(c, its)
        c.execute(frames.update().where(_f.id == stored.id).values(timing))
        c.execute(sightings.update().where(sightings.c.frame_id == stored.id).values(time=frame.time))
    meant = meant_by_camera([one.read for one in its], camera_read)
    for place, one in enumerate(its):
        if (read := camera_read if place == meant else None) != one.camera_read:
            _set_camera_read(c, one, read)
    return stored.id


def _set_camera_read(c: Connection, one: Sighting, camera_read: str | None) -> None:
    before, values = plate_values(c, one.read, one.camera_read), plate_values(c, one.read, camera_read)
    if (before["plate_id"], before["doubtful"]) != (one.plate_id, one.doubtful):  # an operator's word stands
        values = {name: values[name] for name in ("camera_read", "camera_plate_id")}
    _look_again(c, [one])
    c.execute(sightings.update().where(sightings.c.id == one.id).values(values))
    plates.mark(c, filter(None, [values.get("plate_id")]))


def _look_again(c: Connection, its: list[Sighting]) -> None:
    passages.dissolve(c, [one.id for one in its])
    plates.mark(c, {one.plate_id for one in its if one.plate_id})
