"""Backups on disk. Each is a folder laid out like a site, named for its time and kind."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.store import copying, disk, frame_budget, migrate
from vehicle_gui.store.database import Database, explained
from vehicle_gui.store.kept_frames import KeptFrames
from vehicle_gui.store.location import DATABASE_FILE

FOLDER = "backups"
KEPT_OF_A_KIND = 3  # in the site's own folder
_NAME = re.compile(r"(\d{8}-\d{6}\.\d{3}Z)-([a-z-]+)")


class Backup(NamedTuple):
    time: datetime
    kind: str
    path: Path


def listed(parent: Path) -> list[Backup]:
    """Oldest first."""
    return sorted(
        Backup(datetime.strptime(match[1], "%Y%m%d-%H%M%S.%f%z"), match[2], path)
        for path in parent.glob("*")
        if (match := _NAME.fullmatch(path.name)) and (path / DATABASE_FILE).is_file()
    )


def new_path(parent: Path, kind: str) -> Path:
    return parent / f"{datetime.now(UTC).strftime('%Y%m%d-%H%M%S.%f')[:-3]}Z-{kind}"


def make(
    folder: Path, db: Database, kind: str, elsewhere: Path | None = None, progress: Progress = SILENT
) -> Path:
    """Backs up the site in `folder`: database, models, and the frames of cases, or `elsewhere` all frames.

    The backup takes its name only when it is whole.
    """
    parent = elsewhere or folder / FOLDER
    with explained(parent):
        parent.mkdir(parents=True, exist_ok=True)
        disk.need_room(parent, copying.size(db))
        with tempfile.TemporaryDirectory(disk.PARTIAL, ".", parent) as scratch:
            partial = Path(scratch, "backup")
            partial.mkdir(mode=0o700 if elsewhere else 0o777)  # at home, the site's folder sets the rights
            # Before and after, since training may replace a model while the database is copied.
            _duplicate(folder, partial, model_paths(folder), link=not elsewhere)
            copying.snapshot(db, partial / DATABASE_FILE, progress)
            _duplicate(folder, partial, model_paths(folder), link=not elsewhere)
            with closing(Database.at(partial / DATABASE_FILE)) as copy:
                hashes = _frames_of(copy, only_evidence=not elsewhere)
            kept = KeptFrames(folder / "frames")
            for done, sha256 in enumerate(hashes):
                progress.step("Copying kept frames", done, len(hashes))
                _duplicate(folder, partial, [kept.path(sha256)], link=not elsewhere)
            disk.flush(partial / DATABASE_FILE)
            path = partial.rename(new_path(parent, kind))
        disk.flush(parent)
    return path


def _frames_of(db: Database, only_evidence: bool) -> set[str]:
    with db.read() as c:
        # An older format has other tables. An upgrade leaves the frames alone.
        return frame_budget.hashes(c, only_evidence) if migrate.stored_format(c) == migrate.FORMAT else set()


def model_paths(folder: Path) -> list[Path]:
    return sorted((folder / "models").glob("*.npz"))


def _duplicate(source: Path, target: Path, paths: Iterable[Path], link: bool) -> None:
    """Frames are linked where they can be, which takes no room. Models are copied, to outlive damage."""
    for path in paths:
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if link and not path.suffix:
            with suppress(OSError):
                os.link(path, copy)
        if not copy.exists():
            with suppress(FileNotFoundError):  # released meanwhile
                shutil.copyfile(path, copy)


def put_back(backup: Path, folder: Path, path: Path) -> None:
    """Copies one file of a backup to its place in the site."""
    target = folder / path.relative_to(backup)
    target.parent.mkdir(parents=True, exist_ok=True)
    with disk.replacing(target, durable=bool(path.suffix)) as partial:
        shutil.copyfile(path, partial)


def rotate(folder: Path, oldest: datetime | None = None) -> None:
    """Removes all but the latest few of each kind, and those before `oldest`. The very latest stays."""
    found = listed(folder / FOLDER)
    for backup in found[:-1]:
        newer = sum(other.kind == backup.kind and other.time > backup.time for other in found)
        if newer >= KEPT_OF_A_KIND or (oldest and backup.time < oldest):
            remove(backup.path)
    abandoned = (datetime.now(UTC) - timedelta(hours=12)).timestamp()
    for path in (folder / FOLDER).glob(f".*{disk.PARTIAL}"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < abandoned:  # by a kill
                shutil.rmtree(path)


def make_room(folder: Path, wanted: int) -> None:
    """Older daily backups give way until `wanted` bytes are free. The latest stays."""
    for backup in [one for one in listed(folder / FOLDER) if one.kind == "daily"][:-1]:
        if shutil.disk_usage(folder).free < wanted:
            remove(backup.path)


def size(folder: Path) -> int:
    """Of the site's own backups, without their frames, which are links."""
    total = 0
    for backup in listed(folder / FOLDER):
        with suppress(FileNotFoundError):  # rotated away meanwhile
            total += sum(
                path.stat().st_size for path in (backup.path / DATABASE_FILE, *model_paths(backup.path))
            )
    return total


def remove(backup: Path) -> None:
    with suppress(FileNotFoundError):  # another program was first
        (backup / DATABASE_FILE).unlink(missing_ok=True)  # what is left no longer counts as a backup
        shutil.rmtree(backup)


def is_ours(path: Path) -> bool:
    """Whether it is a backup, whole or not."""
    return path.is_dir() and bool(_NAME.fullmatch(path.name) or path.name.endswith(disk.PARTIAL))
