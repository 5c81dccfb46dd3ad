"""Searches and exports sightings. Both go to the audit log."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.sightings import EVERY_SIGHTING, Sighting, SightingFilter
from vehicle_gui.services.export import write_csv
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, cameras, plates
from vehicle_gui.store import search as stored

LONGEST_PATTERN = 40
COLUMNS = ("id", "time", "camera", "plate", "doubtful", "view", "colour", "make_model", "file")
_PAGE = 2000


def search(
    site: Site,
    wanted: SightingFilter = EVERY_SIGHTING,
    before: Sighting | None = None,
    limit: int = 200,
    record: bool = True,
) -> list[Sighting]:
    """One page, newest first; `before` is the last sighting of the page before.

    The first page of a filtered search is audited, unless `record` says that it only refreshes one.
    """
    if len(wanted.plate) > LONGEST_PATTERN:
        raise UserError(f"A plate to search for has at most {LONGEST_PATTERN} characters.")
    if record and before is None and (wanted.plate.strip() or _limits(wanted)):
        _record(site, "search", wanted)
    with site.db.read() as c:
        return stored.search(c, wanted, before, limit)


def every(site: Site, wanted: SightingFilter, record: bool = True) -> Iterator[Sighting]:
    """All that match, newest first, read a page at a time."""
    page = search(site, wanted, None, _PAGE, record)
    while page:
        yield from page
        page = search(site, wanted, page[-1], _PAGE) if len(page) == _PAGE else []


def export_sightings(site: Site, wanted: SightingFilter, path: Path, progress: Progress = SILENT) -> int:
    """Returns the number of rows."""

    def rows() -> Iterator[list[object]]:
        for done, sighting in enumerate(every(site, wanted, record=False)):
            if done % _PAGE == 0:
                progress.step("Exporting sightings", done)
            yield list(as_row(sighting).values())
        # Before the file takes its name: no export goes unrecorded.
        _record(site, "export", wanted, list="sightings")

    return write_csv(path, COLUMNS, rows())


def as_row(sighting: Sighting) -> dict[str, Any]:
    return {name: getattr(sighting.detection if name == "view" else sighting, name) for name in COLUMNS}


def make_models(site: Site) -> list[str]:
    with site.db.read() as c:
        return stored.make_models(c)


def make_model(site: Site, typed: str) -> str:
    """The name as sightings carry it, whatever the letter case."""
    return next((name for name in make_models(site) if name.casefold() == typed.casefold()), typed)


def camera_id(site: Site, name: str) -> int:
    """Removed cameras count: their history can be searched."""
    with site.db.read() as c:
        ids = {camera.name: camera.id for camera in cameras.all_cameras(c, removed=True)}
    if name not in ids:
        raise UserError(f'There is no camera named "{name}". The site has: {", ".join(ids) or "none"}.')
    return ids[name]


def _limits(wanted: SightingFilter) -> dict[str, Any]:
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in asdict(wanted).items()
        if value and name not in ("plate", "look_alikes", "one_off")
    }


def _record(site: Site, action: str, wanted: SightingFilter, **detail: Any) -> None:
    typed = wanted.plate.strip()
    detail |= _limits(wanted)
    with site.db.write(durable=False) as c:
        if "camera_id" in detail:
            detail["camera"] = cameras.get(c, detail.pop("camera_id")).name
        plate_id = None if wanted.has_wildcards else plates.find(c, typed)
        audit.record(c, site.operator, action, detail, plate_id, None if plate_id else typed)
