"""Deletes sightings: by age, or all those of one plate."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Text, and_, exists, func, or_, select

from vehicle_gui.store import frame_budget, passages
from vehicle_gui.store.cases import protected_sightings
from vehicle_gui.store.database import Connection, insert
from vehicle_gui.store.kept_frames import KeptFrames
from vehicle_gui.store.tables import metadata
from vehicle_gui.store.tables.cases import cases, verdicts, watchlist
from vehicle_gui.store.tables.core import erasures, frames, kept_frames, plates, sightings

ERASED = "[erased]"
# In any table, text columns of these names hold free text, which may spell a plate.
_FREE_TEXT = ("text", "note", "reason", "file")

_s = sightings.c


def _expired(cutoff: datetime) -> ColumnElement[bool]:
    return and_(_s.time < cutoff, _s.id.not_in(protected_sightings()))


def expired_ids(c: Connection, cutoff: datetime, limit: int) -> list[int]:
    return list(c.scalars(select(_s.id).where(_expired(cutoff)).order_by(_s.time).limit(limit)))


def expired_counts(c: Connection, cutoff: datetime) -> tuple[int, int, int, int]:
    """Sightings that would go; kept frames and their bytes; old sightings that cases hold back."""
    old = c.execute(select(func.count()).where(_s.time < cutoff)).scalar_one()
    going = c.execute(select(func.count()).where(_expired(cutoff))).scalar_one()
    kept = kept_frames.c
    pictures, size = c.execute(
        select(func.count(), func.sum(kept.size)).where(
            kept.time < cutoff, kept.sha256.not_in(frame_budget.evidence())
        )
    ).one()
    return going, pictures, int(size or 0), old - going


def delete_sightings(
    c: Connection, kept: KeptFrames, ids: Collection[int], whole_frames: bool = False
) -> None:
    """With their vectors and crops. A frame's picture and name go with its last sighting, or with any
    if `whole_frames`. Its hash stays, so that a rescan knows it.
    """
    passages.forget(c, ids)
    rows = c.execute(
        sightings.delete().where(_s.id.in_(ids)).returning(_s.frame_id, _s.plate_id, _s.camera_plate_id)
    ).all()
    gone: ColumnElement[bool] = frames.c.id.in_({row.frame_id for row in rows})
    if not whole_frames:
        gone = gone & ~exists().where(_s.frame_id == frames.c.id)
    hashes = set(c.scalars(frames.update().where(gone).values(file="").returning(frames.c.sha256)))
    if not whole_frames:  # another camera may have delivered the same picture
        hashes -= set(c.scalars(select(frames.c.sha256).join(sightings).where(frames.c.sha256.in_(hashes))))
    _delete_unused_plates(c, {plate_id for row in rows for plate_id in row[1:] if plate_id})
    kept.release(c, hashes)


def _delete_unused_plates(c: Connection, ids: Collection[int]) -> None:
    """A plate lasts while it has a sighting, a verdict or a place on the watchlist."""
    uses = [
        *(exists().where(user == plates.c.id) for user in (_s.plate_id, _s.camera_plate_id)),
        exists().where(cases.c.plate_id == plates.c.id, verdicts.c.case_id == cases.c.id),
        exists().where(watchlist.c.plate_id == plates.c.id),
    ]
    c.execute(plates.delete().where(plates.c.id.in_(ids), ~or_(*uses)))


def ids_of_plate(c: Connection, plate_id: int) -> list[int]:
    """Its sightings, and those that the camera read as it while nobody has said otherwise."""
    own = c.scalars(select(_s.id).where(_s.plate_id == plate_id))
    disputed = c.execute(select(_s.id, _s.doubtful).where(_s.camera_plate_id == plate_id))
    return sorted({*own, *(row.id for row in disputed if row.doubtful)})


def standing(c: Connection, plate_id: int) -> tuple[str | None, bool]:
    """The status of the plate's case, and whether it is on the watchlist."""
    status = c.scalar(select(cases.c.status).where(cases.c.plate_id == plate_id))
    return status, bool(c.scalar(select(exists().where(watchlist.c.plate_id == plate_id))))


def delete_plate(c: Connection, plate_id: int) -> None:
    """With its case, verdicts, notes, alerts and watchlist entry."""
    c.execute(plates.delete().where(plates.c.id == plate_id))


def erasure_times(c: Connection) -> dict[str, datetime]:
    return {row.fingerprint: row.time for row in c.execute(select(erasures))}


def remember_erasure(c: Connection, fingerprint: str, time: datetime) -> None:
    statement = insert(c, erasures).values(fingerprint=fingerprint, time=time)
    c.execute(statement.on_conflict_do_update(index_elements=["fingerprint"], set_={"time": time}))


def plate_texts(c: Connection) -> Iterator[str]:
    yield from c.scalars(select(plates.c.text).execution_options(yield_per=5000))


class Mention(NamedTuple):
    column: Column
    key: tuple[Any, ...]


def mentions(c: Connection, spelling: re.Pattern[str]) -> Iterator[Mention]:
    """Every cell that spells the plate. This reads whole tables, so it belongs in a read, not a write."""
    free = [
        column
        for table in metadata.sorted_tables
        for column in table.c
        if column.name in _FREE_TEXT and isinstance(column.type, Text) and table is not plates
    ]
    for column in [*free, _s.read, _s.camera_read]:
        rows = c.execute(
            select(column, *column.table.primary_key).where(column != "").execution_options(yield_per=5000)
        )
        yield from (Mention(column, tuple(row[1:])) for row in rows if spelling.search(row[0]))


def scrub(c: Connection, found: Collection[Mention], spelling: re.Pattern[str]) -> None:
    for column, key in found:
        row = and_(*(part == value for part, value in zip(column.table.primary_key, key, strict=True)))
        if text := c.scalar(select(column).where(row)):
            scrubbed = None if column.table is sightings else spelling.sub(ERASED, text)
            c.execute(column.table.update().where(row).values({column: scrubbed}))
