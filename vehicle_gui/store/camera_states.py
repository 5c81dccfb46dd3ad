"""What scanners report of each camera, and the figures behind its health."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from itertools import pairwise

from sqlalchemy import Select, bindparam, func, select

from vehicle_gui.store.database import Connection, insert
from vehicle_gui.store.tables.core import frames, sightings
from vehicle_gui.store.tables.files import camera_states


@dataclass(frozen=True)
class CameraState:
    """The columns of `camera_states`."""

    offline_reason: str | None = None
    offline_since: datetime | None = None
    folder_identity: str | None = None
    backlog: int = 0
    heartbeat: datetime | None = None
    last_upload: datetime | None = None
    clock_samples: Sequence[Sequence[float]] = ()
    clock_offset: float | None = None
    retries: int = 0


_STATES = select(camera_states.c.camera_id, *(camera_states.c[name] for name in CameraState.__annotations__))


def all_states(c: Connection) -> defaultdict[int, CameraState]:
    return defaultdict(
        CameraState, {camera_id: CameraState(*rest) for camera_id, *rest in c.execute(_STATES)}
    )


def get(c: Connection, camera_id: int) -> CameraState:
    row = c.execute(_STATES.where(camera_states.c.camera_id == camera_id)).first()
    return CameraState(*row[1:]) if row else CameraState()


def update(c: Connection, camera_id: int, **changes: object) -> None:
    statement = insert(c, camera_states).values(camera_id=camera_id, **changes)
    c.execute(statement.on_conflict_do_update(index_elements=["camera_id"], set_=changes))


def clock_offsets(c: Connection) -> dict[int, float]:
    query = select(camera_states.c.camera_id, camera_states.c.clock_offset)
    return {camera_id: offset for camera_id, offset in c.execute(query) if offset is not None}


def totals(c: Connection, camera_id: int) -> tuple[int, int]:
    """Frames and sightings."""
    first, second = (
        c.execute(select(func.count()).where(table.c.camera_id == camera_id)).scalar_one()
        for table in (frames, sightings)
    )
    return first, second


def last_frame(c: Connection, camera_id: int) -> datetime | None:
    return c.scalar(select(func.max(frames.c.time)).where(frames.c.camera_id == camera_id))


def frames_per_hour(c: Connection, camera_id: int, until: datetime, hours: int) -> tuple[int, ...]:
    """Oldest first; the last hour ends at `until`."""
    edges = {f"edge{n}": until - timedelta(hours=hours - n) for n in range(hours + 1)}
    return tuple(c.execute(_hourly_counts(hours), edges | {"camera": camera_id}).one())


@cache
def _hourly_counts(hours: int) -> Select:
    """Building this costs more than running it."""
    edges = [bindparam(f"edge{n}", type_=frames.c.time.type) for n in range(hours + 1)]
    of_camera = select(func.count()).where(frames.c.camera_id == bindparam("camera"))
    each = (of_camera.where(frames.c.time > start, frames.c.time <= end) for start, end in pairwise(edges))
    return select(*(count.scalar_subquery() for count in each))


def read_rate(c: Connection, camera_id: int, latest: int) -> float | None:
    query = select(sightings.c.plate_id.is_not(None) & ~sightings.c.doubtful)
    query = query.where(sightings.c.camera_id == camera_id).order_by(sightings.c.time.desc())
    sure = c.scalars(query.limit(latest)).all()
    return sum(sure) / len(sure) if sure else None
