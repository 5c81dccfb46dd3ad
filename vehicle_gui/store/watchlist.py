"""The watchlist."""

from collections.abc import Collection
from datetime import UTC, datetime

from sqlalchemy import select

from vehicle_gui.domain.cases import WatchlistEntry
from vehicle_gui.store.database import Connection, insert
from vehicle_gui.store.tables.cases import watchlist
from vehicle_gui.store.tables.core import plates

_ENTRIES = select(watchlist, plates.c.text.label("plate")).join(plates)


def entries(c: Connection) -> list[WatchlistEntry]:
    """Newest first."""
    rows = c.execute(_ENTRIES.order_by(watchlist.c.added.desc(), plates.c.key))
    return [WatchlistEntry(**row._mapping) for row in rows]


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
