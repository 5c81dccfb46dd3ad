"""When the classifier is trained again."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.recipe import FEATURES
from vehicle_gui.services.make_model.active import active_classifier, classifier_of
from vehicle_gui.services.site import Site
from vehicle_gui.store import classifiers, registry, sightings, teaching
from vehicle_gui.store.database import Connection

if TYPE_CHECKING:
    from vehicle_gui.vision.make_model.classifier import Classifier

# A registry teaches more as traffic comes in. Training is due after a quarter more sightings, within bounds.
GROWTH, LEAST_GROWTH, MOST_GROWTH = 0.25, 30, 500_000
RELABEL_AT_MOST = 20_000


def basis(c: Connection) -> dict[str, Any]:
    """What a classifier trained now would rest on."""
    imported = registry.current(c)
    return {
        "registry": imported and imported.id,
        "revision": teaching.revision(c),
        "erasures": teaching.erasures(c),
        "features": FEATURES,
        "sightings": sightings.newest_id(c),
    }


def is_due(c: Connection) -> bool:
    if (version := classifiers.latest(c)) is None:
        return bool(teaching.revision(c) or (registry.current(c) and sightings.newest_id(c)))
    then, now = version.basis, basis(c)
    if any(then.get(name) != now[name] for name in now.keys() - {"sightings"}):
        return True
    needed = min(max(GROWTH * then["sightings"], LEAST_GROWTH if version.file else 1), MOST_GROWTH)
    return bool(now["registry"]) and now["sightings"] - then["sightings"] >= needed


def training_due(site: Site) -> bool:
    with site.db.read() as c:
        return is_due(c)


def ready_classifier(site: Site, progress: Progress = SILENT) -> Classifier | None:
    """The one in use. If it is from a release with other features it cannot run, and is first made again."""
    with site.db.read() as c:
        version = classifiers.latest(c)
    if version and version.file and classifier_of(site, version) is None:
        from vehicle_gui.services.make_model.retrain import retrain_if_still_due

        retrain_if_still_due(site, progress, wait=True)
    return active_classifier(site)


def train_if_due(site: Site, progress: Progress = SILENT, relabel_at_most: int = RELABEL_AT_MOST) -> None:
    """Then names stored sightings again, the newest first. A long history takes several calls."""
    with site.db.read() as c:
        due, taught = is_due(c), classifiers.latest(c) is not None
    if due:
        from vehicle_gui.services.make_model.retrain import retrain_if_still_due

        retrain_if_still_due(site, progress, wait=False)
    if due or taught:
        from vehicle_gui.services.make_model.relabel import relabel

        relabel(site, progress, relabel_at_most)
