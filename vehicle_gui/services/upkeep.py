"""Chores of an unattended site: the disk alert, retention, the frame budget and the daily backup."""

import logging
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from filelock import FileLock, Timeout

from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.services import alerts, retention
from vehicle_gui.services.site import Site
from vehicle_gui.store import backups, copying, settings, sightings

ROUND_SECONDS = 60.0
LOW_DISK = 2 * retention.GB

_log = logging.getLogger(__name__)


def upkeep(site: Site, progress: Progress = SILENT) -> None:
    """Does what is due. A chore that fails raises an alert, and stops neither the others nor the caller."""
    # One program at a time; the others have nothing to do.
    with suppress(Timeout), FileLock(site.folder / "upkeep.lock", timeout=0):
        _try(site, "Checking the disk", lambda: _watch_disk(site))
        _try(site, "Deleting old sightings", lambda: _hourly_retention(site, progress))
        _try(site, "Trimming kept frames", lambda: retention.trim_frames(site, progress))
        _try(site, "The daily backup", lambda: _daily_backup(site, progress))


@contextmanager
def alongside(site: Site) -> Iterator[None]:
    """Runs `upkeep` every minute on a thread, so that a long backup holds up no frame."""
    stop = threading.Event()

    def rounds() -> None:
        while not stop.wait(ROUND_SECONDS):
            try:
                upkeep(site, Progress(cancelled=stop.is_set))
            except CancelledError:
                return
            except Exception:
                _log.exception("Upkeep failed")

    thread = threading.Thread(target=rounds, name="upkeep")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _try(site: Site, name: str, chore: Callable[[], object]) -> None:
    try:
        chore()
        alerts.end_alert(site, "upkeep", name)
    except (UserError, OSError) as error:
        _log.warning("%s failed: %s", name, error)
        with suppress(UserError):  # there may be no room even for the alert
            alerts.raise_alert(site, "upkeep", name, f"{name} failed. {error}")


def low_disk(site: Site) -> int:
    """With fewer bytes free than this, the disk counts as nearly full."""
    return min(LOW_DISK, shutil.disk_usage(site.folder).total // 10)


def room(site: Site) -> float:
    """Free disk, in multiples of what counts as low."""
    return shutil.disk_usage(site.folder).free / low_disk(site)


def _watch_disk(site: Site) -> None:
    if room(site) < 1:
        alerts.raise_alert(site, "disk", "low", "The site's disk is nearly full. Scanning stops when it is.")
    elif room(site) > 1.5:  # not at once, or a disk that hovers would alert again and again
        alerts.end_alert(site, "disk", "low")


def _hourly_retention(site: Site, progress: Progress) -> None:
    hour = f"{datetime.now(UTC):%Y-%m-%d %H}"
    with site.db.read() as c:
        if settings.get(c, "retention_hour") == hour:
            return
    if site.settings(retention.StorageSettings).retention_days:
        retention.apply_retention(site, progress)
        with site.db.write(durable=False) as c:
            settings.put(c, "retention_hour", hour)


def _daily_backup(site: Site, progress: Progress) -> None:
    now = datetime.now(UTC)
    made = backups.listed(site.folder / backups.FOLDER)
    # A little under a day, so that a scan that is run daily never just misses it.
    if any(one.kind == "daily" and abs(now - one.time) < timedelta(hours=23) for one in made):
        return
    with site.db.read() as c:
        if not sightings.newest_id(c):
            return
    # A backup must never take the room that scanning needs.
    wanted = copying.size(site.db) + low_disk(site)
    backups.make_room(site.folder, wanted)
    if shutil.disk_usage(site.folder).free < wanted:
        raise UserError(f"The disk that holds {site.folder} has no room for it. Free some space.")
    site.kept.reconcile(site.db)
    _log.info("Backed up to %s", backups.make(site.folder, site.db, "daily", progress=progress))
    days = site.settings(retention.StorageSettings).retention_days
    backups.rotate(site.folder, retention.cutoff(days) if days else None)
