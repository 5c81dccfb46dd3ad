"""Chooses the kept frames that give way."""

from sqlalchemy import Select, select

from vehicle_gui.store.cases import protected_sightings
from vehicle_gui.store.database import Connection
from vehicle_gui.store.tables.cases import citations
from vehicle_gui.store.tables.core import frames, kept_frames, sightings

_kept, _s = kept_frames.c, sightings.c
_SHOWN_IN_A_CASE = (
    select(1).select_from(frames.join(sightings).join(citations)).where(frames.c.sha256 == _kept.sha256)
).exists()


def oldest(c: Connection, excess: int, limit: int) -> dict[str, int]:
    """The sizes of the oldest frames that no case has shown, until they add up to `excess` bytes."""
    chosen = {}
    query = select(_kept.sha256, _kept.size).where(~_SHOWN_IN_A_CASE).order_by(_kept.time).limit(limit)
    for sha256, size in c.execute(query).all():
        if excess <= 0:
            break
        chosen[sha256] = size
        excess -= size
    return chosen


def evidence() -> Select:
    """The hashes of the frames that open and confirmed cases rest on."""
    return select(frames.c.sha256).join(sightings).where(_s.id.in_(protected_sightings()))


def hashes(c: Connection, only_evidence: bool = False) -> set[str]:
    query = select(_kept.sha256)
    return set(c.scalars(query.where(_kept.sha256.in_(evidence())) if only_evidence else query))
