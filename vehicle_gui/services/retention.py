"""Retention, and the disk budget of kept frames."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pydantic import BaseModel, ConfigDict, Field

from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, backups, copying, deletion, frame_budget

GB = 1_000_000_000
_BATCH = 500  # rows in a transaction, so that verdicts and scans get their turns


class StorageSettings(BaseModel):
    """How long sightings are kept, and how much disk kept frames may take."""

    model_config = ConfigDict(frozen=True)

    retention_days: int | None = Field(
        None, ge=1, le=36_500, description="Sightings older than this are deleted. Unset, none are."
    )
    frame_budget_gb: float = Field(
        20.0, ge=0, le=1_000_000, description="Disk for kept frames. The oldest that no case shows give way."
    )


@dataclass(frozen=True)
class RetentionPreview:
    sightings: int
    frames: int  # kept frames
    bytes: int  # of those frames
    protected: int  # old sightings that stay, for open or confirmed cases


@dataclass(frozen=True)
class Usage:
    frames: int
    frame_bytes: int
    budget_bytes: int
    database_bytes: int
    backup_bytes: int
    free_bytes: int


def set_storage(site: Site, settings: StorageSettings) -> None:
    with site.db.write() as c:
        before = site.settings(StorageSettings)
        site.save_settings(settings)
        for action, name in ("retention", "retention_days"), ("storage", "frame_budget_gb"):
            if (value := getattr(settings, name)) != getattr(before, name):
                audit.record(c, site.operator, action, {name: "off" if value is None else value})


def usage(site: Site) -> Usage:
    with site.db.read() as c:
        frames, size = site.kept.usage(c)
    free = shutil.disk_usage(site.folder).free
    return Usage(frames, size, _budget(site), copying.size(site.db), backups.size(site.folder), free)


def cutoff(days: int) -> datetime:
    return datetime.now(UTC) - timedelta(days=days)


def preview(site: Site, days: int) -> RetentionPreview:
    """What a retention period of `days` would delete now."""
    with site.db.read() as c:
        return RetentionPreview(*deletion.expired_counts(c, cutoff(days)))


def apply_retention(site: Site, progress: Progress = SILENT) -> int:
    """Deletes what is past the retention period, if one is set. Returns the number of sightings."""
    done = 0
    # Read each time round: an operator who sees a mistake can still stop the rest.
    while days := site.settings(StorageSettings).retention_days:
        progress.step("Deleting old sightings", done)
        with site.db.write() as c:
            ids = deletion.expired_ids(c, cutoff(days), _BATCH)
            if not ids:
                break
            audit.record(
                c, site.operator, "retention", {"deleted_sightings": len(ids), "older_than_days": days}
            )
            deletion.delete_sightings(c, site.kept, ids)
        done += len(ids)
    return done


def trim_frames(site: Site, progress: Progress = SILENT) -> None:
    """Over the budget, the oldest kept frames that no case has shown give way. Their crops stay."""
    with site.db.read() as c:
        excess = site.kept.usage(c)[1] - _budget(site)
    while excess > 0:
        progress.check()
        with site.db.write(durable=False) as c:
            oldest = frame_budget.oldest(c, excess, _BATCH)
            site.kept.release(c, oldest)
        if not oldest:  # cases hold the rest
            break
        excess -= sum(oldest.values())


def _budget(site: Site) -> int:
    return round(site.settings(StorageSettings).frame_budget_gb * GB)
