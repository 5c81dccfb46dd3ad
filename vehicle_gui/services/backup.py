"""Backs a site up and restores it, also while it is in use."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from vehicle_gui.domain.audit import AuditFilter
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.services import erasure
from vehicle_gui.services.site import Site, site_folder, unopened_site
from vehicle_gui.store import audit, copying, deletion, disk, frame_budget, migrate, plates
from vehicle_gui.store import backups as stored
from vehicle_gui.store.backups import Backup
from vehicle_gui.store.database import Connection, DamagedDatabaseError, Database, explained
from vehicle_gui.store.kept_frames import KeptFrames
from vehicle_gui.store.location import DATABASE_FILE

_log = logging.getLogger(__name__)


def backups(folder: Path | None, source: Path | None = None) -> list[Backup]:
    """Those in `source`, else in the site's own folder; oldest first. The site need not open."""
    return stored.listed(source or site_folder(folder) / stored.FOLDER)


def backup(site: Site, target: Path | None = None, progress: Progress = SILENT) -> Path:
    """Makes a dated backup in `target`, with every kept frame, or else in the site's own folder."""
    try:
        path = stored.make(site.folder, site.db, "manual", target and target.resolve(), progress)
    except OSError as error:
        raise UserError(f"No backup could be made in {target or site.folder}: {error.strerror}.") from error
    stored.rotate(site.folder)
    with site.db.write() as c:
        audit.record(c, site.operator, "backup", {}, note=str(path))
    return path


def restore(
    folder: Path | None, source: Path | None = None, progress: Progress = SILENT, operator: str | None = None
) -> tuple[Path, Path | None]:
    """Puts back a backup, or the latest in a folder of backups, or the site's own latest.

    Returns the backup that was used, and one of what it replaced. The audit log keeps its later
    entries, and plates erased since stay erased.
    """
    chosen = choose(folder, source)
    with unopened_site(folder, operator) as site, _readable(chosen, site, progress) as old:
        if chosen == site.folder:
            raise UserError(f"{chosen} is the site itself. Name one of its backups.")
        try:
            replaced = _replace(site, old, chosen, progress)
        except DamagedDatabaseError:  # the site's: the backup has passed its check
            replaced = _set_aside(site)
            _replace(site, old, chosen, progress)
        stored.rotate(site.folder)
    _log.info("Restored from %s", chosen)
    return chosen, replaced


def choose(folder: Path | None, source: Path | None) -> Path:
    """The backup that `restore` would use."""
    source = (source or site_folder(folder) / stored.FOLDER).resolve()
    if source.name == DATABASE_FILE:
        source = source.parent
    if (source / DATABASE_FILE).is_file():
        return source
    usable = [one for one in stored.listed(source) if one.kind not in ("before-restore", "damaged")]
    if not usable:
        raise UserError(f"There is no backup in {source}.")
    return usable[-1].path


@contextmanager
def _readable(chosen: Path, site: Site, progress: Progress) -> Iterator[Database]:
    """The backup's database, checked, in this release's format. The backup itself is not changed."""
    progress.step("Checking the backup")
    with closing(Database.at(chosen / DATABASE_FILE)) as db:
        try:
            found = migrate.check(db)
            sound = found and not copying.faults(db)
        except DamagedDatabaseError:
            sound = False
        if not sound:
            raise UserError(f"The backup {chosen} is damaged. Name another; the site is unchanged.")
        if found == migrate.FORMAT:
            yield db
            return
    with (
        explained(site.folder),
        tempfile.TemporaryDirectory(disk.PARTIAL, ".", site.folder / stored.FOLDER) as scratch,
        closing(Database.at(Path(shutil.copy(chosen / DATABASE_FILE, scratch)))) as copy,
    ):
        migrate.upgrade(copy)
        yield copy


def _replace(site: Site, old: Database, chosen: Path, progress: Progress) -> Path | None:
    found = migrate.check(site.db)
    if copying.faults(site.db):
        raise DamagedDatabaseError(site.db.name)
    replaced = None
    if found is None:
        migrate.create(site.db)
    elif found != migrate.FORMAT:
        replaced = stored.make(site.folder, site.db, "before-restore", progress=progress)
        migrate.upgrade(site.db)
    # Writers wait from here on, so whatever was acknowledged is in the backup of what is replaced.
    with site.db.write() as c, old.read() as source:
        if found == migrate.FORMAT:
            replaced = stored.make(site.folder, site.db, "before-restore", progress=progress)
        last = audit.entries(source, AuditFilter(), None, 1)
        since = audit.entries(c, AuditFilter(since=last[0].time if last else None), None, None)
        later = [entry for entry in reversed(since) if not last or entry.time > last[0].time]
        erased = deletion.erasure_times(c).items() - deletion.erasure_times(source).items()
        copying.replace_contents(c, source, progress)
        _put_back_files(site, c, chosen)
        _erase_again(site, c, dict(erased))
        for entry in later:
            audit.carry_over(c, entry)
        audit.record(c, site.operator, "restore", {}, note=str(chosen))
    site.kept.reconcile(site.db)
    if erased:
        copying.compact(site.db)
    return replaced


def _put_back_files(site: Site, c: Connection, chosen: Path) -> None:
    for path in stored.model_paths(chosen):
        stored.put_back(chosen, site.folder, path)
    theirs = KeptFrames(chosen / "frames")
    for sha256 in frame_budget.hashes(c):
        if theirs.path(sha256).exists() and not site.kept.read(sha256):
            stored.put_back(chosen, site.folder, theirs.path(sha256))


def _erase_again(site: Site, c: Connection, erased: dict[str, datetime]) -> None:
    if not erased:
        return
    for fingerprint, time in erased.items():
        deletion.remember_erasure(c, fingerprint, time)
    for text in [text for text in deletion.plate_texts(c) if plates.fingerprint(text) in erased]:
        erasure.delete_plate(site, c, text)
        spelling = erasure.spellings(text)
        deletion.scrub(c, list(deletion.mentions(c, spelling)), spelling)


def _set_aside(site: Site) -> Path:
    """Moves a damaged database out of the way, whole, for whoever can rescue more from it."""
    site.db.close()
    aside = stored.new_path(site.folder / stored.FOLDER, "damaged")
    aside.mkdir(parents=True)
    for path in sorted(site.folder.glob(f"{DATABASE_FILE}*"), reverse=True):  # its journals first
        path.rename(aside / path.name)
    (site.folder / DATABASE_FILE).touch(mode=0o600)
    return aside
