"""The watchlist: plates that open a case, and raise an alert, whenever they pass."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from vehicle_gui.domain.cases import WatchlistEntry
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.services.cases import update_plates
from vehicle_gui.services.review import checked_plate, storable
from vehicle_gui.services.site import Site
from vehicle_gui.sources.camera_reads import camera_read
from vehicle_gui.sources.tables import PLATE_NAMES, open_table
from vehicle_gui.store import audit, passages, plates, watchlist
from vehicle_gui.store.database import batches

MOST_ROWS = 200_000
LONGEST_REASON = 500
_COLUMNS = {
    "plate": PLATE_NAMES,
    "reason": ("reason", "note", "notes", "comment", "description", "remarks", "category"),
    "expires": (
        "expires",
        "expiry",
        "expiry date",
        "expiration",
        "expiration date",
        "until",
        "valid until",
        "end date",
    ),
}
_LOCAL_DATE = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})(?: 0?0:00(?::00)?)?")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


class Imported(NamedTuple):
    added: int
    problems: list[str]  # one sentence for each row that was left out


def entries(site: Site) -> list[WatchlistEntry]:
    """Newest first, expired ones too."""
    with site.db.read() as c:
        return watchlist.entries(c)


def add(site: Site, plate: str, reason: str = "", expires: datetime | None = None) -> None:
    """A listed plate gets the new reason and expiry. One already seen opens a case at once."""
    plate, reason = _checked(plate, reason, expires)
    with site.db.write() as c:
        plate_id = plates.plate_id(c, plate)
        watchlist.put(c, {plate_id: (reason, expires)}, site.operator)
        plates.mark(c, [plate_id])
        audit.record(
            c, site.operator, "watchlist add", {"expires": expires and expires.isoformat()}, plate_id, reason
        )
    _look_again(site, [plate_id])


def remove(site: Site, plate: str) -> None:
    with site.db.write() as c:
        plate_id = watchlist.remove(c, plate_key(plate))
        if plate_id is None:
            raise UserError(f"{plate} is not on the watchlist.")
        plates.mark(c, [plate_id])
        audit.record(c, site.operator, "watchlist remove", {}, plate_id)
    _look_again(site, [plate_id])


def import_file(site: Site, path: Path) -> Imported:
    """Adds the rows of a CSV, TSV or XLSX file, all or none. Plates already listed stay."""
    rows = _rows(path)
    day_first = _day_first(cells["expires"] for _, cells in rows)
    listed: dict[str, tuple[str, str, datetime | None]] = {}
    problems = []
    for line, cells in rows:
        try:
            expires = expiry(cells["expires"], day_first)
            plate, reason = _checked(cells["plate"], cells["reason"], expires)
        except UserError as error:
            problems.append(f"Line {line}: {error}")
            continue
        _, _, earlier = listed.setdefault(plate_key(plate), (plate, reason, expires))
        if earlier and (expires is None or expires > earlier):  # of two rows for one plate, the longer holds
            listed[plate_key(plate)] = plate, reason, expires
    if not listed:
        raise UserError(" ".join([f"{path.name} has no plate that can be listed.", *problems[:1]]))
    with site.db.write() as c:
        by_id = {plates.plate_id(c, plate): (reason, expires) for plate, reason, expires in listed.values()}
        watchlist.put(c, by_id, site.operator)
        plates.mark(c, by_id)
        detail = {"plates": len(by_id), "problems": len(problems)}
        audit.record(c, site.operator, "watchlist import", detail, note=path.name)
    _look_again(site, by_id)
    return Imported(len(by_id), problems)


def expiry(text: str, day_first: bool | None = None) -> datetime | None:
    """A date lasts to the end of that day, in local time. `day_first` says how to read 03/04/2027."""
    if not (text := text.strip()):
        return None
    with suppress(ValueError, OverflowError, OSError):
        if match := _LOCAL_DATE.fullmatch(text):
            first, second, year = (int(match[group]) for group in (1, 3, 4))
            day_first = _day_first([text]) if day_first is None else day_first
            if day_first is None and first != second:
                raise UserError(f'"{text}" may be day first or month first. Write dates as {year}-12-31.')
            moment = datetime.combine(
                date(year, *((second, first) if day_first else (first, second))), time()
            )
        else:
            moment = datetime.fromisoformat(text.replace("/", "-"))
        if moment.year >= 2999:  # how databases spell "never"
            return None
        whole_day = moment.time() == time() and moment.tzinfo is None
        return (moment + timedelta(days=whole_day)).astimezone(UTC)
    raise UserError(f'"{text[:40]}" is not a date. Write dates as 2027-12-31.')


def _day_first(dates: Iterable[str]) -> bool | None:
    """None unless some date can be read only one way, and none only the other."""
    orders = set()
    for match in filter(None, (_LOCAL_DATE.fullmatch(text.strip()) for text in dates)):
        if int(match[3]) > 12:
            orders.add(False)
        elif int(match[1]) > 12 or match[2] == ".":
            orders.add(True)
    return orders.pop() if len(orders) == 1 else None


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    with open_table(path, _COLUMNS) as table:
        columns, rows = table.columns, table.rows
        if "plate" not in columns:
            # A bare list of plates needs no header. With several columns, any of them might be the plate.
            if sum(map(bool, table.header)) != 1 or not table.header[0]:
                raise UserError(f'{path.name} has no column of plates. Name that column "plate".')
            is_plate = any(character.isdigit() for character in table.header[0])
            columns, rows = {"plate": 0}, chain([(table.header_line, table.header)] * is_plate, rows)
        found = [
            (
                line,
                {name: "".join(cells[columns[name] :][:1]) if name in columns else "" for name in _COLUMNS},
            )
            for line, cells in islice(rows, MOST_ROWS + 1)
        ]
    if len(found) > MOST_ROWS:
        raise UserError(f"{path.name} has more than {MOST_ROWS:,} rows, the most that one import takes.")
    return found


def _checked(plate: str, reason: str, expires: datetime | None) -> tuple[str, str]:
    if _ROUNDED_NUMBER.fullmatch(plate.strip()):
        raise UserError(f"A spreadsheet has rounded this plate to {plate}. Format its column as text.")
    if any(wildcard in plate for wildcard in "*?"):
        raise UserError("The watchlist takes whole plates, without * or ?.")
    if camera_read(text := checked_plate(plate)) is None:
        raise UserError(f'"{plate}" is not a plate.')
    if len(reason) > LONGEST_REASON:
        raise UserError(f"A reason holds at most {LONGEST_REASON} characters.")
    if expires and expires <= datetime.now(UTC):
        raise UserError("The expiry date has passed.")
    return text, " ".join(storable(reason).split())


def _look_again(site: Site, plate_ids: Iterable[int]) -> None:
    with site.db.read() as c:
        seen = [found for batch in batches(plate_ids) for found in passages.plates_seen(c, batch)]
    if seen:
        update_plates(site, seen)
