"""Turns the times that cameras state into UTC."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.sightings import TimeSource

# Outside these years a stated time is a serial number, or comes from a clock that was never set.
YEARS = range(1990, 2100)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SHOWABLE = range(2 * 86_400, 2**32)  # seconds since 1970


@dataclass(frozen=True)
class FrameTime:
    utc: datetime
    source: TimeSource
    ambiguous: bool = False


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise UserError(f"“{name}” is not a time zone. Give a name such as Europe/Amsterdam.") from None


def plausible(time: datetime | None) -> datetime | None:
    return time if time and time.year in YEARS else None


def from_iso(text: str) -> datetime | None:
    """Naive unless the text has an offset."""
    try:
        return plausible(datetime.fromisoformat(text.strip()))
    except ValueError:
        return None


def from_epoch(digits: str) -> datetime | None:
    """Seconds (ten digits) or milliseconds (thirteen) since 1970."""
    if not digits.isdecimal() or len(digits) not in (10, 13):
        return None
    return plausible(_EPOCH + timedelta(milliseconds=int(digits) * 10 ** (13 - len(digits))))


def file_time(mtime_ns: int) -> datetime:
    """Clamped to the times that every system can show: a share may report any number."""
    seconds = min(max(mtime_ns // 1000 / 1e6, _SHOWABLE.start), _SHOWABLE.stop)
    return _EPOCH + timedelta(seconds=seconds)


def frame_time(stated: dict[TimeSource, datetime | None], zone: ZoneInfo, modified: datetime) -> FrameTime:
    """The first of the stated times, else the file's.

    A local time that occurs twice, or that the clocks skipped, is marked as ambiguous and takes the
    reading nearer to the file's time.
    """
    for source, time in stated.items():
        if time := plausible(time):
            local = time if time.tzinfo else time.replace(tzinfo=zone)
            readings = sorted({local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)})
            return FrameTime(min(readings, key=lambda utc: abs(utc - modified)), source, len(readings) > 1)
    return FrameTime(modified, "file")
