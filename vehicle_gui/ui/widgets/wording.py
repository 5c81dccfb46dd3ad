"""Times, counts and labels as the window words them."""

from datetime import UTC, date, datetime

from PySide6.QtCore import QLocale

from vehicle_gui.domain.sightings import Sighting, TimeSource
from vehicle_gui.ui.translation import tr


def format_date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def format_time(time: datetime, seconds: bool = True) -> str:
    """In this computer's time zone: "14 Mar 2026, 08:15:30"."""
    local = time.astimezone()
    return f"{format_date(local)}, {local:%H:%M}" + (f":{local:%S}" if seconds else "")


def format_short_time(time: datetime) -> str:
    """Where there is little room: "14 Mar 08:15", or "08:15" for today."""
    local = time.astimezone()
    return f"{local:%H:%M}" if local.date() == date.today() else f"{local.day} {local:%b %H:%M}"


def format_age(time: datetime) -> str:
    """Such as "5 min ago", or the date once it is more than two days old."""
    minutes = int((datetime.now(UTC) - time).total_seconds() / 60)
    if not 0 <= minutes < 48 * 60:
        return format_time(time, seconds=False)
    if minutes == 0:
        return tr("Just now")
    if minutes < 120:
        return tr("{n} min ago").format(n=minutes)
    return tr("{n} hours ago").format(n=minutes // 60)


def format_count(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def format_confidence(share: float) -> str:
    """Nothing is rounded up to a certainty."""
    return f"{share if share >= 1 else min(share, 0.99):.0%}"


def format_bytes(size: int) -> str:
    return QLocale().formattedDataSize(size, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def time_source_text(source: TimeSource) -> str:
    return {
        "sidecar": tr("sidecar"),
        "name": tr("file name"),
        "exif": tr("EXIF"),
        "file": tr("file time"),
    }[source]


def make_model_text(sighting: Sighting) -> str:
    """The name with its confidence; empty on a site that has not been taught."""
    if sighting.make_model is None:
        asked = sighting.make_model_confidence is not None
        return tr("Unknown model") if asked else ""
    if sighting.make_model_confidence is None:
        return sighting.make_model
    return f"{sighting.make_model} · {format_confidence(sighting.make_model_confidence)}"
