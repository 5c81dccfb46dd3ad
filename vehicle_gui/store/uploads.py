"""Which uploads the scanner has dealt with, and which of them it could not read."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Table, bindparam, func, select, tuple_

from vehicle_gui.domain.health import Problem
from vehicle_gui.store.database import Connection, batches, insert
from vehicle_gui.store.tables.core import cameras
from vehicle_gui.store.tables.files import problems, uploads

TRY_AGAIN = 0  # a stamp that matches no upload's
_PLACE = ("camera_id", "folder_key", "key")


class Place(NamedTuple):
    camera_id: int
    folder_key: int
    key: int


class Seen(NamedTuple):
    stamp: int
    role: int | None = None


def _at(table: Table, *columns: str) -> list:
    return [table.c[column] == bindparam(column) for column in columns or _PLACE]


# Built once: these run for every frame or folder.
_SEEN = select(uploads.c.stamp, uploads.c.role).where(*_at(uploads))
_STAMPS = select(uploads.c.key, uploads.c.stamp).where(*_at(uploads, "camera_id", "folder_key"))
_SOME_STAMPS = _STAMPS.where(uploads.c.key.in_(bindparam("keys", expanding=True)))
_SOLVED = problems.delete().where(*_at(problems))
_FORGET = uploads.delete().where(*_at(uploads))


def seen(c: Connection, place: Place) -> Seen | None:
    row = c.execute(_SEEN, place._asdict()).first()
    return Seen(*row) if row else None


def stamps(
    c: Connection, camera_id: int, folder_key: int, keys: Iterable[int] | None = None
) -> dict[int, int]:
    """By key, for a whole folder or some of its uploads."""
    folder = {"camera_id": camera_id, "folder_key": folder_key}
    if keys is None:
        return dict(c.execute(_STAMPS, folder).all())
    return {
        key: stamp
        for some in batches(keys)
        for key, stamp in c.execute(_SOME_STAMPS, folder | {"keys": some})
    }


def record(c: Connection, done: dict[Place, Seen]) -> None:
    """Also takes them off the list of problems."""
    if done:
        statement = insert(c, uploads)
        changes = {name: statement.excluded[name] for name in Seen._fields}
        rows = [place._asdict() | what._asdict() for place, what in done.items()]
        c.execute(statement.on_conflict_do_update(index_elements=_PLACE, set_=changes), rows)
        c.execute(_SOLVED, [place._asdict() for place in done])


def add_problem(c: Connection, place: Place, file: str, reason: str, listed_from: datetime) -> None:
    """Call after `record`."""
    c.execute(problems.insert().values(**place._asdict(), file=file, reason=reason, time=listed_from))


def forget(c: Connection, places: Sequence[Place]) -> None:
    if places:
        rows = [place._asdict() for place in places]
        c.execute(_FORGET, rows)
        c.execute(_SOLVED, rows)


def folder_keys(c: Connection, camera_id: int) -> set[int]:
    return set(c.scalars(select(uploads.c.folder_key).where(uploads.c.camera_id == camera_id).distinct()))


def forget_folders(c: Connection, camera_id: int, keys: Collection[int]) -> None:
    for table in (uploads, problems):
        for some in batches(keys):
            c.execute(table.delete().where(table.c.camera_id == camera_id, table.c.folder_key.in_(some)))


def list_problems(c: Connection, camera_id: int | None, limit: int | None) -> list[Problem]:
    """Newest first."""
    p = problems.c
    query = select(p.camera_id, cameras.c.name, p.file, p.reason, p.time).join(cameras)
    query = query.where(p.time <= datetime.now(UTC), ~cameras.c.removed)
    if camera_id is not None:
        query = query.where(p.camera_id == camera_id)
    return [Problem(*row) for row in c.execute(query.order_by(p.time.desc(), p.file).limit(limit))]


def problem_counts(c: Connection) -> dict[int, int]:
    query = select(problems.c.camera_id, func.count()).where(problems.c.time <= datetime.now(UTC))
    return dict(c.execute(query.group_by(problems.c.camera_id)).all())


def try_again(c: Connection, camera_id: int, file: str | None) -> int:
    """Has the camera's problem files, or one of them, read anew. Returns how many there are."""
    chosen = select(problems.c.folder_key, problems.c.key).where(problems.c.camera_id == camera_id)
    if file is not None:
        chosen = chosen.where(problems.c.file == file)
    theirs = (uploads.c.camera_id == camera_id) & tuple_(uploads.c.folder_key, uploads.c.key).in_(chosen)
    return c.execute(uploads.update().where(theirs).values(stamp=TRY_AGAIN)).rowcount
