"""What the rules last made of each plate: its gap score and its journeys."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, true

from vehicle_gui.domain.cases import Route
from vehicle_gui.store.database import Connection
from vehicle_gui.store.tables.cases import cases, journeys, plate_gaps
from vehicle_gui.store.tables.core import plates


class Gap(NamedTuple):
    plate_id: int
    basis: int
    gap: float | None
    odd: bool


class PlateGap(NamedTuple):
    """A plate whose case a new threshold would open or close."""

    plate_id: int
    plate: str
    gap: float | None
    case_id: int | None


_g, _j = plate_gaps.c, journeys.c
_KEYS = select(plates.c.id, plates.c.key).order_by(plates.c.key)
_ON_ROUTE = (_j.camera_a == bindparam("a"), _j.camera_b == bindparam("b"), _j.day == bindparam("day"))
_ROUTE_COUNTS = select(func.count().filter(_j.impossible), func.count()).where(*_ON_ROUTE)
_TOO_FAST = select(_j.plate_id).where(*_ON_ROUTE, _j.impossible)


def plates_with(c: Connection, keys: Collection[str]) -> dict[int, str]:
    """Those of these keys that are plates, by id."""
    return dict(c.execute(_KEYS.where(plates.c.key.in_(keys))).all())


def plates_around(c: Connection, part: str, limit: int) -> dict[int, str]:
    """Keys, by id, of the plates that start or end with `part` and go on. This reads every key."""
    longer = plates.c.key.like(f"{part}_%") | plates.c.key.like(f"%_{part}")
    return dict(c.execute(_KEYS.where(longer).limit(limit)).all())


def odd_plates(c: Connection) -> dict[int, str]:
    """Keys, by id, of the plates with a passage that may belong to another plate."""
    rows = c.execute(select(plates.c.id, plates.c.key).join(plate_gaps).where(_g.odd == true()))
    return dict(rows.all())


def save_gaps(c: Connection, plate_ids: Collection[int], gaps: Sequence[Gap]) -> None:
    """Replace these plates' rows."""
    c.execute(plate_gaps.delete().where(_g.plate_id.in_(plate_ids)))
    if gaps:
        c.execute(plate_gaps.insert(), [gap._asdict() for gap in gaps])


def save_journeys(
    c: Connection, plate_ids: Collection[int], trips: Mapping[tuple[int, Route], bool]
) -> set[Route]:
    """Replace these plates' rows. `trips` says whether each plate was too fast on each route.

    Returns the routes whose counts may have changed.
    """
    old = journeys.delete().where(_j.plate_id.in_(plate_ids)).returning(*journeys.c)
    before = {(row.plate_id, (row.camera_a, row.camera_b, row.day)): row.impossible for row in c.execute(old)}
    if trips:
        rows = [(plate_id, *route, impossible) for (plate_id, route), impossible in trips.items()]
        c.execute(journeys.insert(), [dict(zip(journeys.c.keys(), row, strict=True)) for row in rows])
    return {route for (_, route), _ in before.items() ^ trips.items()}


def route_counts(c: Connection, route: Route) -> tuple[int, int]:
    """How many plates were too fast on this route, and how many took it."""
    impossible, total = c.execute(_ROUTE_COUNTS, dict(zip(("a", "b", "day"), route, strict=True))).one()
    return impossible, total


def too_fast(c: Connection, route: Route) -> list[int]:
    return list(c.scalars(_TOO_FAST, dict(zip(("a", "b", "day"), route, strict=True))))


def stale(c: Connection, basis: int, limit: int | None) -> list[int]:
    """Plates last judged on an older basis, the nearest to a case first."""
    query = select(_g.plate_id).where(_g.basis < basis)
    if c.scalar(query.limit(1)) is None:  # as is usual, and found without sorting
        return []
    return list(c.scalars(query.order_by(_g.gap.asc().nulls_last()).limit(limit)))


def repeat_plates(c: Connection) -> list[int]:
    return list(c.scalars(select(_g.plate_id)))


def below(c: Connection, threshold: float) -> list[int]:
    return list(c.scalars(select(_g.plate_id).where(_g.gap < threshold)))


def would_open(c: Connection, threshold: float) -> list[PlateGap]:
    """Plates without an open case that this threshold flags, plainest first."""
    rows = c.execute(
        select(_g.plate_id, plates.c.text, _g.gap, cases.c.id)
        .join(plates, plates.c.id == _g.plate_id)
        .outerjoin(cases, cases.c.plate_id == _g.plate_id)
        .where(_g.gap < threshold, cases.c.status.is_distinct_from("open"))
        .order_by(_g.gap)
    )
    return [PlateGap(*row) for row in rows]


def open_on_appearance(c: Connection) -> list[PlateGap]:
    """Open cases with no other finding."""
    rows = c.execute(
        select(cases.c.plate_id, plates.c.text, _g.gap, cases.c.id)
        .join(plates, plates.c.id == cases.c.plate_id)
        .outerjoin(plate_gaps, _g.plate_id == cases.c.plate_id)
        .where(cases.c.status == "open", cases.c.reasons == "appearance")
        .order_by(cases.c.strength)
    )
    return [PlateGap(*row) for row in rows]


def flagged_on(c: Connection, finding: str) -> list[int]:
    """The ids of the plates that have an unsettled finding of this kind."""
    flagged = (cases.c.status.in_(("open", "proposed")), cases.c.reasons.contains(finding))
    return list(c.scalars(select(cases.c.plate_id).where(*flagged)))


def forget_gap(c: Connection, plate_id: int) -> None:
    """A verdict has covered it. The plate gets another when it is next judged."""
    c.execute(plate_gaps.update().filter_by(plate_id=plate_id).values(gap=None))
