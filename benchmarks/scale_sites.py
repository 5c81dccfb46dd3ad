"""Builds large sites for benchmarks, and keeps them in a folder for the next run.

    VEHICLE_GUI_DATA=... python -m benchmarks.scale_sites 1000000 [--cache build/scale]

One day of made-up traffic, and one plate with 5,000 passages, go through the real store and rules.
SQL then repeats that day under new plates until the site is large enough. Crops and kept frames are real
photographs, so that rows have their real size: a million sightings need about 20 GB.
"""

import argparse
import hashlib
import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path

import numpy as np
from sqlalchemy import Column, Date, Table
from sqlalchemy.schema import CreateIndex, CreateTable

from tests import factories
from training.photographs import photographs
from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.plates import look_alike_key, plate_key
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.services import calibrate, review
from vehicle_gui.services.cameras import list_cameras, remove_camera
from vehicle_gui.services.cases import open_cases, update_cases
from vehicle_gui.services.site import Site, open_site
from vehicle_gui.store import backups, deletion, face_codes, settings, sightings
from vehicle_gui.store.database import batches
from vehicle_gui.store.location import DATABASE_FILE
from vehicle_gui.store.tables import metadata
from vehicle_gui.store.tables.base import UtcTime

CACHE = Path("build/scale")
A_DAY = 5000  # sightings; the busy plate has as many
CAMERAS = 22
BUSY_PLATE, BUSY_VEHICLE = "BUS5000", 99_999
MODELS = [f"{make} {number}" for make in ("Alder", "Birch", "Cedar", "Elm") for number in range(1, 9)]

# The tables of a day's traffic: these, and those that hang on them.
_ROOTS = {"frames", "plates", "audit"}
# Ids without a foreign key, and the table that they count in.
_REFERS_TO = {"passage_id": "sightings", "last_id": "sightings", "plate_id": "plates", "note_id": "notes"}


