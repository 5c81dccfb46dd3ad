"""Alerts stay in view, at every desk, until an operator acknowledges them."""

from vehicle_gui.domain.cases import Alert
from vehicle_gui.services.site import Site
from vehicle_gui.store import alerts, audit


def raise_alert(site: Site, kind: str, key: str, text: str) -> None:
    """Raise one alert for the cause (`kind`, `key`), however often it is reported, until `end_alert`."""
    with site.db.read() as c:
        if alerts.exists(c, kind, key):
            return
    with site.db.write() as c:
        alerts.add(c, kind, key, text)


def end_alert(site: Site, kind: str, key: str) -> None:
    """The cause is over, and raises a new alert if it comes back. The old one still awaits an operator."""
    with site.db.read() as c:
        if not alerts.exists(c, kind, key):
            return
    with site.db.write() as c:
        alerts.end(c, kind, key)


def open_alerts(site: Site, limit: int = 200) -> list[Alert]:
    """Newest first."""
    with site.db.read() as c:
        return alerts.unacknowledged(c, limit)


def acknowledge(site: Site, alert_id: int) -> None:
    with site.db.write() as c:
        if found := alerts.acknowledge(c, alert_id):
            kind, plate_id = found
            audit.record(c, site.operator, "acknowledge", {"alert": alert_id, "kind": kind}, plate_id)
