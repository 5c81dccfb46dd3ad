"""Settles cases. A verdict is on the disk before it is acknowledged, and never replaces another."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from vehicle_gui.domain.cases import (
    VERDICT_KINDS,
    Case,
    Citation,
    Finding,
    Verdict,
    VerdictKind,
    vehicle_letter,
)
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import plate_key, plate_text
from vehicle_gui.services.cases import update_plates
from vehicle_gui.services.site import Site
from vehicle_gui.store import (
    alerts,
    audit,
    cases,
    evidence,
    passages,
    plate_gaps,
    plates,
    sightings,
    verdicts,
)
from vehicle_gui.store.database import Connection, storable

# A desk that closes or crashes lets go of its case after this long.
LEASE = timedelta(minutes=1)
LONGEST_NOTE = 4000
LONGEST_PLATE = 16


class ConflictError(UserError):
    """The case changed at another desk."""


@dataclass(frozen=True)
class Shown:
    """What an operator had in front of them."""

    findings: tuple[Finding, ...]
    citations: tuple[Citation, ...]
    last_verdict: int | None  # the id of the last that stood


@dataclass(frozen=True)
class Correction:
    """The passages of these sightings really show `plate`."""

    plate: str
    sightings: tuple[int, ...]


def existing_case(c: Connection, case_id: int) -> Case:
    case = cases.get(c, case_id) if 0 < case_id < 2**63 else None
    if case is None:
        raise UserError(f"There is no case {case_id}. `vehicle-gui cases` lists the open ones.")
    return case


def last_standing(given: Sequence[Verdict]) -> Verdict | None:
    return next((verdict for verdict in reversed(given) if not verdict.undone), None)


def as_it_stands(c: Connection, case_id: int, last: Verdict | None) -> Shown:
    found, cited = evidence.findings_of(c, [case_id]), evidence.citations_of(c, [case_id])
    return Shown(tuple(found[case_id, None]), tuple(cited[case_id, None]), last.id if last else None)


def checked_plate(typed: str) -> str:
    text = plate_text(typed)
    if not 0 < len(text) <= LONGEST_PLATE:
        raise UserError(f"A plate has from 1 to {LONGEST_PLATE} letters and digits.")
    return text


def corrected_plate(typed: str, case: Case) -> str:
    plate = checked_plate(typed)
    if plate_key(plate) == plate_key(case.plate):
        raise UserError(f"{plate} is what was read. Give the right plate, or another verdict.")
    return plate


def settle(
    site: Site,
    case_id: int,
    verdict: VerdictKind,
    note: str = "",
    false_vehicle: int | None = None,
    correction: Correction | None = None,
    shown: Shown | None = None,
) -> Verdict:
    """Record a verdict on what was `shown`, by default the case as it stands.

    A `clone` may name the false vehicle, and a `misread` may come with a correction.
    """
    _check(verdict, note, false_vehicle, correction)
    note = storable(note).strip()
    with site.db.write() as c:
        case = existing_case(c, case_id)
        last = last_standing(verdicts.of_cases(c, [case_id]))
        now = as_it_stands(c, case_id, last)
        shown = shown or now
        _refuse_conflict(case, last, shown)
        if false_vehicle is not None:
            _check_false_vehicle(case, shown, false_vehicle)
        # Retention or an erasure may have removed some of what was shown.
        kept = {found.id for found in sightings.by_ids(c, (one.sighting_id for one in shown.citations))}
        owners = plates.by_ids(c, filter(None, (finding.misread_of for finding in shown.findings)))
        record = Verdict(
            id=0,
            case_id=case_id,
            kind=verdict,
            operator=site.operator,
            time=datetime.now(UTC),
            note=note,
            findings=tuple(
                f if f.misread_of in owners else replace(f, misread_of=None) for f in shown.findings
            ),
            citations=tuple(citation for citation in shown.citations if citation.sighting_id in kept),
            false_vehicle=false_vehicle,
            corrected=correction is not None,
        )
        verdict_id = verdicts.add(c, record)
        evidence.clear(c, case_id)
        cases.set_status(c, case_id, "settled", verdict)
        detail: dict[str, object] = {"case": case_id, "verdict": verdict, "sightings": sorted(kept)}
        if false_vehicle is not None:
            detail["false_vehicle"] = vehicle_letter(false_vehicle)
        audit.record(c, site.operator, "review", detail, case.plate_id, note)
        right_plate = correction and _correct(site, c, case, verdict_id, correction)
        plate_gaps.forget_gap(c, case.plate_id)
        plates.mark(c, [case.plate_id])
    if right_plate or shown != now:
        _look_again(site, {case.plate_id, right_plate or case.plate_id})
    return replace(record, id=verdict_id)


def _look_again(site: Site, plate_ids: set[int]) -> None:
    """The verdict is saved, so a failure here is not its failure. The next scan finds the marks."""
    try:
        update_plates(site, plate_ids)
    except Exception:
        logging.getLogger(__name__).exception("The plates of a verdict could not be judged again")


def _check(verdict: str, note: str, false_vehicle: int | None, correction: Correction | None) -> None:
    if verdict not in VERDICT_KINDS:
        raise UserError(f'"{verdict}" is not a verdict. Choose from {", ".join(VERDICT_KINDS)}.')
    if len(note) > LONGEST_NOTE:
        raise UserError(f"A note holds at most {LONGEST_NOTE:,} characters.")
    if verdict != "misread" and correction:
        raise UserError("Only a `misread` verdict corrects a plate.")
    if verdict != "clone" and false_vehicle is not None:
        raise UserError("Only a `clone` verdict names a false vehicle.")


def _check_false_vehicle(case: Case, shown: Shown, vehicle: int) -> None:
    vehicles = {citation.vehicle for citation in shown.citations} - {None}
    if vehicle not in vehicles:
        raise UserError(f"Case {case.id} shows no vehicle {vehicle_letter(vehicle)}.")
    if len(vehicles) < 2:
        raise UserError(
            f"The passages of case {case.id} all look alike, so an alert could not spare the owner."
        )


def _refuse_conflict(case: Case, last: Verdict | None, shown: Shown) -> None:
    if last and (case.status == "settled" or last.id != shown.last_verdict):
        raise ConflictError(
            f"{last.operator} has already settled case {case.id} as {last.kind}. "
            "Your verdict was not saved; undo theirs first if it is wrong."
        )
    if not shown.findings:
        raise ConflictError(f"Case {case.id} is no longer open: its evidence has gone.")


def _correct(site: Site, c: Connection, case: Case, verdict_id: int, correction: Correction) -> int | None:
    """Returns the id of the right plate."""
    moved = passages.members(
        c, [row.id for row in passages.of_sightings(c, case.plate_id, correction.sightings)]
    )
    if not moved:
        raise ConflictError(f"Those sightings no longer wear the plate of case {case.id}.")
    right_plate = verdicts.correct(c, verdict_id, moved, corrected_plate(correction.plate, case))
    audit.record(c, site.operator, "correct", {"case": case.id, "sightings": moved}, right_plate)
    return right_plate


def undo(site: Site, case_id: int, verdict_id: int | None = None) -> Verdict:
    """Take back the case's last verdict, with its correction. It stays on record, marked as undone.

    With `verdict_id`, that must still be the last one.
    """
    with site.db.write() as c:
        case = existing_case(c, case_id)
        given = verdicts.of_cases(c, [case_id])
        last = last_standing(given)
        if last is None:
            raise ConflictError(f"Case {case_id} has no verdict to undo.")
        if verdict_id not in (None, last.id):
            raise ConflictError(
                f"{last.operator} has since settled case {case_id} as {last.kind}; nothing was undone."
            )
        if last.corrected and verdicts.moved_again(c, last.id):
            raise ConflictError("A later verdict has corrected these sightings again. Undo that one first.")
        verdicts.mark_undone(c, last.id)
        if last.false_vehicle is not None:
            alerts.withdraw(c, "false-vehicle", case.plate_id)
        touched = {case.plate_id, *(verdicts.uncorrect(c, last.id, case.plate) if last.corrected else ())}
        evidence.clear(c, case_id)
        evidence.add(c, (case_id, None), last.findings, last.citations)
        before = last_standing([verdict for verdict in given if verdict is not last])
        cases.set_status(c, case_id, "open", before.kind if before else None)
        audit.record(c, site.operator, "undo", {"case": case_id, "verdict": last.kind}, case.plate_id)
        plates.mark(c, touched)
    _look_again(site, touched)
    return last


def take(site: Site, case_id: int | None) -> None:
    """Show other desks that this operator is on this case, and on no other. Call again within LEASE."""
    with site.db.write(durable=False) as c:
        cases.let_go(c, site.operator)
        if case_id is not None:
            cases.take(c, case_id, site.operator, datetime.now(UTC) + LEASE)
