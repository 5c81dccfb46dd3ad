"""The watchlist."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime

from sqlalchemy import false, func, select

from vehicle_gui.domain.cases import WatchlistEntry
from vehicle_gui.domain.plates import look_alike_key, plate_key
from vehicle_gui.store.database import Connection, batches, insert
from vehicle_gui.store.tables.cases import watchlist
from vehicle_gui.store.tables.core import plates

_ENTRIES = select(watchlist, plates.c.text.label("plate")).join(plates)


def entries(c: Connection, containing: str, offset: int, limit: int | None) -> list[WatchlistEntry]:
    """Newest first."""
    query = _ENTRIES.order_by(watchlist.c.added.desc(), watchlist.c.plate_id).offset(offset).limit(limit)
    if containing:
        in_plate = plates.c.key.contains(key) if (key := plate_key(containing)) else false()
        query = query.where(in_plate | watchlist.c.reason.icontains(containing, autoescape=True))
    return [WatchlistEntry(**row._mapping) for row in c.execute(query)]


def count(c: Connection) -> int:
    return c.execute(select(func.count()).select_from(watchlist)).scalar_one()


def plate_ids(c: Connection, texts: Mapping[str, str]) -> dict[str, int]:
    """`texts` and the result are by key. New plates are made, thousands to a statement."""
    found: dict[str, int] = {}
    for keys in batches(texts):
        known = select(plates.c.key, plates.c.id).where(plates.c.key.in_(keys))
        found |= c.execute(known).all()
        new = [key for key in keys if key not in found]
        if rows := [{"key": key, "look_alike_key": look_alike_key(key), "text": texts[key]} for key in new]:
            found |= c.execute(plates.insert().returning(plates.c.key, plates.c.id), rows).all()
    return found


def of_plates(c: Connection, plate_ids: Collection[int]) -> dict[int, WatchlistEntry]:
    rows = c.execute(_ENTRIES.where(watchlist.c.plate_id.in_(plate_ids)))
    return {row.plate_id: WatchlistEntry(**row._mapping) for row in rows}


def put(c: Connection, listed: dict[int, tuple[str, datetime | None]], operator: str) -> None:
    """Add plates, by id, each with its reason and expiry. A listed plate gets the new ones."""
    statement = insert(c, watchlist)
    changed = {name: statement.excluded[name] for name in ("reason", "expires", "added", "added_by")}
    by = {"added": datetime.now(UTC), "added_by": operator}
    c.execute(
        statement.on_conflict_do_update(index_elements=["plate_id"], set_=changed),
        [
            {"plate_id": plate, "reason": reason, "expires": end, **by}
            for plate, (reason, end) in listed.items()
        ],
    )


def remove(c: Connection, key: str) -> int | None:
    """The plate's id, or None if it was not listed."""
    listed = watchlist.c.plate_id.in_(select(plates.c.id).filter_by(key=key))
    return c.scalar(watchlist.delete().where(listed).returning(watchlist.c.plate_id))
