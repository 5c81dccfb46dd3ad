"""The watchlist: plates that open a case, and raise an alert, whenever they pass."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from vehicle_gui.domain.cases import WatchlistEntry
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import ALPHABET, plate_key
from vehicle_gui.services.cases import update_plates
from vehicle_gui.services.export import write_csv
from vehicle_gui.services.review import checked_plate
from vehicle_gui.services.site import Site
from vehicle_gui.sources.camera_reads import camera_read
from vehicle_gui.sources.watchlist_file import expiry, is_day_first, last_day, read_rows
from vehicle_gui.store import audit, passages, plates, watchlist
from vehicle_gui.store.database import Connection, storable

__all__ = ["add", "count", "entries", "expiry", "export_watchlist", "import_file", "last_day", "remove"]

LONGEST_REASON = 500
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_MARKED_AS_TEXT = re.compile(r"^'(?=[=+\-@\d])")  # as exports mark what a spreadsheet would compute


class Imported(NamedTuple):
    added: int
    problems: list[str]  # one sentence for each row that was left out


def entries(
    site: Site, containing: str = "", offset: int = 0, limit: int | None = None
) -> list[WatchlistEntry]:
    """Newest first, expired ones too. `containing` is a part of the plate or of the reason."""
    with site.db.read() as c:
        return watchlist.entries(c, storable(containing).strip(), offset, limit)


def count(site: Site) -> int:
    with site.db.read() as c:
        return watchlist.count(c)


def add(site: Site, plate: str, reason: str = "", expires: datetime | None = None) -> None:
    """A listed plate gets the new reason and expiry. One already seen opens a case at once."""
    plate, reason = _checked(plate, reason, expires)
    with site.db.write() as c:
        plate_id = plates.plate_id(c, plate)
        watchlist.put(c, {plate_id: (reason, expires)}, site.operator)
        detail = {"expires": expires and expires.isoformat()}
        audit.record(c, site.operator, "watchlist add", detail, plate_id, reason)
        seen = _mark_seen(c, [plate_id])
    update_plates(site, seen)


def remove(site: Site, *listed: str) -> None:
    """All of these plates, or none."""
    with site.db.write() as c:
        plate_ids = []
        for key, plate in {plate_key(plate): plate for plate in listed}.items():
            if (plate_id := watchlist.remove(c, key)) is None:
                raise UserError(f"{plate} is not on the watchlist.")
            audit.record(c, site.operator, "watchlist remove", {}, plate_id)
            plate_ids.append(plate_id)
        seen = _mark_seen(c, plate_ids)
    update_plates(site, seen)


def import_file(site: Site, path: Path) -> Imported:
    """Adds the rows of a CSV, TSV or XLSX file, all or none. Plates already listed stay."""
    rows = read_rows(path)
    day_first = is_day_first(row.expires for row in rows)
    listed: dict[str, tuple[str, str, datetime | None]] = {}
    problems = []
    for row in rows:
        try:
            expires = expiry(row.expires, day_first)
            plate, reason = _checked(row.plate, _MARKED_AS_TEXT.sub("", row.reason), expires)
        except UserError as error:
            problems.append(f"Line {row.line}: {error}")
            continue
        _, _, earlier = listed.setdefault(plate_key(plate), (plate, reason, expires))
        if earlier and (expires is None or expires > earlier):  # of two rows for one plate, the longer holds
            listed[plate_key(plate)] = plate, reason, expires
    if not listed:
        raise UserError(" ".join([f"{path.name} has no plate that can be listed.", *problems[:1]]))
    with site.db.write() as c:
        ids = watchlist.plate_ids(c, {key: plate for key, (plate, _, _) in listed.items()})
        watchlist.put(c, {ids[key]: row[1:] for key, row in listed.items()}, site.operator)
        detail = {"plates": len(ids), "problems": len(problems)}
        audit.record(c, site.operator, "watchlist import", detail, note=path.name)
        seen = _mark_seen(c, ids.values())
    update_plates(site, seen)
    return Imported(len(ids), problems)


def export_watchlist(site: Site, path: Path) -> int:
    """Write a CSV file that `import_file` reads back, and return its length."""
    rows = ((e.plate, e.reason, e.expires, e.added, e.added_by) for e in entries(site))
    length = write_csv(path, ("plate", "reason", "expires", "added", "added_by"), rows)
    with site.db.write() as c:
        audit.record(c, site.operator, "export", {"list": "watchlist", "rows": length})
    return length


def _checked(plate: str, reason: str, expires: datetime | None) -> tuple[str, str]:
    if _ROUNDED_NUMBER.fullmatch(plate.strip()):
        raise UserError(f"A spreadsheet has rounded this plate to {plate}. Format its column as text.")
    if any(wildcard in plate for wildcard in "*?"):
        raise UserError("The watchlist takes whole plates, without * or ?.")
    if camera_read(text := checked_plate(plate)) is None:
        raise UserError(f'"{plate}" is not a plate.')
    if unread := "".join(sorted(set(text) - set(ALPHABET))):
        raise UserError(f"The plate reader does not know {unread}, so {text} would never be a hit.")
    if len(reason) > LONGEST_REASON:
        raise UserError(f"A reason holds at most {LONGEST_REASON} characters.")
    if expires and expires <= datetime.now(UTC):
        raise UserError("The expiry date has passed.")
    return text, " ".join(storable(reason).split())


def _mark_seen(c: Connection, plate_ids: Collection[int]) -> list[int]:
    """Only a plate that has passed can have a case."""
    seen = passages.plates_seen(c, plate_ids)
    plates.mark(c, seen)
    return seen
