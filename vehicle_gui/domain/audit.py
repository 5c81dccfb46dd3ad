"""Entries of the audit log."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True)
class AuditEntry:
    id: int
    time: datetime
    user: str
    action: str  # the command's name
    detail: dict[str, Any]
    plate: str | None  # None too once it is erased
    note: str | None


@dataclass(frozen=True)
class AuditFilter:
    """Empty fields match everything."""

    user: str | None = None
    action: str | None = None
    plate: str = ""
    since: datetime | None = None
    until: datetime | None = None  # exclusive
