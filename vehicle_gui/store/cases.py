"""Cases: the queue, who has taken which, and what other areas need to know of verdicts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime
from itertools import combinations
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, exists, false, func, or_, select

from vehicle_gui.domain.cases import Case, CaseCounts, CaseFilter, CaseStatus, Lessons, VerdictKind
from vehicle_gui.store.database import Connection, insert
from vehicle_gui.store.tables.cases import cases, citations, verdicts
from vehicle_gui.store.tables.core import plates, sightings

_CASES = select(cases, plates.c.text.label("plate")).join(plates)
_STRONGEST = (cases.c.strength.desc(), cases.c.time.desc(), cases.c.id)


def _case(row: Row, now: datetime, waiting: bool = False) -> Case:
    return Case(
        id=row.id,
        plate_id=row.plate_id,
        plate=row.plate,
        status=row.status,
        strength=row.strength,
        time=row.time,
        reasons=tuple(row.reasons.split()),
        sightings=tuple(row.sightings),
        maybe_misread=row.maybe_misread,
        waiting=waiting,
        verdict=row.verdict,
        taken_by=row.taken_by if row.taken_until and row.taken_until > now else None,
    )


def get(c: Connection, case_id: int) -> Case | None:
    row = c.execute(_CASES.where(cases.c.id == case_id)).first()
    return _case(row, datetime.now(UTC)) if row else None


def of_plates(c: Connection, plate_ids: Collection[int]) -> dict[int, Case]:
    now = datetime.now(UTC)
    return {row.plate_id: _case(row, now) for row in c.execute(_CASES.where(cases.c.plate_id.in_(plate_ids)))}


def save(c: Connection, plate_id: int, day: date, reasons: Sequence[str], **values: Any) -> int:
    """Create or change the plate's case, and return its id."""
    values |= {"day": day, "reasons": " ".join(reasons)}
    # Not an upsert, which would use up an id each time on PostgreSQL.
    case_id = c.scalar(cases.update().filter_by(plate_id=plate_id).values(values).returning(cases.c.id))
    if case_id is None:
        added = insert(c, cases).values(plate_id=plate_id, **values)
        case_id = c.execute(added.returning(cases.c.id)).scalar_one()
    return case_id


def set_status(c: Connection, case_id: int, status: CaseStatus, verdict: VerdictKind | None) -> None:
    c.execute(cases.update().filter_by(id=case_id).values(status=status, verdict=verdict))


def _waits(per_day: int) -> ColumnElement[bool]:
    """Whether a case is weaker than its day's quota. Settled cases keep their places in it."""
    if not per_day:
        return false()
    place = func.row_number().over(partition_by=cases.c.day, order_by=_STRONGEST).label("place")
    ranked = select(cases.c.id, place).where(cases.c.status.in_(("open", "settled"))).subquery()
    # A watchlist hit is why some sites exist at all.
    return cases.c.id.in_(select(ranked.c.id).where(ranked.c.place > per_day)) & ~_has("watchlist")


def _has(finding: str) -> ColumnElement[bool]:
    return cases.c.reasons.contains(finding)


def _matching(wanted: CaseFilter) -> list[ColumnElement[bool]]:
    conditions = []
    if wanted.finding:
        conditions.append(_has(wanted.finding))
    if wanted.since:
        conditions.append(cases.c.time >= wanted.since)
    if wanted.until:
        conditions.append(cases.c.time < wanted.until)
    if wanted.camera_id is not None:
        seen = exists().where(citations.c.case_id == cases.c.id, citations.c.sighting_id == sightings.c.id)
        conditions.append(seen.where(sightings.c.camera_id == wanted.camera_id))
    return conditions


