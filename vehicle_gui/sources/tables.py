"""CSV, TSV and XLSX files as people save them, read row by row."""

import csv
import io
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.makes import name_key

# Each field, and the column names that mean it, the most telling first.
Names = Mapping[str, Collection[str]]
Row = tuple[int, list[str]]  # its line in the file, and its cells

PLATE_NAMES = (
    "plate", "number plate", "licence plate", "license plate", "plate number", "plate no", "kenteken",
    "registration number", "registration mark", "registration", "reg no", "reg", "vrm", "vrn",
    "mispar rechev", "kennzeichen", "immatriculation", "matricula", "placa", "targa", "bien so",
    "车牌", "车牌号", "号牌号码",
)  # fmt: skip
SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
HEADER_WITHIN = 50  # rows
MAX_LINE = 1 << 20  # characters
MAX_WORKBOOK = 100 << 20  # bytes; a workbook is read whole
_END = "\x1f"  # follows the last line, and counts as white space


@dataclass(frozen=True)
class Table:
    header: list[str]  # the first row, if no row holds a known column name
    header_line: int
    columns: dict[str, int]  # the fields that were recognised
    rows: Iterator[Row]  # below the header, without empty ones
    share_read: Callable[[], float]


@contextmanager
def open_table(path: Path, names: Names, encoding: str | None = None) -> Iterator[Table]:
    """Finds the sheet, separator and header row that hold the most of `names`."""
    import chardet

    try:
        if path.suffix.lower() in WORKBOOKS:
            yield _workbook(path, names)
            return
        with path.open("rb") as file:
            size = path.stat().st_size
            encoding = encoding or chardet.detect(file.read(MAX_LINE), max_bytes=MAX_LINE)["encoding"]
            if not encoding:
                raise UserError(f"{path.name} is not text. Save it as CSV, TSV or XLSX.")
            file.seek(0)
            # ASCII so far says nothing about the rest, and UTF-8 is its usual superset.
            text = io.TextIOWrapper(file, "utf-8" if encoding == "ascii" else encoding, newline="")
            lines = _lines(path, text)
            head = list(islice(lines, HEADER_WITHIN))
            separator = max(SEPARATORS, key=lambda one: _merit(_split(head, one), names))
            rows = _text_rows(path, chain(head, lines), separator)
            yield _table(path, rows, names, lambda: file.tell() / size)
    except OSError as error:
        if error.filename != str(path):
            raise
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    except LookupError as error:
        if "encoding" not in str(error):
            raise
        raise UserError(f"{encoding} is not a known encoding. Examples: utf-8, windows-1252.") from error


def match_columns(header: list[str], names: Names) -> dict[str, int]:
    keys = [name_key(cell) for cell in header]
    found = {field: [keys.index(k) for k in map(name_key, its) if k in keys] for field, its in names.items()}
    return {field: columns[0] for field, columns in found.items() if columns}


def _merit(rows: list[list[str]], names: Names) -> tuple[int, int]:
    return max((len(match_columns(row, names)) for row in rows), default=0), sum(map(len, rows))


def _split(lines: list[str], separator: str) -> list[list[str]]:
    return [[cell.strip('" ') for cell in line.split(separator)] for line in lines]


def _table(path: Path, rows: Iterator[Row], names: Names, share_read: Callable[[], float]) -> Table:
    head = list(islice(rows, HEADER_WITHIN))
    if not head:
        raise UserError(f"{path.name} is empty.")
    at = max(range(len(head)), key=lambda at: len(match_columns(head[at][1], names)))
    line, header = head[at][0], [cell.strip() for cell in head[at][1]]
    return Table(header, line, match_columns(header, names), chain(head[at + 1 :], rows), share_read)


def _lines(path: Path, text: io.TextIOWrapper) -> Iterator[str]:
    try:
        while line := text.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise UserError(f"{path.name} has a line of over a million characters, so it is not a table.")
            yield line
    except UnicodeError as error:
        raise UserError(
            f"{path.name} is not {text.encoding} text throughout. Save it as UTF-8, or name its encoding."
        ) from error


def _text_rows(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line, width = 1, 1
    try:
        for cells in reader:
            if reader.line_num > line and _swallows_rows(cells, separator, width):
                raise csv.Error
            if (cells and cells[0].strip()) or "".join(cells).strip():
                yield line, cells
                width = len(cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"Line {line} of {path.name} opens a quote that it does not close.") from error


def _swallows_rows(cells: list[str], separator: str, width: int) -> bool:
    """A cell may hold line breaks. One that holds whole rows, or the file's end, comes from a stray quote."""
    inner_lines = (line for cell in cells for line in cell.splitlines()[1:-1])
    return cells[-1].endswith(_END) or any(line.count(separator) >= max(width - 1, 1) for line in inner_lines)


def _workbook(path: Path, names: Names) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    if path.stat().st_size > MAX_WORKBOOK:
        raise UserError(
            f"{path.name} is over {MAX_WORKBOOK >> 20} MB. Save it as CSV, which may be any size."
        )
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except CalamineError as error:
        raise UserError(
            f"{path.name} is empty, damaged, locked with a password or not a workbook."
        ) from error

    def rows_of(index: int) -> Iterator[Row]:
        if sheets[index].height:
            for line, values in enumerate(sheets[index].iter_rows(), 1):
                if "".join(cells := [_cell_text(value) for value in values]).strip():
                    yield line, cells

    heads = [[cells for _, cells in islice(rows_of(at), HEADER_WITHIN)] for at in range(len(sheets))]
    best = max(range(len(sheets)), key=lambda at: (_merit(heads[at], names)[0], bool(heads[at])))
    table = _table(path, rows_of(best), names, lambda: 0.0)
    # A list too long for one sheet goes on in the next, under the same header.
    more = [at for at in range(best + 1, len(sheets)) if table.columns and table.header in heads[at]]
    rest = (_table(path, rows_of(at), names, table.share_read).rows for at in more)
    rows = chain(table.rows, chain.from_iterable(rest))
    return Table(table.header, table.header_line, table.columns, rows, table.share_read)


def _cell_text(value: object) -> str:
    """Workbooks keep the plate 1234567 and the model 208 as floating-point numbers."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