@contextmanager
def large_site(size: int, cache: Path = CACHE) -> Iterator[Site]:
    """The cached site, built first if need be, with no calibration, backup or rejudging due."""
    folder = _release_folder(cache)
    day, seed, target = folder / "day", folder / "seed", folder / str(size)
    if not seed.exists():
        _build_seed(day, seed)
    if not target.exists():
        with _building(target) as partial:
            shutil.copytree(seed, partial)
            _repeat_day(partial / DATABASE_FILE, day / DATABASE_FILE, size // A_DAY - 2)
    with open_site(seed) as first, open_site(target, "benchmark") as site:
        _undo_earlier_runs(site, first, size)
        put_off_chores(site)
        yield site


def _undo_earlier_runs(site: Site, seed: Site, size: int) -> None:
    with seed.db.read() as source, site.db.write() as c:
        for name in settings.names(c):  # among them the verifier in use
            settings.remove(c, name)
        for name in settings.names(source):
            settings.put(c, name, settings.get(source, name))
        for ids in batches(range(size + 1, sightings.newest_id(c) + 1)):
            deletion.delete_sightings(c, site.kept, ids)
    for camera in list_cameras(site):
        if camera.id > CAMERAS:
            remove_camera(site, camera.id)
    update_cases(site)


def put_off_chores(site: Site) -> None:
    """Calibration and the daily backup come round seldom, and would swamp a short timing."""
    with site.db.write() as c:
        settings.put(c, calibrate._LAST, [10**12, 10**12])
    shutil.rmtree(site.folder / backups.FOLDER, ignore_errors=True)
    stand_in = backups.new_path(site.folder / backups.FOLDER, "daily")
    stand_in.mkdir(parents=True)
    (stand_in / DATABASE_FILE).touch()


def gate_photographs(count: int) -> list[Path]:
    gate = [one.path for one in photographs("train") if one.collection == "gate"]
    return gate[:: max(1, len(gate) // count)][:count]


def _release_folder(cache: Path) -> Path:
    """Sites of another schema or calibration are of no use, and are removed."""
    tables = metadata.sorted_tables
    schema = [str(CreateTable(table)) for table in tables]
    schema += sorted(str(CreateIndex(index)) for table in tables for index in table.indexes)
    calibration = (files("vehicle_gui.resources") / "calibration.npz").read_bytes()
    folder = cache / f"sites-{hashlib.sha256(repr(schema).encode() + calibration).hexdigest()[:8]}"
    for other in set(cache.glob("sites-????????")) - {folder}:
        shutil.rmtree(other)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def _building(target: Path) -> Iterator[Path]:
    partial = target.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    yield partial
    shutil.rmtree(target, ignore_errors=True)
    partial.rename(target)


def _build_seed(day: Path, seed: Path) -> None:
    from vehicle_gui.services.analysis import analyse

    real = [
        one
        for path in gate_photographs(40)
        for one in analyse(path.read_bytes(), VisionSettings(), None).vehicles
    ]
    start = datetime.now(UTC) - timedelta(days=1)
    with _building(day) as partial, open_site(partial, "ada") as site:
        _add_day(site, real, start)
        update_cases(site)
        for case in open_cases(site)[::3]:
            review.settle(site, case.id, "clone", note="Another grille.")
    with _building(seed) as partial:
        shutil.copytree(day, partial)
        with open_site(partial) as site:
            with site.db.write(durable=False):
                for visit in range(A_DAY):
                    vehicle = _vehicle(real, BUSY_PLATE, BUSY_VEHICLE, visit)
                    factories.add_frame(
                        site, [vehicle], start - timedelta(hours=2 * visit), "road 1", keep=False
                    )
            update_cases(site)


def _add_day(site: Site, real: list[Vehicle], start: datetime) -> None:
    """Plates pass once to eight times. One passage in twenty is unread, one plate in a hundred cloned."""
    dice, traffic, number = np.random.default_rng(0), [], 0
    while len(traffic) < A_DAY:
        number += 1
        hours = np.sort(dice.choice(12, min(dice.geometric(0.3), 8), replace=False)) * 2 + dice.random()
        for visit, hour in enumerate(hours.tolist()):
            plate = factories.plate_name(number) if dice.random() > 0.05 else None
            cloned = number % 100 == 0
            wearer = A_DAY + number if cloned and visit == 1 else number
            traffic.append((hour, plate, wearer, visit, cloned))
    with site.db.write(durable=False):
        cameras = [
            factories.add_camera(site, f"road {n + 1}", position=(52 + n / 100, 4.0)) for n in range(CAMERAS)
        ]
        for hour, plate, wearer, visit, cloned in sorted(traffic[:A_DAY], key=lambda passage: passage[0]):
            camera, time = cameras[dice.integers(CAMERAS)], start + timedelta(hours=hour)
            factories.add_frame(site, [_vehicle(real, plate, wearer, visit)], time, camera, keep=cloned)


def _vehicle(real: list[Vehicle], plate: str | None, number: int, visit: int) -> Vehicle:
    made = factories.make_vehicle(plate, number, visit, make_model=MODELS[number % len(MODELS)])
    pictures = real[number % len(real)]
    return replace(made, face_jpeg=pictures.face_jpeg, plate_jpeg=pictures.plate_jpeg)


def _repeat_day(file: Path, day: Path, times: int) -> None:
    tables: list[Table] = []
    for table in metadata.sorted_tables:
        if table.name in _ROOTS or any(key.column.table in tables for key in table.foreign_keys):
            tables.append(table)
    with closing(sqlite3.connect(file)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -600000")
        db.execute("ATTACH ? AS day", [str(day)])
        db.create_function("plate_name", 1, lambda number: number and factories.plate_name(number))
        db.create_function("key", 1, plate_key)
        db.create_function("look_alike_key", 1, look_alike_key)
        db.create_function("shifted", 2, lambda ids, by: json.dumps([one + by for one in json.loads(ids)]))
        for days_back in range(times, 0, -1):
            shift = {
                table.name: db.execute(f"SELECT coalesce(max(id), 0) FROM main.{table.name}").fetchone()[0]
                for table in tables
                if "id" in table.c
            }
            shift["passages"] = shift["sightings"]  # a passage has the id of its first sighting
            for table in tables:
                values = ", ".join(_copied(column, shift, days_back) for column in table.c)
                db.execute(f"INSERT INTO main.{table.name} SELECT {values} FROM day.{table.name}")
        _repeat_face_codes(db, times)
        db.commit()


def _copied(column: Column, shift: dict[str, int], days_back: int) -> str:
    """SQL for a cell of the copy."""
    name, table = f'"{column.name}"', column.table.name
    counts_in = [key.column.table.name for key in column.foreign_keys]
    counts_in += [table if column.name == "id" else _REFERS_TO.get(column.name, "")]
    if counts_in[0] in shift:
        return f"{name} + {shift[counts_in[0]]}"
    if isinstance(column.type, UtcTime | Date):
        return f"date({name}, '-{days_back} days') || substr({name}, 11)"
    match table, column.name:
        case "plates", "text":
            return f"plate_name(id + {shift['plates'] + A_DAY})"
        case "plates", "key" | "look_alike_key":
            return f"{name}(plate_name(id + {shift['plates'] + A_DAY}))"
        case "sightings", "plate" | "read":
            return f"plate_name(plate_id + {shift['plates'] + A_DAY})"
        case "frames", "sha256":  # kept pictures are shared
            return "iif(sha256 IN (SELECT sha256 FROM day.kept_frames), sha256, lower(hex(randomblob(32))))"
        case "frames", "picture_index":
            return str(days_back)
        case _, "sightings":
            return f"shifted({name}, {shift['sightings']})"
    return name


def _repeat_face_codes(db: sqlite3.Connection, times: int) -> None:
    rows = db.execute("SELECT coder, codes FROM main.face_codes ORDER BY block").fetchall()
    seed = np.frombuffer(b"".join(codes for _, codes in rows), np.uint8).reshape(2 * A_DAY, -1)
    codes = np.concatenate([seed, *[seed[:A_DAY]] * times])
    ids = np.arange(1, len(codes) + 1, dtype="<i8")
    for block in range(len(ids) // face_codes.BLOCK + 1):
        span = slice(max(0, block * face_codes.BLOCK - 1), (block + 1) * face_codes.BLOCK - 1)
        row = block, rows[0][0], ids[span].tobytes(), codes[span].tobytes()
        db.execute("REPLACE INTO main.face_codes (block, coder, ids, codes) VALUES (?, ?, ?, ?)", row)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("size", type=int, help="sightings: 10,000 or more, in steps of 5,000")
    parser.add_argument("--cache", type=Path, default=CACHE)
    options = parser.parse_args()
    with large_site(options.size, options.cache) as built:
        print(built.folder)