def listed(c: Connection, wanted: CaseFilter, per_day: int, limit: int | None) -> list[Case]:
    """Settled cases by their last verdict, newest first; the others strongest first."""
    waits, is_open = _waits(per_day), cases.c.status == "open"
    shown = {
        "open": is_open,
        "queue": is_open & ~waits,
        "waiting": is_open & waits,
        "proposed": cases.c.status == "proposed",
        "settled": cases.c.status == "settled",
    }[wanted.status]
    last_verdict = select(func.max(verdicts.c.id)).where(verdicts.c.case_id == cases.c.id).scalar_subquery()
    order = (last_verdict.desc(),) if wanted.status == "settled" else _STRONGEST
    query = _CASES.add_columns((is_open & waits).label("waiting")).where(shown, *_matching(wanted))
    now = datetime.now(UTC)
    return [_case(row, now, bool(row.waiting)) for row in c.execute(query.order_by(*order).limit(limit))]


def counts(c: Connection, wanted: CaseFilter, per_day: int) -> CaseCounts:
    """The length of each list under the filter's finding, camera and dates."""
    is_open = cases.c.status == "open"
    lists = (is_open, is_open & _waits(per_day), cases.c.status == "proposed", cases.c.status == "settled")
    query = select(*(func.count().filter(shown) for shown in lists)).select_from(cases)
    all_open, waiting, *others = c.execute(query.where(*_matching(wanted))).one()
    return CaseCounts(all_open - waiting, waiting, *others)


def take(c: Connection, case_id: int, operator: str, until: datetime) -> None:
    """Mark the case as this operator's, unless it is another's."""
    free = or_(cases.c.taken_by.is_(None), cases.c.taken_until <= datetime.now(UTC))
    c.execute(cases.update().where(cases.c.id == case_id, free).values(taken_by=operator, taken_until=until))


def let_go(c: Connection, operator: str) -> None:
    held = (cases.c.taken_until > datetime.now(UTC), cases.c.taken_by == operator)
    c.execute(cases.update().where(*held).values(taken_by=None, taken_until=None))


def _standing(*kinds: VerdictKind) -> ColumnElement[bool]:
    return verdicts.c.kind.in_(kinds) & ~verdicts.c.undone


def protected_sightings() -> Select:
    """The ids of the sightings that open cases show, and of those that clones were confirmed on."""
    is_open = exists().where(cases.c.id == citations.c.case_id, cases.c.status == "open")
    confirmed = exists().where(verdicts.c.id == citations.c.verdict_id, _standing("clone"))
    return select(citations.c.sighting_id).where(or_(is_open, confirmed))


def verdict_lessons(c: Connection) -> Lessons:
    """One pair is taught for each two vehicles that were shown, so that no verdict outweighs the traffic."""
    several = _standing("clone", "legitimate", "unclear") | (_standing("misread") & ~verdicts.c.corrected)
    # A handled watchlist hit, or a stale registry row, showed one vehicle: its plate is as good as any.
    two_shown = exists().where(citations.c.verdict_id == verdicts.c.id, citations.c.vehicle > 0)
    left_out = select(cases.c.plate_id).join(verdicts).where(several, or_(two_shown, _standing("clone")))
    clearest: dict[tuple[int, str], dict[int, int]] = defaultdict(dict)
    for row in c.execute(
        select(verdicts.c.id, verdicts.c.kind, citations.c.vehicle, citations.c.sighting_id)
        .join(citations, citations.c.verdict_id == verdicts.c.id)
        .join(sightings)
        .where(_standing("clone", "same-vehicle"), citations.c.vehicle.is_not(None))
        .order_by(sightings.c.quality)
    ):
        clearest[row.id, row.kind][row.vehicle] = row.sighting_id
    pairs: dict[str, list[tuple[int, int]]] = {"clone": [], "same-vehicle": []}
    for (_, kind), faces in sorted(clearest.items()):
        # With three groups, a `clone` verdict does not say which two are different.
        if kind == "same-vehicle" or len(faces) == 2:
            pairs[kind] += combinations(sorted(faces.values()), 2)
    return Lessons(frozenset(c.scalars(left_out)), tuple(pairs["same-vehicle"]), tuple(pairs["clone"]))
