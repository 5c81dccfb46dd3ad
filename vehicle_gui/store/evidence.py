"""Findings and citations: those of a case as it stands, and each verdict's copy of them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, fields

from sqlalchemy import select

from vehicle_gui.domain.cases import Citation, Finding
from vehicle_gui.store.database import Connection
from vehicle_gui.store.tables.cases import citations, findings

# A case id, and a verdict id or None for the case as it stands.
Holder = tuple[int, int | None]


def add(c: Connection, holder: Holder, found: Sequence[Finding], cited: Sequence[Citation]) -> None:
    keys = {"case_id": holder[0], "verdict_id": holder[1]}
    if found:
        c.execute(findings.insert(), [asdict(finding) | keys for finding in found])
    if cited:
        c.execute(citations.insert(), [asdict(citation) | keys for citation in cited])


def clear(c: Connection, case_id: int) -> None:
    """Remove the case's unsettled findings and citations."""
    for table in findings, citations:
        c.execute(table.delete().filter_by(case_id=case_id, verdict_id=None))


def findings_of(c: Connection, case_ids: Collection[int]) -> dict[Holder, list[Finding]]:
    found = defaultdict(list)
    for row in c.execute(select(findings).where(findings.c.case_id.in_(case_ids)).order_by(findings.c.id)):
        values = {field.name: getattr(row, field.name) for field in fields(Finding)}
        values["sightings"] = tuple(row.sightings)
        found[row.case_id, row.verdict_id].append(Finding(**values))
    return found


def citations_of(c: Connection, case_ids: Collection[int]) -> dict[Holder, list[Citation]]:
    found = defaultdict(list)
    for row in c.execute(select(citations).where(citations.c.case_id.in_(case_ids)).order_by(citations.c.id)):
        found[row.case_id, row.verdict_id].append(Citation(row.sighting_id, row.vehicle))
    return found
