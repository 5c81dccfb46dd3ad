"""Watchlists as people save them: the columns, and the spellings of an expiry date."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from vehicle_gui.domain.errors import UserError
from vehicle_gui.sources.tables import PLATE_NAMES, open_table

MOST_ROWS = 200_000
_COLUMNS = {
    "plate": PLATE_NAMES,
    "reason": ("reason", "note", "notes", "comment", "description", "remarks", "category"),
    "expires": (
        "expires", "expiry", "expiry date", "expiration", "expiration date", "until", "valid until",
        "end date",
    ),
}  # fmt: skip
_LOCAL_DATE = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})(?: (\d{1,2}):(\d\d)(?::\d\d)?)?")
_YEAR_FIRST = re.compile(r"(\d{4})[./年](\d{1,2})[./月](\d{1,2})日?")
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_NO_END = ("", "never", "none", "null", "n/a", "-")


class Row(NamedTuple):
    line: int
    plate: str
    reason: str
    expires: str


def read_rows(path: Path) -> list[Row]:
    with open_table(path, _COLUMNS) as table:
        columns, rows = table.columns, table.rows
        if "plate" not in columns:
            # A bare list of plates needs no header. With several columns, any of them might be the plate.
            if sum(map(bool, table.header)) != 1 or not table.header[0]:
                raise UserError(f'{path.name} has no column of plates. Name that column "plate".')
            is_plate = any(character.isdigit() for character in table.header[0])
            columns, rows = {"plate": 0}, chain([(table.header_line, table.header)] * is_plate, rows)
        places = [columns.get(name, -1) for name in _COLUMNS]
        found = [
            Row(line, *(cells[place] if 0 <= place < len(cells) else "" for place in places))
            for line, cells in islice(rows, MOST_ROWS + 1)
        ]
    if len(found) > MOST_ROWS:
        raise UserError(f"{path.name} has more than {MOST_ROWS:,} rows, the most that one import takes.")
    return found


def expiry(text: str, day_first: bool | None = None) -> datetime | None:
    """A date lasts to the end of that day, in local time. `day_first` says how to read 03/04/2027."""
    if (text := text.strip()).lower() in _NO_END:
        return None
    with suppress(ValueError, OverflowError, OSError):
        moment = _moment(text, day_first)
        if moment.year >= 2999:  # how databases spell "never"
            return None
        whole_day = moment.time() == time() and moment.tzinfo is None
        return (moment + timedelta(days=whole_day)).astimezone(UTC)
    raise UserError(f'"{text[:40]}" is not a date. Write dates as 2027-12-31.')


def last_day(expires: datetime) -> date:
    """The inverse of `expiry`."""
    return (expires - timedelta(microseconds=1)).astimezone().date()


def _moment(text: str, day_first: bool | None) -> datetime:
    if match := _LOCAL_DATE.fullmatch(text):
        first, second, year, hour, minute = (int(match[group] or 0) for group in (1, 3, 4, 5, 6))
        day_first = is_day_first([text]) if day_first is None else day_first
        if day_first is None and first != second:
            raise UserError(f'"{text}" may be day first or month first. Write dates as 2027-12-31.')
        day, month = (first, second) if day_first else (second, first)
        return datetime(year if year > 99 else 2000 + year, month, day, hour, minute)
    if match := _YEAR_FIRST.fullmatch(text):
        return datetime(int(match[1]), int(match[2]), int(match[3]))
    for layout in _NAMED_MONTHS if re.search("[A-Za-z]{3}", text) else ():
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[\s,.-]+", " ", text), layout)
    return datetime.fromisoformat(text.replace("/", "-"))


def is_day_first(dates: Iterable[str]) -> bool | None:
    """None unless some date can be read only one way, and none only the other."""
    orders = set()
    for match in filter(None, (_LOCAL_DATE.fullmatch(text.strip()) for text in dates)):
        if int(match[3]) > 12:
            orders.add(False)
        elif int(match[1]) > 12 or match[2] == ".":
            orders.add(True)
    return orders.pop() if len(orders) == 1 else None
