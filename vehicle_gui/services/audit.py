"""Reads and exports the audit log."""

from collections.abc import Iterator
from pathlib import Path

from vehicle_gui.domain.audit import AuditEntry, AuditFilter
from vehicle_gui.services.export import write_csv
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit

EVERYTHING = AuditFilter()


def entries(
    site: Site, wanted: AuditFilter = EVERYTHING, before: AuditEntry | None = None, limit: int = 200
) -> list[AuditEntry]:
    """One page, newest first; `before` is the last entry of the page before."""
    with site.db.read() as c:
        return audit.entries(c, wanted, before.id if before else None, limit)


def every(site: Site, wanted: AuditFilter = EVERYTHING) -> Iterator[AuditEntry]:
    last = None
    while page := entries(site, wanted, last, 2000):
        yield from page
        last = page[-1]


def users(site: Site) -> list[str]:
    with site.db.read() as c:
        return audit.users(c)


def actions(site: Site) -> list[str]:
    with site.db.read() as c:
        return audit.actions(c)


def describe(entry: AuditEntry) -> str:
    """The entry's detail as one line, without its plate and note."""

    def text(value: object) -> str:
        return " ".join(map(str, value)) if isinstance(value, list) else str(value)

    given = ((name, value) for name, value in entry.detail.items() if value not in (None, "", []))
    return "; ".join(f"{name.replace('_', ' ')}: {text(value)}" for name, value in given)


def export_audit(site: Site, wanted: AuditFilter, path: Path) -> int:
    """Returns the number of rows."""

    def rows() -> Iterator[tuple[object, ...]]:
        for entry in every(site, wanted):
            yield entry.time, entry.user, entry.action, entry.plate, describe(entry), entry.note
        with site.db.write() as c:
            audit.record(c, site.operator, "export", {"list": "audit"})

    return write_csv(path, ("time", "user", "action", "plate", "detail", "note"), rows())
