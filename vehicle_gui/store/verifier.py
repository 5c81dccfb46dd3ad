"""Verifier versions, and the sightings that calibration samples from."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from vehicle_gui.domain.signature import COMPARABLE, EXTRACTOR
from vehicle_gui.domain.verifier import Parameters, Version
from vehicle_gui.store import settings
from vehicle_gui.store.database import Connection
from vehicle_gui.store.tables.cases import verdicts
from vehicle_gui.store.tables.core import sightings
from vehicle_gui.store.tables.verifier import verifier_versions

_s, _v = sightings.c, verifier_versions.c
_ACTIVE = "verifier.active"


def add_version(
    c: Connection, why: str, plates: int, faces: int, error_rate: float, parameters: Parameters
) -> int:
    values = {"time": datetime.now(UTC), "why": why, "plates": plates, "faces": faces, "extractor": EXTRACTOR}
    statement = verifier_versions.insert().values(
        **values, equal_error_rate=error_rate, parameters=asdict(parameters)
    )
    return c.execute(statement.returning(_v.version)).scalar_one()


def activate(c: Connection, version: int) -> None:
    settings.put(c, _ACTIVE, version)


def active(c: Connection) -> Version | None:
    """None while the shipped calibration is in use."""
    return next(iter(versions(c, settings.get(c, _ACTIVE) or 0)), None)


def versions(c: Connection, only: int | None = None) -> list[Version]:
    """Newest first. Those fitted to another extractor's signatures are of no use, and left out."""
    columns = _v.version, _v.time, _v.why, _v.plates, _v.faces, _v.equal_error_rate, _v.parameters
    query = select(*columns).where(_v.extractor == EXTRACTOR).order_by(_v.version.desc())
    chosen = settings.get(c, _ACTIVE)
    return [
        Version(number, time, why, plates, faces, rate, Parameters.from_dict(parameters), number == chosen)
        for number, time, why, plates, faces, rate, parameters in c.execute(
            query if only is None else query.where(_v.version == only)
        )
    ]


class Seen(NamedTuple):
    id: int
    time: datetime
    camera_id: int
    view: str
    quality: float


def recent_plates(c: Connection, newest: int) -> list[int | None]:
    """The plate of each of the `newest` sightings."""
    return list(c.scalars(select(_s.plate_id).order_by(_s.time.desc(), _s.id.desc()).limit(newest)))


def daily_sightings(c: Connection) -> float | None:
    """Over the site's latest week. None under a day of traffic."""
    first, last = (c.scalar(select(end(_s.time))) for end in (func.min, func.max))
    if last is None or (span := min(last - first, timedelta(days=7))) < timedelta(days=1):
        return None
    return c.execute(select(func.count()).where(_s.time >= last - span)).scalar_one() / (
        span / timedelta(days=1)
    )


def clear_sightings(
    c: Connection, plate_ids: Iterable[int], newest: int, sure_view: float
) -> dict[int, list[Seen]]:
    """Of each plate's `newest` sightings, those with a sure read and a comparable face; oldest first."""
    usable = ~_s.doubtful & (_s.quality >= COMPARABLE) & (_s.view_confidence >= sure_view)
    query = select(usable, _s.id, _s.time, _s.camera_id, _s.view, _s.quality).where(
        _s.plate_id == bindparam("plate")
    )
    query = query.order_by(_s.time.desc()).limit(newest)
    return {
        plate_id: [Seen(*row[1:]) for row in c.execute(query, {"plate": plate_id}) if row[0]][::-1]
        for plate_id in plate_ids
    }


def newest_verdict(c: Connection) -> int:
    """0 if there is none. Ids only grow."""
    return c.scalar(select(func.max(verdicts.c.id))) or 0
