"""Searches sightings, newest first, each way through an index.

SQLite keeps no statistics here, so each query leaves it one index to choose.
"""

import re
import string
from typing import Any

from sqlalchemy import ColumnElement, Select, func, or_, select

from vehicle_gui.domain.plates import PROVINCES, look_alike_key, plate_key
from vehicle_gui.domain.sightings import Sighting, SightingFilter
from vehicle_gui.store import sightings as stored
from vehicle_gui.store.database import Connection
from vehicle_gui.store.tables.core import plates, sightings

# A pattern is common if it fits one in a hundred of so many recent sightings, or so many plates.
RECENT, MANY_PLATES = 2000, 25_000
_ALPHABET = string.digits + string.ascii_uppercase + "ÄÖÜ" + PROVINCES

_s = sightings.c


def search(c: Connection, wanted: SightingFilter, before: Sighting | None, limit: int) -> list[Sighting]:
    found = {
        (time, found_id) for query in _queries(c, wanted) for time, found_id in _page(c, query, before, limit)
    }
    return stored.by_ids(c, [found_id for _, found_id in sorted(found, reverse=True)[:limit]])


def _page(c: Connection, query: Select, before: Sighting | None, limit: int) -> Any:
    if before:
        query = query.where(_s.time <= before.time, or_(_s.time < before.time, _s.id < before.id))
    return c.execute(query.order_by(_s.time.desc(), _s.id.desc()).limit(limit))


def _queries(c: Connection, wanted: SightingFilter) -> list[Select]:
    """Their rows together are the answer."""
    if not wanted.plate.strip():
        return [_filtered(c, wanted, use_index=True)]
    matches = _plate_matches(c, wanted)
    columns = _s.plate_id, _s.camera_plate_id
    if wanted.has_wildcards and _common(c, matches):
        either = (select(1).where(plates.c.id == column, matches).exists() for column in columns)
        return [_filtered(c, wanted, use_index=True).where(or_(*either))]
    rest = _filtered(c, wanted, use_index=False)
    return [rest.where(column.in_(select(plates.c.id).where(matches))) for column in columns]


def _common(c: Connection, matches: ColumnElement[bool]) -> bool:
    """Whether walking back through time fills a page sooner than looking up each plate that matches."""
    newest = select(_s.plate_id).order_by(_s.time.desc()).limit(RECENT).subquery()
    hits = select(func.count()).select_from(newest)
    if (
        c.execute(
            hits.where(select(1).where(plates.c.id == newest.c.plate_id, matches).exists())
        ).scalar_one()
        > RECENT / 100
    ):
        return True
    return c.scalar(select(plates.c.id).where(matches).offset(MANY_PLATES).limit(1)) is not None


def _filtered(c: Connection, wanted: SightingFilter, use_index: bool) -> Select:
    query = select(_s.time, _s.id)
    if wanted.since:
        query = query.where(_s.time >= wanted.since)
    if wanted.until:
        query = query.where(_s.time < wanted.until)
    for name in "make_model", "camera_id", "colour", "view":  # the most selective first
        if value := getattr(wanted, name):
            hidden = c.dialect.name == "sqlite" and not use_index
            query = query.where((func.nullif(_s[name], None) if hidden else _s[name]) == value)
            use_index = False
    return query


def _plate_matches(c: Connection, wanted: SightingFilter) -> ColumnElement[bool]:
    column, fold = (
        (plates.c.look_alike_key, look_alike_key) if wanted.look_alikes else (plates.c.key, plate_key)
    )
    # Folding leaves only letters and digits, so nothing else typed can act as a wildcard.
    typed = re.split(r"([*?])", wanted.pattern)
    pattern = re.sub(r"\*+", "*", "".join(part if part in ("*", "?") else fold(part) for part in typed))
    if not wanted.has_wildcards:
        return column.in_(_one_off(pattern, fold(_ALPHABET)) if wanted.one_off and pattern else [pattern])
    if c.dialect.name == "sqlite":
        return column.bool_op("GLOB")(pattern)  # unlike LIKE, it can use the index for a prefix
    return column.like(pattern.translate(str.maketrans("*?", "%_")))


def _one_off(key: str, alphabet: str) -> list[str]:
    """`key`, and every key with one character more, fewer or different."""
    characters = {"", *alphabet, *key}
    return sorted(
        {
            key[:at] + new + key[at + dropped :]
            for at in range(len(key) + 1)
            for dropped in (0, 1)
            for new in characters
        }
    )


def make_models(c: Connection) -> list[str]:
    """The names that sightings carry, by hopping along their index."""
    names: list[str] = []
    while name := c.scalar(
        select(func.min(_s.make_model)).where(_s.make_model > (names[-1] if names else ""))
    ):
        names.append(name)
    return names
