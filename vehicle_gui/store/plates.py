"""Plates, and the marks that say which of them the rules must look at again."""

import hashlib
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from vehicle_gui.domain.plates import look_alike_key, plate_key, plate_text
from vehicle_gui.store.database import Connection, batches
from vehicle_gui.store.tables.core import erasures, plates

# Built once: ingest runs these for every frame.
_FIND = select(plates.c.id).where(plates.c.key == bindparam("key"))
_ADD = plates.insert().returning(plates.c.id)
_MARK = (
    plates.update()
    .where(plates.c.id.in_(bindparam("ids", expanding=True)))
    .values(pending=plates.c.pending + 1)
)
_ERASED = select(erasures.c.time).where(erasures.c.fingerprint == bindparam("fingerprint"))


class Plate(NamedTuple):
    id: int
    key: str
    text: str
    pending: int  # changes since the rules last looked


_PLATES = select(plates.c.id, plates.c.key, plates.c.text, plates.c.pending)


def find(c: Connection, text: str) -> int | None:
    return c.scalar(_FIND, {"key": plate_key(text)})


def plate_id(c: Connection, text: str) -> int:
    """The plate's id, made if it is new."""
    if found := find(c, text):
        return found
    values = {"key": plate_key(text), "look_alike_key": look_alike_key(text), "text": plate_text(text)}
    return c.execute(_ADD, values).scalar_one()


def by_ids(c: Connection, ids: Iterable[int]) -> dict[int, Plate]:
    return {
        row.id: Plate(*row)
        for batch in batches(ids)
        for row in c.execute(_PLATES.where(plates.c.id.in_(batch)))
    }


def mark(c: Connection, ids: Iterable[int]) -> None:
    for batch in batches(set(ids)):
        c.execute(_MARK, {"ids": batch})


def mark_all(c: Connection) -> None:
    c.execute(plates.update().values(pending=plates.c.pending + 1))


def pending(c: Connection, limit: int) -> list[Plate]:
    """Marked plates, the most often marked first: new traffic goes ahead of a `mark_all`."""
    query = _PLATES.where(plates.c.pending > 0).order_by(plates.c.pending.desc(), plates.c.id.desc())
    return [Plate(*row) for row in c.execute(query.limit(limit))]


def pending_count(c: Connection) -> int:
    return c.execute(select(func.count()).where(plates.c.pending > 0)).scalar_one()


def clear(c: Connection, ids: Collection[int]) -> None:
    """Call in the transaction that judges them: writers take turns, so no mark can come between."""
    c.execute(plates.update().where(plates.c.id.in_(ids), plates.c.pending > 0).values(pending=0))


def fingerprint(text: str) -> str:
    """What is kept of an erased plate."""
    return hashlib.sha256(f"erased plate {plate_key(text)}".encode()).hexdigest()


def erased_since(c: Connection, text: str, time: datetime) -> bool:
    """Whether the plate was erased on request at or after `time`."""
    erased = c.scalar(_ERASED, {"fingerprint": fingerprint(text)})
    return erased is not None and erased >= time
