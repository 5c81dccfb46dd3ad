"""What the classifier is taught from: operators' labels, faces from folders, and plates' clear faces."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import exists, func, select

from vehicle_gui.store import plates, settings, sightings
from vehicle_gui.store.database import Connection, batches, insert
from vehicle_gui.store.tables import core
from vehicle_gui.store.tables.lists import make_model_examples as examples
from vehicle_gui.store.tables.lists import make_model_labels as labels

_s = core.sightings.c
_REVISION = "make-model revision"
NOT_LABELLED = ~exists().where(labels.c.sighting_id == _s.id)


class Candidate(NamedTuple):
    """A sighting that could be learnt from."""

    id: int
    plate_key: str | None  # None unless it was surely read
    day: str
    quality: float
    name: str | None


class Example(NamedTuple):
    """A face that was taught from a folder."""

    name: str
    vehicle: int
    face: bytes


def revision(c: Connection) -> int:
    """Counts changes to labels and examples; 0 when nothing was ever taught."""
    return settings.get(c, _REVISION) or 0


def erasures(c: Connection) -> int:
    return c.execute(select(func.count()).select_from(core.erasures)).scalar_one()


def _changed(c: Connection) -> None:
    settings.put(c, _REVISION, revision(c) + 1)


def label(c: Connection, ids: Iterable[int], name: str | None) -> int:
    """Gives sightings a name that no classifier overwrites. Returns how many still exist."""
    statement = insert(c, labels).on_conflict_do_update(index_elements=["sighting_id"], set_={"name": name})
    if found := _answer(c, ids, name, 1.0):
        c.execute(statement, [{"sighting_id": at, "name": name} for at in found])
        _changed(c)
    return len(found)


def _answer(c: Connection, ids: Iterable[int], name: str | None, confidence: float | None) -> list[int]:
    update = core.sightings.update().values(
        make_model=name, make_model_confidence=confidence, make_model_top=None, make_model_version=None
    )
    changed = [
        row
        for batch in batches(ids)
        for row in c.execute(update.where(_s.id.in_(batch)).returning(_s.id, _s.plate_id)).all()
    ]
    plates.mark(c, (row.plate_id for row in changed if row.plate_id))
    return [row.id for row in changed]


def add_example(c: Connection, sha256: str, example: Example) -> None:
    """A picture that was taught before takes its new name."""
    statement = insert(c, examples).values(sha256=sha256, **example._asdict())
    c.execute(statement.on_conflict_do_update(index_elements=["sha256"], set_=example._asdict()))
    _changed(c)


def rename(c: Connection, old: str, new: str | None) -> int:
    """Moves a name's labels and examples to another, or forgets them. Returns how many there were."""
    labelled = c.scalars(select(labels.c.sighting_id).where(labels.c.name == old)).all()
    _answer(c, labelled, new, 1.0 if new else None)
    count = 0
    for table in labels, examples:
        change = table.update().values(name=new) if new else table.delete()
        count += c.execute(change.where(table.c.name == old)).rowcount
    _changed(c)
    return count


def example_list(c: Connection) -> list[tuple[int, str, int]]:
    """Ids, names and vehicles, newest first."""
    query = select(examples.c.id, examples.c.name, examples.c.vehicle).order_by(examples.c.id.desc())
    return [(at, name, vehicle) for at, name, vehicle in c.execute(query)]


def example_faces(c: Connection, ids: Iterable[int]) -> dict[int, bytes]:
    query = select(examples.c.id, examples.c.face)
    return {
        row.id: row.face for batch in batches(ids) for row in c.execute(query.where(examples.c.id.in_(batch)))
    }


_CANDIDATES = (
    select(_s.id, core.plates.c.key, func.date(_s.time), _s.quality, _s.make_model)
    .select_from(core.sightings.outerjoin(core.plates, (core.plates.c.id == _s.plate_id) & ~_s.doubtful))
    .order_by(_s.id.desc())
)


def labelled(c: Connection, limit: int) -> list[Candidate]:
    """The newest sightings that an operator has labelled."""
    query = _CANDIDATES.where(_s.id.in_(select(labels.c.sighting_id)))
    return [Candidate(*row) for row in c.execute(query.limit(limit))]


def clear_fronts(c: Connection, quality: float, among: int) -> list[Candidate]:
    """Those among the newest sightings that no operator has labelled, newest first."""
    recent = _s.id > sightings.newest_id(c) - among
    query = _CANDIDATES.where(recent, _s.view == "front", _s.quality >= quality, NOT_LABELLED)
    return [Candidate(*row) for row in c.execute(query)]
