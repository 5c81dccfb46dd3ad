"""The labelled photographs: one folder per set, each with a `labels.csv`."""

import csv
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from vehicle_gui.domain.vehicles import COLOURS

Row = dict[str, str]


@dataclass(frozen=True)
class Photograph:
    """One image and its label rows, one per labelled vehicle."""

    collection: str
    path: Path
    rows: tuple[Row, ...]

    @property
    def key(self) -> str:
        return f"{self.collection}/{self.path.name}"


def data_folder() -> Path:
    return Path(os.environ["VEHICLE_GUI_DATA"])


def work_folder() -> Path:
    """Where teacher labels and checkpoints go."""
    folder = Path(os.environ.get("VEHICLE_GUI_TRAINING", "build/training"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def photographs(split: str) -> list[Photograph]:
    """Every image whose rows all belong to `split`, so that no test vehicle is ever trained on."""
    found = []
    for table in sorted(data_folder().glob("*/labels.csv")):
        by_file: dict[str, list[Row]] = {}
        with table.open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                by_file.setdefault(row["file"], []).append(row)
        found += [
            Photograph(table.parent.name, table.parent / name, tuple(rows))
            for name, rows in by_file.items()
            if all(row["split"] == split for row in rows)
        ]
    return found


def labelled_box(row: Row) -> tuple[float, float, float, float] | None:
    """The row's box as left, top, right, bottom: a face in rows with a make, else a plate."""
    if not row.get("x"):
        return None
    x, y, w, h = (float(row[key]) for key in "xywh")
    if h > 1.5 * w:  # EasyPR stores some plates as rectangles turned by 90 degrees
        x, y, w, h = x + (w - h) / 2, y + (h - w) / 2, h, w
    return x, y, x + w, y + h


def registry_rows(folder: Path) -> list[Row]:
    """Empty for a set that comes without a registry."""
    if not (folder / "registry.csv").exists():
        return []
    with (folder / "registry.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@cache
def registered_colours(folder: Path) -> dict[str, str]:
    """Colours by plate."""
    return {row["plate"]: row["colour"] for row in registry_rows(folder) if row["colour"] in COLOURS}
