"""Passages. The statements that run for every plate are built once: building costs more than running."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Column, Executable, Select, bindparam, exists, func, or_, select

from vehicle_gui.domain.cases import Passage
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.store import face_codes, plates
from vehicle_gui.store.database import Connection, batches
from vehicle_gui.store.tables.cases import citations, passages
from vehicle_gui.store.tables.core import frames, sightings


class PassageRow(NamedTuple):
    id: int
    camera_id: int
    start: datetime
    end: datetime
    best_id: int
    last_id: int
    sighting_count: int
    doubtful: bool
    fit: float | None

    def passage(self, shown: Sighting) -> Passage:
        return Passage(self.id, shown, self.start, self.end, self.sighting_count, self.doubtful)


_p, _s = passages.c, sightings.c
_ROWS = select(*(column for column in passages.c if column.name != "plate_id"))
_OF_PLATE = _ROWS.where(_p.plate_id == bindparam("plate"))
_NEWEST = _OF_PLATE.order_by(_p.end_time.desc(), _p.camera_id).limit(bindparam("limit"))
_ODDEST = _OF_PLATE.where(_p.fit.is_not(None)).order_by(_p.fit).limit(bindparam("limit"))
_UNFITTED = _OF_PLATE.where(_p.fit.is_(None))
_AROUND = _OF_PLATE.where(
    _p.camera_id == bindparam("camera"), _p.end_time >= bindparam("start"), _p.start_time <= bindparam("end")
)
_BEFORE = _OF_PLATE.where(_p.end_time < bindparam("time")).order_by(_p.end_time.desc()).limit(2)
_AFTER = _OF_PLATE.where(_p.end_time >= bindparam("time")).order_by(_p.end_time).limit(3)
_DELETE = passages.delete().where(_p.id == bindparam("passage"))
_ASSIGN = sightings.update().where(_s.id == bindparam("sighting")).values(passage_id=bindparam("passage"))
_SET_FIT = passages.update().where(_p.id == bindparam("passage")).values(fit=bindparam("score"))


def _rows(c: Connection, statement: Executable, **values: object) -> list[PassageRow]:
    return [PassageRow(*row) for row in c.execute(statement, values)]


def _among(c: Connection, query: Select, column: Column, values: Iterable[object]) -> list[Any]:
    return [found for batch in batches(values) for found in c.scalars(query.where(column.in_(batch)))]


def newest(c: Connection, plate_id: int, limit: int) -> list[PassageRow]:
    return _rows(c, _NEWEST, plate=plate_id, limit=limit)


def oddest(c: Connection, plate_id: int, limit: int) -> list[PassageRow]:
    return _rows(c, _ODDEST, plate=plate_id, limit=limit)


def unfitted(c: Connection, plate_id: int) -> list[PassageRow]:
    return _rows(c, _UNFITTED, plate=plate_id)


def around(c: Connection, plate_id: int, camera_id: int, start: datetime, end: datetime) -> list[PassageRow]:
    """The plate's passages at this camera that touch the span."""
    return _rows(c, _AROUND, plate=plate_id, camera=camera_id, start=start, end=end)


def next_to(c: Connection, plate_id: int, time: datetime) -> list[PassageRow]:
    """The passages just before and after this time, at any camera."""
    return _rows(c, _BEFORE, plate=plate_id, time=time) + _rows(c, _AFTER, plate=plate_id, time=time)


def between(c: Connection, plate_id: int, start: datetime, end: datetime) -> list[PassageRow]:
    """The passages that ended in the span, and those just before it, at any camera."""
    within = _rows(c, _OF_PLATE.where(_p.end_time.between(start, end)), plate=plate_id)
    return _rows(c, _BEFORE, plate=plate_id, time=start) + within


def of_sightings(c: Connection, plate_id: int, sighting_ids: Collection[int]) -> list[PassageRow]:
    if not sighting_ids:
        return []
    holding = select(_s.passage_id).where(_s.id.in_(sighting_ids), _s.plate_id == plate_id)
    return _rows(c, _ROWS.where(_p.id.in_(holding)))


def count(c: Connection, plate_id: int) -> int:
    return c.scalar(select(func.count()).where(_p.plate_id == plate_id)) or 0


def plates_seen(c: Connection, plate_ids: Collection[int]) -> list[int]:
    """Of these plates, those that have a sighting."""
    return _among(c, select(_s.plate_id).distinct(), _s.plate_id, plate_ids)


def unassigned(c: Connection, plate_ids: Collection[int]) -> list[int]:
    """The ids of these plates' sightings that are in no passage yet."""
    return list(c.scalars(select(_s.id).where(_s.plate_id.in_(plate_ids), _s.passage_id.is_(None))))


def members(c: Connection, passage_ids: Collection[int]) -> list[int]:
    return _among(c, select(_s.id), _s.passage_id, passage_ids)


def shared_frames(c: Connection, frame_ids: Collection[int]) -> set[int]:
    """Of these frames, those that show more than one vehicle."""
    crowded = select(_s.frame_id).group_by(_s.frame_id).having(func.count() > 1)
    return set(_among(c, crowded, _s.frame_id, frame_ids))


def replace(
    c: Connection, old_ids: Iterable[int], new: Sequence[tuple[Passage, int]], joined: dict[int, int]
) -> None:
    """`new` pairs each passage with its last sighting's id; `joined` maps sighting ids to passage ids."""
    if gone := [{"passage": passage_id} for passage_id in old_ids]:
        c.execute(_DELETE, gone)
    rows = [
        {
            "id": passage.id,
            "plate_id": passage.best.plate_id,
            "camera_id": passage.best.camera_id,
            "start_time": passage.start,
            "end_time": passage.end,
            "best_id": passage.best.id,
            "last_id": last_id,
            "sighting_count": passage.count,
            "doubtful": passage.doubtful,
        }
        for passage, last_id in new
    ]
    c.execute(passages.insert(), rows)
    c.execute(_ASSIGN, [{"sighting": sighting, "passage": passage} for sighting, passage in joined.items()])


def set_fits(c: Connection, fits: dict[int, float]) -> None:
    if fits:
        c.execute(_SET_FIT, [{"passage": passage, "score": score} for passage, score in fits.items()])


def dissolve(c: Connection, sighting_ids: Collection[int]) -> None:
    """Take apart the passages of these sightings, to be formed anew when their plates are next looked at."""
    holding = select(_s.passage_id).where(_s.id.in_(sighting_ids))
    gone = c.execute(passages.delete().where(_p.id.in_(holding)).returning(_p.id, _p.plate_id)).all()
    if gone:
        c.execute(
            sightings.update().where(_s.passage_id.in_([row.id for row in gone])).values(passage_id=None)
        )
        plates.mark(c, {row.plate_id for row in gone})


def forget(c: Connection, sighting_ids: Collection[int]) -> None:
    """Call before deleting these sightings."""
    dissolve(c, sighting_ids)
    face_codes.remove(c, sighting_ids)


def spare_frames(c: Connection, hashes: Collection[str]) -> set[str]:
    """Of these kept frames, those in which every vehicle has a better frame, and that no case has shown."""
    needed = or_(
        _s.passage_id.is_(None),
        exists().where(_p.best_id == _s.id),
        exists().where(citations.c.sighting_id == _s.id),
    )
    in_use = select(frames.c.sha256).join(sightings).where(needed)
    return set(hashes) - set(_among(c, in_use, frames.c.sha256, hashes))
