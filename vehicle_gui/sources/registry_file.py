"""A registry export: which column is which, and what each row says."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.makes import known_make, make_name, model_name, name_key, tidy
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.registry import Kind
from vehicle_gui.sources.tables import PLATE_NAMES, Row, Table

COLUMN_NAMES = {
    "plate": PLATE_NAMES,
    "make": ("make", "vehicle make", "merk", "tozeret nm", "manufacturer", "marke", "marque", "品牌"),
    "model": ("model", "vehicle model", "handelsbenaming", "kinuy mishari", "modell", "modele", "型号"),
    "colour": (
        "colour", "color", "vehicle colour", "vehicle color", "primary colour", "eerste kleur", "kleur",
        "tzeva rechev", "farbe", "couleur", "颜色", "车身颜色",
    ),
}  # fmt: skip
MAX_PLATE = 16  # characters
MAX_CELL = 200
MAX_KINDS = 1_000_000  # different combinations of the make, model and colour cells
LISTED = 1000  # unused rows that are reported one by one

_PLATE = re.compile(r"[\w\s.·•‧・/\-‐-―\0]*")
_SPREADSHEET_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+")
_SPREADSHEET_WRAPPING = re.compile(r"""="(.*)"|'(.*)|(\d+)\.0""")


@dataclass
class Unused:
    """The rows that could not be used: all are counted, the first are listed."""

    count: int = 0
    rows: list[tuple[int, str]] = field(default_factory=list)  # line, reason

    def add(self, line: int, reason: str) -> None:
        self.count += 1
        if len(self.rows) < LISTED:
            self.rows.append((line, reason))


def choose_columns(table: Table, chosen: Mapping[str, str | None]) -> dict[str, int]:
    """The recognised columns, overruled by `chosen`: a column's name, its number from 1, or None for none."""
    columns = dict(table.columns)
    keys = [name_key(cell) for cell in table.header]
    for name, column in chosen.items():
        if column is None:
            columns.pop(name, None)
        elif column.isdecimal() and 1 <= int(column) <= len(keys):
            columns[name] = int(column) - 1
        elif name_key(column) in keys:
            columns[name] = keys.index(name_key(column))
        else:
            raise UserError(f"There is no column {column!r}. {_the_columns(table)}")
    return columns


def check_columns(table: Table, columns: Mapping[str, int]) -> None:
    if "plate" not in columns:
        raise UserError(f"No column is known to hold the plate; say which does. {_the_columns(table)}")
    if len(columns) == 1:
        raise UserError(
            f"No column is known to hold make, model or colour; say which do. {_the_columns(table)}"
        )
    if columns["plate"] in (column for name, column in columns.items() if name != "plate"):
        raise UserError("The plate's column is chosen twice.")


def _the_columns(table: Table) -> str:
    return f"Line {table.header_line} has: {', '.join(repr(cell[:30]) for cell in table.header[:20])}."


class RegistryReader:
    """Yields the line, plate key and kind of each usable row; the kind as its index in `kinds`."""

    def __init__(self, table: Table, columns: Mapping[str, int]) -> None:
        check_columns(table, columns)
        self.table, self.columns = table, columns
        self.unused = Unused()
        self._kinds: dict[Kind, int] = {}
        self._spellings: dict[tuple[str, str], str] = {}

    @property
    def kinds(self) -> list[Kind]:
        return list(self._kinds)

    def __iter__(self) -> Iterator[tuple[int, str, int]]:
        header, plate_column = self.table.header, self.columns["plate"]
        width = len(header)
        described = [self.columns[name] for name in Kind._fields if name in self.columns]
        description = itemgetter(*described)
        seen: dict[object, int] = {}
        for line, cells in self._rows():
            if len(cells) < width:  # some exports leave out empty cells at the end
                cells += [""] * (width - len(cells))
            elif len(cells) > width and "".join(cells[width:]).strip():
                self.unused.add(line, f"it has {len(cells)} cells under a header of {width}")
                continue
            try:
                key = _key(cells[plate_column])
                if (kind := seen.get(said := description(cells))) is None:
                    if cells[plate_column].strip() == header[plate_column] and line > self.table.header_line:
                        raise ValueError("it repeats the header")
                    if len(seen) == MAX_KINDS:
                        raise UserError(
                            f"Make, model and colour come in over {MAX_KINDS:,} combinations. "
                            "Check which columns are chosen."
                        )
                    kind = self._kinds.setdefault(self._kind(cells), len(self._kinds))
                    seen[said] = kind
            except ValueError as reason:
                self.unused.add(line, str(reason))
            else:
                yield line, key, kind

    def _rows(self) -> Iterator[Row]:
        """A first row without any known column name is data, if its plate has a digit."""
        table = self.table
        if not table.columns and any(map(str.isdigit, table.header[self.columns["plate"]])):
            return chain([(table.header_line, list(table.header))], table.rows)
        return table.rows

    def _kind(self, cells: list[str]) -> Kind:
        make, model, colour = (cells[self.columns[n]] if n in self.columns else "" for n in Kind._fields)
        if max(map(len, (make, model, colour))) > MAX_CELL:
            raise ValueError(f"a cell is over {MAX_CELL} characters long")
        # Some registries leave the make to the model's cell.
        make = make_name(make) or known_make(model) or ""
        if make and not any(map(str.isalpha, make)):
            raise ValueError(f"its make, {make!r}, is a number")
        make = self._spelling("", make)
        kind = Kind(make, self._spelling(make, model_name(make, model)), tidy(colour).lower())
        if not any(kind):
            raise ValueError("it gives no make, model or colour")
        return kind

    def _spelling(self, within: str, name: str) -> str:
        """The first spelling in the file stands for the others: "CX-5" for "CX5" and "cx 5"."""
        return self._spellings.setdefault((within, name_key(name)), name)


def _key(cell: str) -> str:
    if not cell.isalnum():
        cell = cell.strip()
        if _SPREADSHEET_NUMBER.fullmatch(cell):
            raise ValueError(f"a spreadsheet has rounded its plate to {cell}")
        if wrapped := _SPREADSHEET_WRAPPING.fullmatch(cell):
            cell = wrapped[wrapped.lastindex or 0]
        if not _PLATE.fullmatch(cell):
            raise ValueError(f"{cell[:30]!r} is not a plate")
    if not (key := plate_key(cell)):
        raise ValueError("it has no plate")
    if len(key) > MAX_PLATE:
        raise ValueError(f"{cell[:30]!r} is too long for a plate")
    return key
