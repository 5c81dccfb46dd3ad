"""When the classifier is trained again, and when sightings are named again."""

from typing import Any

from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.services.site import Site
from vehicle_gui.store import classifiers, registry, sightings, teaching
from vehicle_gui.store.database import Connection

# A registry teaches more as traffic comes in. It is worth training again after this much more.
GROWTH = 0.25
LEAST_GROWTH = 30
MOST_GROWTH = 50_000


def basis(c: Connection) -> dict[str, Any] | None:
    """What a classifier trained now would rest on; None on a site that was never taught."""
    imported, revision = registry.current(c), teaching.revision(c)
    if not (imported or revision or classifiers.latest(c)):
        return None
    from vehicle_gui.domain.signature import EXTRACTOR

    return {
        "registry": imported and imported.id,
        "revision": revision,
        "extractor": EXTRACTOR,
        "sightings": sightings.newest_id(c),
    }


def is_due(then: dict[str, Any] | None, now: dict[str, Any]) -> bool:
    if then is None or any(then[name] != now[name] for name in ("registry", "revision", "extractor")):
        return True
    needed = min(max(GROWTH * then["sightings"], LEAST_GROWTH), MOST_GROWTH)
    return bool(now["registry"]) and now["sightings"] - then["sightings"] >= needed


def train_if_due(site: Site, progress: Progress = SILENT, relabel_at_most: int | None = None) -> bool:
    """Returns whether any sighting's name may have changed.

    A watcher sets `relabel_at_most`, so that a long history is named again a little each round.
    """
    with site.db.read() as c:
        now, version = basis(c), classifiers.latest(c)
    if now is None:
        return False
    return is_due(version and version.basis, now) and False
