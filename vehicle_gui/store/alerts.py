"""Alerts: one row for each cause."""

from datetime import UTC, datetime

from sqlalchemy import false, select

from vehicle_gui.domain.cases import Alert
from vehicle_gui.store.database import Connection, insert
from vehicle_gui.store.tables.cases import alerts, cases
from vehicle_gui.store.tables.core import plates


def exists(c: Connection, kind: str, key: str) -> bool:
    return c.scalar(select(alerts.c.id).filter_by(kind=kind, key=key)) is not None


def add(c: Connection, kind: str, key: str, text: str, plate_id: int | None = None) -> None:
    """Does nothing if this cause has already raised an alert."""
    row = {"kind": kind, "key": key, "text": text, "plate_id": plate_id, "time": datetime.now(UTC)}
    c.execute(insert(c, alerts).on_conflict_do_nothing(), row)


def add_for_passage(c: Connection, kind: str, plate_id: int, passage_id: int, text: str) -> None:
    add(c, kind, f"{plate_id} {passage_id}", text, plate_id)


def passages(c: Connection, kind: str, plate_id: int) -> set[int]:
    """The ids of the plate's passages that have raised an alert of this kind."""
    keys = c.scalars(select(alerts.c.key).filter_by(kind=kind, plate_id=plate_id))
    return {int(key.split()[-1]) for key in keys}


def end(c: Connection, kind: str, key: str) -> None:
    c.execute(alerts.update().filter_by(kind=kind, key=key).values(key=None))


def withdraw(c: Connection, kind: str, plate_id: int) -> None:
    """Removes the plate's alerts of this kind that nobody has acknowledged."""
    c.execute(alerts.delete().filter_by(kind=kind, plate_id=plate_id, acknowledged=False))


def unacknowledged(c: Connection, limit: int) -> list[Alert]:
    """Newest first."""
    rows = c.execute(
        select(alerts, plates.c.text.label("plate"), cases.c.id.label("case_id"))
        .outerjoin(plates, plates.c.id == alerts.c.plate_id)
        .outerjoin(cases, cases.c.plate_id == alerts.c.plate_id)
        .where(alerts.c.acknowledged == false())
        .order_by(alerts.c.id.desc())
        .limit(limit)
    )
    return [
        Alert(row.id, row.kind, f"{row.plate}: {row.text}" if row.plate else row.text, row.time, row.case_id)
        for row in rows
    ]


def acknowledge(c: Connection, alert_id: int) -> tuple[str, int | None] | None:
    """The alert's kind and plate id, or None if someone has already acknowledged it."""
    change = alerts.update().filter_by(id=alert_id, acknowledged=False).values(acknowledged=True)
    row = c.execute(change.returning(alerts.c.kind, alerts.c.plate_id)).first()
    return (row.kind, row.plate_id) if row else None
