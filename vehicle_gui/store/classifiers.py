"""Versions of the make and model classifier, and its answers on sightings."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select, union

from vehicle_gui.domain.vehicles import MakeModel
from vehicle_gui.store import plates
from vehicle_gui.store.database import Connection, batches
from vehicle_gui.store.frames import make_model_values
from vehicle_gui.store.tables.core import sightings
from vehicle_gui.store.tables.lists import classifiers, make_model_examples, make_model_labels
from vehicle_gui.store.teaching import NOT_LABELLED

_s = sightings.c


class Version(NamedTuple):
    id: int
    time: datetime
    file: str | None  # None when there was too little to learn from
    classes: dict[str, int]  # each name, and how many vehicles taught it
    basis: dict[str, Any]


def latest(c: Connection) -> Version | None:
    row = c.execute(select(classifiers).order_by(classifiers.c.id.desc()).limit(1)).first()
    return Version(*row) if row else None


def add(c: Connection, file: str | None, classes: dict[str, int], basis: dict[str, Any]) -> Version:
    values = {"time": datetime.now(UTC), "file": file, "classes": classes, "basis": basis}
    return Version._make(c.execute(classifiers.insert().values(values).returning(classifiers)).one())


def drop_old(c: Connection, keep: int) -> list[str]:
    """Forgets all but the newest versions, and returns the names of the others' files."""
    old = c.execute(
        select(classifiers.c.id, classifiers.c.file).order_by(classifiers.c.id.desc()).offset(keep)
    ).all()
    c.execute(classifiers.delete().where(classifiers.c.id.in_([row.id for row in old])))
    return [row.file for row in old if row.file]


def class_names(c: Connection) -> list[str]:
    """The classifier's models, without the makes that it falls back on, and those taught since."""
    taught = c.scalars(union(select(make_model_labels.c.name), select(make_model_examples.c.name)))
    version = latest(c)
    return sorted(
        {*filter(None, taught), *(version.basis.get("models", []) if version else [])}, key=str.casefold
    )


def stale(c: Connection, version: int | None, first: int, last: int) -> dict[int, str | None]:
    """The sightings from one id to another that this version has not named, with their plates."""
    other = _s.make_model_version.is_distinct_from(version)
    query = select(_s.id, _s.plate).where(_s.id.between(first, last), other, NOT_LABELLED)
    return {row.id: row.plate for row in c.execute(query)}


def save_answers(c: Connection, answers: Mapping[int, MakeModel | None]) -> None:
    """Marks the plates of named sightings. An operator's label stays, even one given meanwhile."""
    if not answers:
        return
    named = {at for at, answer in answers.items() if answer and answer.name}
    for batch in batches(answers):
        before = c.execute(select(_s.id, _s.plate_id, _s.make_model).where(_s.id.in_(batch)))
        plates.mark(c, (plate for at, plate, name in before.all() if plate and (name or at in named)))
    rows = [{"sighting": at, **make_model_values(answer)} for at, answer in answers.items()]
    c.execute(sightings.update().where(_s.id == bindparam("sighting"), NOT_LABELLED), rows)


def top_three(c: Connection, sighting_id: int) -> list[tuple[str, float]]:
    top = c.scalar(select(_s.make_model_top).where(_s.id == sighting_id))
    return [(name, confidence) for name, confidence in top or []]


def oldest_sighting(c: Connection) -> int:
    """Its id; 1 on an empty site."""
    return c.scalar(select(_s.id).order_by(_s.id).limit(1)) or 1
