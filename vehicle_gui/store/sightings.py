"""Reads stored sightings, with their signatures and crops."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sqlalchemy import Select, func, select

from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.plates import PlateRead, plate_text
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.vehicles import Detection
from vehicle_gui.store import plates
from vehicle_gui.store.database import Connection, batches
from vehicle_gui.store.tables import core
from vehicle_gui.store.tables.core import cameras, crops, frames, sightings

if TYPE_CHECKING:
    from vehicle_gui.domain.signature import Signature

_s = sightings.c

# Narrow this with `where`, `order_by` and `limit`, and hand it to `fetch`. The outer joins always
# match; they make SQLite start from `sightings` and its indexes.
SIGHTINGS = select(
    *(_s.id, _s.frame_id, frames.c.sha256, frames.c.file, _s.camera_id, cameras.c.name, _s.time),
    *(frames.c.time_source, frames.c.time_ambiguous, frames.c.infrared, frames.c.brightness),
    *(_s.box, _s.face_box, _s.plate_corners, _s.confidence, _s.view, _s.view_confidence),
    *(_s.plate_id, _s.plate, _s.read, _s.read_confidences, _s.read_partial, _s.camera_read, _s.doubtful),
    *(_s.colour, _s.colour_confidence, _s.quality, _s.make_model, _s.make_model_confidence, _s.passage_id),
).select_from(sightings.outerjoin(frames).outerjoin(cameras, cameras.c.id == _s.camera_id))


def fetch(c: Connection, query: Select) -> list[Sighting]:
    return [_sighting(*row) for row in c.execute(query)]


def by_ids(c: Connection, ids: Iterable[int]) -> list[Sighting]:
    """In the order asked. Deleted ones are left out."""
    ids = list(ids)
    found = {one.id: one for batch in batches(ids) for one in fetch(c, SIGHTINGS.where(_s.id.in_(batch)))}
    return [found[wanted] for wanted in ids if wanted in found]


def of_frame(c: Connection, frame_id: int) -> list[Sighting]:
    return fetch(c, SIGHTINGS.where(_s.frame_id == frame_id).order_by(_s.id))


def count(c: Connection) -> int:
    return c.execute(select(func.count()).select_from(sightings)).scalar_one()


def newest_id(c: Connection) -> int:
    """0 on an empty site. Ids only grow, so this tells cheaply whether anything has arrived."""
    return c.scalar(select(func.max(_s.id))) or 0


def signatures(c: Connection, ids: Iterable[int]) -> dict[int, Signature]:
    """Those made by this release's extractor; others cannot be compared with them."""
    from vehicle_gui.domain.signature import EXTRACTOR, Signature

    stored = core.signatures.c
    query = select(stored.sighting_id, stored.vectors).where(stored.extractor == EXTRACTOR)
    return {
        sighting_id: Signature.from_bytes(vectors)
        for batch in batches(ids)
        for sighting_id, vectors in c.execute(query.where(stored.sighting_id.in_(batch)))
    }


def face(c: Connection, sighting_id: int) -> bytes | None:
    return c.scalar(select(crops.c.face).where(crops.c.sighting_id == sighting_id))


def faces(c: Connection, ids: Iterable[int]) -> dict[int, bytes]:
    query = select(crops.c.sighting_id, crops.c.face)
    return {
        sighting_id: jpeg
        for batch in batches(ids)
        for sighting_id, jpeg in c.execute(query.where(crops.c.sighting_id.in_(batch)))
    }


def plate_crop(c: Connection, sighting_id: int) -> bytes | None:
    return c.scalar(select(crops.c.plate).where(crops.c.sighting_id == sighting_id))


def correct_plate(c: Connection, ids: Iterable[int], text: str | None, doubtful: bool = False) -> int | None:
    """Moves sightings to another plate, or to none, and marks both plates. The read is kept."""
    text = plate_text(text or "") or None
    new = plates.plate_id(c, text) if text else None
    for batch in batches(ids):
        old = c.scalars(select(_s.plate_id).where(_s.id.in_(batch))).all()
        changes = {"plate_id": new, "plate": text, "doubtful": doubtful, "passage_id": None}
        c.execute(sightings.update().where(_s.id.in_(batch)).values(changes))
        plates.mark(c, filter(None, [*old, new]))
    return new


def _sighting(*row: Any) -> Sighting:
    """From the columns of `SIGHTINGS`, which follow the dataclass's fields."""
    box, face_box, corners, *about_view = row[11:17]
    plate_id, plate, read, confidences, partial = row[17:22]
    corners = tuple(map(tuple, corners)) if corners else None
    fields: tuple[Any, ...] = (
        *row[:11],
        Detection(Box(*box), Box(*face_box), corners, *about_view),
        plate_id,
        plate,
        PlateRead(read, tuple(confidences), partial) if read else None,
        *row[22:],
    )
    return Sighting(*fields)
