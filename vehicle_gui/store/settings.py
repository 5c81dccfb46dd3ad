"""Named JSON values."""

import json
from typing import Any

from sqlalchemy import Text, cast, select

from vehicle_gui.store.database import Connection, insert
from vehicle_gui.store.tables.core import settings


def text(c: Connection, name: str) -> str | None:
    """The value as JSON text, so that the caller can report one that does not parse."""
    return c.scalar(select(cast(settings.c.value, Text)).where(settings.c.name == name))


def get(c: Connection, name: str) -> Any:
    return json.loads(text(c, name) or "null")


def put(c: Connection, name: str, value: Any) -> None:
    statement = insert(c, settings).values(name=name, value=value)
    c.execute(
        statement.on_conflict_do_update(index_elements=["name"], set_={"value": statement.excluded.value})
    )


def remove(c: Connection, name: str) -> bool:
    return c.execute(settings.delete().where(settings.c.name == name)).rowcount > 0


def names(c: Connection) -> list[str]:
    return list(c.scalars(select(settings.c.name).order_by(settings.c.name)))
