"""What the classifier is taught from: operators' labels, faces from folders, and plates' clear faces."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import exists, func, select

from vehicle_gui.store import plates, settings
from vehicle_gui.store.database import Connection, batches, insert
from vehicle_gui.store.tables import core
from vehicle_gui.store.tables.lists import make_model_examples as examples
from vehicle_gui.store.tables.lists import make_model_labels as labels

_s = core.sightings.c
_REVISION = "make-model revision"
_NOT_LABELLED = ~exists().where(labels.c.sighting_id == _s.id)


class Candidate(NamedTuple):
    """A sighting that could be learnt from."""

    id: int
    plate_id: int | None
    plate_key: str | None
    day: str
    quality: float
    name: str | None


class Example(NamedTuple):
    id: int
    name: str
    face: bytes
    extractor: int
    signature: bytes


def revision(c: Connection) -> int:
    """Counts changes to labels and examples; 0 when nothing was ever taught."""
    return settings.get(c, _REVISION) or 0


def _changed(c: Connection) -> None:
    settings.put(c, _REVISION, revision(c) + 1)


def label(c: Connection, ids: Iterable[int], name: str | None) -> int:
    """Gives sightings a name that no classifier overwrites. Returns how many still exist."""
    statement = insert(c, labels).on_conflict_do_update(index_elements=["sighting_id"], set_={"name": name})
    answer = {
        "make_model": name,
        "make_model_confidence": 1.0,
        "make_model_top": None,
        "make_model_version": None,
    }
    count = 0
    for batch in batches(ids):
        changed = c.execute(
            core.sightings.update().where(_s.id.in_(batch)).values(answer).returning(_s.id, _s.plate_id)
        ).all()
        if changed:
            c.execute(statement, [{"sighting_id": row.id, "name": name} for row in changed])
        plates.mark(c, (row.plate_id for row in changed if row.plate_id))
        count += len(changed)
    _changed(c)
    return count


def add_example(c: Connection, sha256: str, name: str, face: bytes, extractor: int, signature: bytes) -> None:
    """A picture that was taught before takes its new name."""
    values = {"name": name, "face": face, "extractor": extractor, "signature": signature}
    statement = insert(c, examples).values(sha256=sha256, **values)
    c.execute(statement.on_conflict_do_update(index_elements=["sha256"], set_=values))
    _changed(c)


def rename(c: Connection, old: str, new: str | None) -> int:
    """Moves a name's labels and examples to another, or forgets them. Returns how many there were."""
    labelled = list(c.scalars(select(labels.c.sighting_id).where(labels.c.name == old)))
    label(c, labelled, new)
    if new:
        return (
            len(labelled)
            + c.execute(examples.update().where(examples.c.name == old).values(name=new)).rowcount
        )
    for batch in batches(labelled):
        c.execute(labels.delete().where(labels.c.sighting_id.in_(batch)))
    return len(labelled) + c.execute(examples.delete().where(examples.c.name == old)).rowcount


def example_names(c: Connection) -> list[tuple[int, str]]:
    """Ids and names, newest first."""
    return [
        (at, name)
        for at, name in c.execute(select(examples.c.id, examples.c.name).order_by(examples.c.id.desc()))
    ]


def examples_by_ids(c: Connection, ids: Iterable[int]) -> dict[int, Example]:
    query = select(*(examples.c[name] for name in Example._fields))
    return {
        row.id: Example(*row)
        for batch in batches(ids)
        for row in c.execute(query.where(examples.c.id.in_(batch)))
    }


_CANDIDATES = (
    select(_s.id, _s.plate_id, core.plates.c.key, func.date(_s.time), _s.quality, _s.make_model)
    .select_from(core.sightings.outerjoin(core.plates, core.plates.c.id == _s.plate_id))
    .order_by(_s.id.desc())
)


def labelled(c: Connection, limit: int) -> list[Candidate]:
    """The newest sightings that an operator has named."""
    named = select(labels.c.sighting_id).where(labels.c.name.is_not(None))
    return [Candidate(*row) for row in c.execute(_CANDIDATES.where(_s.id.in_(named)).limit(limit))]


def clear_fronts(c: Connection, quality: float, limit: int, unnamed: bool = False) -> list[Candidate]:
    """The newest fronts that no operator has labelled: those without a name, or else those surely read."""
    which = _s.make_model.is_(None) if unnamed else _s.plate_id.is_not(None) & ~_s.doubtful
    query = _CANDIDATES.where(which, _s.view == "front", _s.quality >= quality, _NOT_LABELLED)
    return [Candidate(*row) for row in c.execute(query.limit(limit))]
