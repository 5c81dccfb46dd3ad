"""The append-only audit log."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select

from vehicle_gui.domain.audit import AuditEntry, AuditFilter
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.store.database import Connection, storable
from vehicle_gui.store.plates import find as find_plate
from vehicle_gui.store.tables.audit import audit, notes
from vehicle_gui.store.tables.core import plates


def record(
    c: Connection,
    user: str,
    action: str,
    detail: dict[str, Any],
    plate_id: int | None = None,
    note: str | None = None,
) -> int | None:
    """Returns the id of the note, if there is one.

    `detail` can never be erased. Whatever may spell a plate, such as typed text or a file's name,
    goes in `note`.
    """
    note_id = add_note(c, note, plate_id) if note else None
    values = {"time": datetime.now(UTC), "user": user, "action": action, "detail": detail}
    c.execute(audit.insert().values(**values, plate_id=plate_id, note_id=note_id))
    return note_id


def carry_over(c: Connection, entry: AuditEntry) -> None:
    """Appends an entry of another database's log, with its own time."""
    plate_id = find_plate(c, entry.plate) if entry.plate else None
    note = " ".join(filter(None, [None if plate_id else entry.plate, entry.note]))
    values = {"time": entry.time, "user": entry.user, "action": entry.action, "detail": entry.detail}
    c.execute(
        audit.insert().values(
            **values, plate_id=plate_id, note_id=add_note(c, note, plate_id) if note else None
        )
    )


def add_note(c: Connection, text: str, plate_id: int | None = None) -> int:
    text = storable(text)
    return c.execute(notes.insert().values(text=text, plate_id=plate_id).returning(notes.c.id)).scalar_one()


def entries(c: Connection, wanted: AuditFilter, before: int | None, limit: int | None) -> list[AuditEntry]:
    """Newest first, from the entry before id `before`."""
    log = audit.c
    query = (
        select(log.id, log.time, log.user, log.action, log.detail, plates.c.text, notes.c.text)
        .outerjoin(plates, plates.c.id == log.plate_id)
        .outerjoin(notes, notes.c.id == log.note_id)
    )
    if wanted.user:
        query = query.where(log.user == wanted.user)
    if wanted.action:
        query = query.where(log.action == wanted.action)
    if wanted.plate:
        query = query.where(plates.c.key == plate_key(wanted.plate))
    if wanted.since:
        query = query.where(log.time >= wanted.since)
    if wanted.until:
        query = query.where(log.time < wanted.until)
    if before is not None:
        query = query.where(log.id < before)
    return [AuditEntry(*row) for row in c.execute(query.order_by(log.id.desc()).limit(limit))]


def users(c: Connection) -> list[str]:
    return sorted(c.scalars(select(audit.c.user).distinct()))


def actions(c: Connection) -> list[str]:
    return sorted(c.scalars(select(audit.c.action).distinct()))
