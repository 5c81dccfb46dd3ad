"""Exported files: whole or absent, and for CSV with text that stays text in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from vehicle_gui.domain.errors import UserError
from vehicle_gui.store.disk import replacing

_MONTH = "(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)"
# Formulas; and plates that would become another number (007, 12E34) or a date (MAR12, 1DEC).
_NOT_LEFT_ALONE = re.compile(
    rf"\s*[=+\-@＝＋－＠]|[\t\r\n]|(?:0\d+|\d{{12,}}|\d+E\d+|\d+{_MONTH}\d*|{_MONTH}\d+)$", re.IGNORECASE
)


@contextmanager
def exporting(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which becomes `path` if the block ends well."""
    try:
        with replacing(path) as partial:
            yield partial
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from error


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> int:
    """Returns the number of rows."""
    count = 0
    # Excel reads UTF-8 only after a byte order mark.
    with (
        exporting(Path(path)) as partial,
        partial.open("w", newline="", encoding="utf-8-sig", errors="replace") as file,
    ):
        # Quoted, a semicolon cannot start a new cell where that is the list separator.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_cell, header))
        for row in rows:
            writer.writerow(map(_cell, row))
            count += 1
    return count


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, str) and _NOT_LEFT_ALONE.match(value):
        return f"'{value}"
    return value
