"""Checks libraries, models, database and folders, and says what to do about each fault."""

import os
import shutil
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple

from vehicle_gui.domain.errors import UserError
from vehicle_gui.services import logs, retention, settings, upkeep
from vehicle_gui.services.site import Site, open_site
from vehicle_gui.store import backups, cameras, copying, migrate, sightings
from vehicle_gui.store.database import DamagedDatabaseError

LIBRARIES = ("numpy", "scipy", "sklearn", "cv2", "PIL", "onnxruntime", "sqlalchemy", "alembic", "pydantic")
NETWORKS = ("detector", "outliner", "reader", "body", "face", "shapes")


class Check(NamedTuple):
    name: str
    state: Literal["ok", "warning", "fault"]
    detail: str


class _Advice(Exception):
    """Worth putting right, though the site works."""


def examine(folder: Path | None, repair: bool = False, operator: str | None = None) -> Iterator[Check]:
    """With `repair`, damaged model files are replaced, and kept frames recounted."""
    yield _check("networks", _networks)  # first: it imports onnxruntime with its telemetry off
    yield _check("libraries", _libraries)
    yield _check("window", _window)
    try:
        site = open_site(folder, operator)
    except UserError as error:
        yield Check("database", "fault", str(error))
        return
    with site:
        database = _check("database", _database, site)
        yield database
        yield _check("site folder", _folder, site)
        yield _check("backups", _backups, site)
        if database.state == "fault":
            return
        yield _check("settings", _settings, site)
        yield _check("models", _models, site, repair)
        yield _check("kept frames", _kept_frames, site, repair)
        with site.db.read() as c:
            found = cameras.all_cameras(c)
        for camera in found:
            yield _check(f"camera {camera.name}", _camera_folder, camera.folder)


def _check(name: str, look: Callable[..., str], *given: object) -> Check:
    try:
        return Check(name, "ok", look(*given))
    except _Advice as advice:
        return Check(name, "warning", str(advice))
    except UserError as error:
        return Check(name, "fault", str(error))
    except Exception as error:  # whatever is broken is this command's answer
        return Check(name, "fault", f"{type(error).__name__}: {error}")


def _libraries() -> str:
    return ", ".join(f"{name} {import_module(name).__version__}" for name in LIBRARIES)


def _window() -> str:
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise _Advice(f"Commands work, but the window cannot open: {error}.") from error
    return f"PySide6 {import_module('PySide6').__version__}"


def _networks() -> str:
    from vehicle_gui.services.calibrate import shipped_verifier
    from vehicle_gui.vision.networks import network

    for name in NETWORKS:
        network(name)
    shipped_verifier()
    return ", ".join(NETWORKS)


def _database(site: Site) -> str:
    if faults := copying.faults(site.db):
        raise DamagedDatabaseError(site.db.name, f"damaged ({' '.join(faults[0].split())})")
    with site.db.read() as c:
        return f"{site.db.name}, format {migrate.FORMAT}, {sightings.count(c):,} sightings"


def _folder(site: Site) -> str:
    if not os.access(site.folder, os.W_OK):
        raise UserError(f"You may not write to {site.folder}.")
    free = f"{shutil.disk_usage(site.folder).free / retention.GB:.1f} GB free"
    if upkeep.room(site) < 1:
        raise _Advice(f"The disk of {site.folder} has only {free}.")
    if os.name == "posix" and all(path.stat().st_mode & 0o007 for path in (site.folder, site.kept.folder)):
        raise _Advice(f"Every user of this PC may read {site.folder}. `chmod o-rwx` on it stops that.")
    return f"{site.folder}, {free}; the log is {logs.log_file(site.folder).relative_to(site.folder)}"


def _backups(site: Site) -> str:
    made = backups.listed(site.folder / backups.FOLDER)
    if not made:
        return "none yet; scanning makes one a day"
    if (days := (datetime.now(UTC) - made[-1].time).days) > 2:
        raise _Advice(f"The latest is {days} days old. Run `vehicle-gui backup`.")
    return f"{len(made)}; the latest is {made[-1].path.name}"


def _settings(site: Site) -> str:
    for model in settings.groups().values():
        site.settings(model)
    return ", ".join(settings.groups())


def _models(site: Site, repair: bool) -> str:
    from vehicle_gui.services.model_repair import check_models

    repairs = check_models(site, repair)
    return "; ".join([f"{len(site.models.names())} files", *repairs])


def _kept_frames(site: Site, repair: bool) -> str:
    if repair:
        site.kept.reconcile(site.db)
    used = retention.usage(site)
    taken, budget = used.frame_bytes / retention.GB, used.budget_bytes / retention.GB
    return f"{used.frames:,}, taking {taken:.1f} of {budget:g} GB"


def _camera_folder(folder: str) -> str:
    try:
        os.scandir(folder).close()
    except OSError as error:
        raise UserError(f"{folder} cannot be read: {error.strerror}.") from error
    return folder
