"""Opens a site: its folder, database, kept frames, models and settings."""

from __future__ import annotations

import getpass
import os
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from vehicle_gui.domain.errors import UserError
from vehicle_gui.store import location, migrate, settings
from vehicle_gui.store.database import DamagedDatabaseError, Database, storable
from vehicle_gui.store.kept_frames import KeptFrames
from vehicle_gui.store.model_files import ModelFiles

if TYPE_CHECKING:
    from pydantic import BaseModel

Settings = TypeVar("Settings", bound="BaseModel")


class Site:
    """Safe to share between threads."""

    def __init__(self, folder: Path, db: Database, operator: str) -> None:
        self.folder = folder
        self.db = db
        self.operator = storable(operator)
        self.kept = KeptFrames(folder / "frames")
        self.models = ModelFiles(folder / "models")

    def settings(self, model: type[Settings]) -> Settings:
        """What was saved under the class's name, or its defaults."""
        with self.db.read() as c:
            saved = settings.text(c, model.__name__)
        try:
            return model.model_validate_json(saved or "{}")
        except ValueError as error:
            raise UserError(
                f"The settings {model.__name__} in {self.db.name} are damaged."
                f" `vehicle-gui settings reset {model.__name__}` puts back their defaults."
            ) from error

    def save_settings(self, values: BaseModel) -> None:
        with self.db.write() as c:
            settings.put(c, type(values).__name__, values.model_dump(mode="json"))

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def site_folder(folder: Path | None = None) -> Path:
    """The folder given, else VEHICLE_GUI_SITE, else one in the user's data folder."""
    if named := folder or os.environ.get("VEHICLE_GUI_SITE"):
        return Path(named).expanduser().resolve()
    from platformdirs import user_data_path

    return user_data_path("vehicle-gui", appauthor=False) / "site"


def is_site(folder: Path) -> bool:
    return (folder / location.POINTER_FILE).exists() or (folder / location.DATABASE_FILE).exists()


def default_operator() -> str:
    try:
        return os.environ.get("VEHICLE_GUI_OPERATOR") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "operator"


def open_site(folder: Path | None = None, operator: str | None = None) -> Site:
    """Creates the site on first use, and backs up and upgrades one from an older release."""
    site = unopened_site(folder, operator)
    try:
        found = migrate.check(site.db)
        if found != migrate.FORMAT:
            _prepare(site, found)
        migrate.use_wal(site.db)  # a backup that is opened as a site lacks it
    except BaseException:
        site.close()
        raise
    if site.db.is_sqlite and (site.folder / location.POINTER_FILE).exists():  # moved while we waited
        site.close()
        return open_site(folder, operator)
    return site


def unopened_site(folder: Path | None, operator: str | None) -> Site:
    """A site whose database has not been looked at, and may be damaged."""
    folder = site_folder(folder)
    _claim(folder)
    return Site(folder, location.database_of(folder), operator or default_operator())


def _prepare(site: Site, found: str | None) -> None:
    from vehicle_gui.store import backups

    if found:
        backups.make(site.folder, site.db, "before-upgrade")
        migrate.upgrade(site.db)
    elif backups.listed(site.folder / backups.FOLDER):
        # Starting afresh would hide the loss until the good backups had been rotated away.
        raise DamagedDatabaseError(site.db.name, "empty or missing")
    else:
        migrate.create(site.db)


def _claim(folder: Path) -> None:
    """Makes the folder of a new site, private to its owner."""
    try:
        if is_site(folder):
            return
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()):  # a folder with other things in it keeps its rights
            folder.chmod(0o700)
        for name in "frames", "models", "backups", "logs":
            (folder / name).mkdir(mode=0o700, exist_ok=True)
        (folder / location.DATABASE_FILE).touch(mode=0o600)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise UserError(f"The site cannot be kept in {folder}: {reason}.") from error
