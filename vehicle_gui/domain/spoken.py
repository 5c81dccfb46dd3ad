"""Times as sentences give them."""

from datetime import datetime, timedelta


def spoken_time(time: datetime) -> str:
    return f"{time.day} {time:%b %Y at %H:%M}"


def spoken_duration(span: timedelta) -> str:
    seconds = abs(span.total_seconds())
    if seconds < 120:
        return f"{seconds:.0f} s"
    if seconds < 7200:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.0f} hours" if seconds < 172800 else f"{seconds / 86400:.0f} days"
