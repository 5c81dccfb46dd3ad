"""Verdicts, and the plate corrections that some of them make. An undone verdict stays on record."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from vehicle_gui.domain.cases import Verdict
from vehicle_gui.store import evidence, passages
from vehicle_gui.store.database import Connection
from vehicle_gui.store.sightings import correct_plate
from vehicle_gui.store.tables.cases import corrections, verdicts
from vehicle_gui.store.tables.core import sightings

_COLUMNS = ("case_id", "kind", "operator", "time", "note", "false_vehicle", "corrected", "undone")


def add(c: Connection, verdict: Verdict) -> int:
    """Store the verdict, whose own id is ignored, and return its id."""
    row = {name: getattr(verdict, name) for name in _COLUMNS}
    verdict_id = c.execute(verdicts.insert().returning(verdicts.c.id), row).scalar_one()
    evidence.add(c, (verdict.case_id, verdict_id), verdict.findings, verdict.citations)
    return verdict_id


def of_cases(c: Connection, case_ids: Collection[int]) -> list[Verdict]:
    """Oldest first, undone ones too."""
    rows = c.execute(select(verdicts).where(verdicts.c.case_id.in_(case_ids)).order_by(verdicts.c.id)).all()
    if not rows:
        return []
    found, cited = evidence.findings_of(c, case_ids), evidence.citations_of(c, case_ids)
    return [
        Verdict(
            findings=tuple(found[row.case_id, row.id]),
            citations=tuple(cited[row.case_id, row.id]),
            **row._mapping,
        )
        for row in rows
    ]


def mark_undone(c: Connection, verdict_id: int) -> None:
    c.execute(verdicts.update().filter_by(id=verdict_id).values(undone=True))


def correct(c: Connection, verdict_id: int, sighting_ids: Sequence[int], plate: str) -> int | None:
    """Move sightings to the plate that they really show, and return its id."""
    rows = c.execute(
        select(sightings.c.id, sightings.c.doubtful).where(sightings.c.id.in_(sighting_ids))
    ).all()
    c.execute(
        corrections.insert(),
        [{"verdict_id": verdict_id, "sighting_id": row.id, "was_doubtful": row.doubtful} for row in rows],
    )
    passages.dissolve(c, sighting_ids)
    return correct_plate(c, sighting_ids, plate)


def moved_again(c: Connection, verdict_id: int) -> bool:
    """Whether a later verdict has corrected any of this one's sightings once more."""
    own = select(corrections.c.sighting_id).filter_by(verdict_id=verdict_id)
    later = corrections.alias()
    found = select(later).where(later.c.verdict_id > verdict_id, later.c.sighting_id.in_(own))
    return c.execute(found.limit(1)).first() is not None


def uncorrect(c: Connection, verdict_id: int, plate: str) -> set[int]:
    """Give the verdict's sightings back to `plate`, and return the ids of the plates that they leave."""
    moved = corrections.delete().filter_by(verdict_id=verdict_id)
    rows = c.execute(moved.returning(corrections.c.sighting_id, corrections.c.was_doubtful))
    doubts = {row.sighting_id: row.was_doubtful for row in rows}
    left = set(c.scalars(select(sightings.c.plate_id).where(sightings.c.id.in_(doubts))))
    passages.dissolve(c, doubts)
    for doubt in False, True:
        correct_plate(c, [found for found in doubts if doubts[found] == doubt], plate, doubt)
    return left
