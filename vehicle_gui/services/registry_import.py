"""Loads a registry export, all or nothing, and previews one."""

from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.registry import Kind, RegistryImport
from vehicle_gui.services.site import Site
from vehicle_gui.sources.registry_file import COLUMN_NAMES, LISTED, RegistryReader, Unused, choose_columns
from vehicle_gui.sources.tables import open_table
from vehicle_gui.store import audit, plates, registry

# Field to a column's name, its number from 1, or None for no column. Other fields are matched by name.
Columns = Mapping[str, str | None]
FIELDS = tuple(COLUMN_NAMES)
PREVIEW_ROWS = 100
MAX_ROWS = 50_000_000


@dataclass(frozen=True)
class PreviewRow:
    line: int
    plate: str
    kind: Kind | None
    problem: str | None


@dataclass(frozen=True)
class Preview:
    header: list[str]
    cells: list[list[str]]  # the first rows below the header, as they are in the file
    columns: dict[str, int]
    rows: list[PreviewRow]  # as they would be imported
    problem: str | None  # why these columns cannot be imported


@dataclass(frozen=True)
class ImportReport:
    imported: RegistryImport
    columns: dict[str, str]  # the name of the column that each field came from
    unused: list[tuple[int, str]]  # line and reason of the first unused rows


def preview(path: Path, chosen: Columns | None = None, encoding: str | None = None) -> Preview:
    with open_table(path, COLUMN_NAMES, encoding) as table:
        columns = choose_columns(table, chosen or {})
        head = list(islice(table.rows, PREVIEW_ROWS))
    raw = [list(cells) for _, cells in head]
    try:
        reader = RegistryReader(replace(table, rows=iter(head)), columns)
    except UserError as problem:
        return Preview(table.header, raw, columns, [], str(problem))
    used = {line: kind for line, _, kind in reader}
    kinds, problems = reader.kinds, dict(reader.unused.rows)
    rows = [
        PreviewRow(
            line,
            cells[columns["plate"]].strip(),
            kinds[used[line]] if line in used else None,
            problems.get(line),
        )
        for line, cells in [(table.header_line, table.header), *head]
        if line in used or line in problems
    ]
    return Preview(table.header, raw, columns, rows, None)


def import_file(
    site: Site,
    path: Path,
    chosen: Columns | None = None,
    encoding: str | None = None,
    progress: Progress = SILENT,
) -> ImportReport:
    """Replaces the site's registry. Until the whole file has been read, the old one stays in force."""
    hashes, kind_ids, lines = bytearray(), array("I"), array("I")
    with open_table(path, COLUMN_NAMES, encoding) as table:
        columns = choose_columns(table, chosen or {})
        reader = RegistryReader(table, columns)
        for count, (line, key, kind) in enumerate(reader):
            hashes += registry.plate_hash(key)
            kind_ids.append(kind)
            lines.append(line)
            if not count & 0xFFFF:
                progress.step("Reading the registry", round(100 * table.share_read()), 100)
                if count > MAX_ROWS:
                    raise UserError(f"{path.name} has over {MAX_ROWS:,} rows.")
    kinds, unused = reader.kinds, reader.unused
    plates_of, kinds_of = _one_row_each(
        np.frombuffer(hashes, ">u8"), np.asarray(kind_ids), np.asarray(lines), unused
    )
    if not len(plates_of):
        why = "Line {}: {}.".format(*unused.rows[0]) if unused.rows else "It has only a header."
        raise UserError(f"No row of {path.name} can be used, so nothing was imported. {why}")
    makes: Counter[str] = Counter()
    for kind_of_vehicle, count in zip(
        kinds, np.bincount(kinds_of, minlength=len(kinds)).tolist(), strict=True
    ):
        makes[kind_of_vehicle.make] += count
    commonest = {make: count for make, count in makes.most_common(500) if make and count}
    progress.step("Storing the registry")
    with site.db.write() as c:
        imported = registry.replace(c, path.name, plates_of, kinds_of, kinds, unused.count, commonest)
        plates.mark_all(c)
        detail = {"plates": imported.plates, "unused": imported.unused}
        audit.record(c, site.operator, "registry import", detail, note=path.name)
    return ImportReport(
        imported, {name: table.header[at] for name, at in columns.items()}, sorted(unused.rows)
    )


def _one_row_each(
    hashes: np.ndarray, kinds: np.ndarray, lines: np.ndarray, unused: Unused
) -> tuple[np.ndarray, np.ndarray]:
    """Sorted by hash. A plate whose rows disagree is left out, since the wrong row would accuse its owner."""
    order = np.argsort(hashes.astype(np.uint64), kind="stable")
    hashes, kinds, lines = hashes[order].astype(np.uint64), kinds[order], lines[order]
    del order
    again = np.zeros(len(hashes), bool)
    again[1:] = hashes[1:] == hashes[:-1]
    differing = np.flatnonzero(again[1:] & (kinds[1:] != kinds[:-1])) + 1
    disputed = np.isin(hashes, hashes[differing]) if len(differing) else np.zeros(len(hashes), bool)
    rows = np.flatnonzero(disputed)
    for row in rows[:LISTED]:
        other = row - 1 if again[row] else row + 1
        unused.add(
            int(lines[row]), f"its plate is also on line {lines[other]}, and the plate's rows disagree"
        )
    unused.count += len(rows[LISTED:])
    kept = ~again & ~disputed
    return hashes[kept], kinds[kept]
