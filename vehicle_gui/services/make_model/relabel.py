"""Names stored sightings again with the newest classifier, a batch at a time, and can be resumed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.vehicles import MakeModel
from vehicle_gui.services.make_model.active import classifier_of
from vehicle_gui.services.site import Site
from vehicle_gui.store import classifiers, settings, sightings

if TYPE_CHECKING:
    from vehicle_gui.vision.make_model.classifier import Classifier

BATCH = 250  # ids
_DONE = "make-model.relabelled"  # a version, and the ids from which and up to which it has been applied


def relabel(site: Site, progress: Progress = SILENT, at_most: int | None = None) -> None:
    """First those that came in during the training, then the history, newest first."""
    with site.db.read() as c:
        version, newest, done = classifiers.latest(c), sightings.newest_id(c), settings.get(c, _DONE)
        oldest = classifiers.oldest_sighting(c)
    if version is None:
        return
    _, low, high = done if done and done[0] == version.id else (0, newest + 1, newest)
    total, passed, named = max(newest - high, 0) + max(low - oldest, 0), 0, 0
    while (high < newest or low > oldest) and (at_most is None or named < at_most):
        progress.step("Naming stored sightings", passed, total)
        first, last = (high + 1, min(high + BATCH, newest)) if high < newest else (low - BATCH, low - 1)
        with site.db.read() as c:
            stale = classifiers.stale(c, version.id if version.file else None, first, last)
        answers = _answers(site, classifier_of(site, version), stale) if stale else {}
        low, high = min(low, first), max(high, last)
        with site.db.write(durable=False) as c:
            if classifiers.latest(c) != version:  # the newer version names them
                return
            classifiers.save_answers(c, answers)
            settings.put(c, _DONE, [version.id, low, high])
        passed, named = passed + last + 1 - first, named + len(stale)


def _answers(
    site: Site, classifier: Classifier | None, plates: dict[int, str | None]
) -> dict[int, MakeModel | None]:
    if classifier is None:
        return dict.fromkeys(plates)
    with site.db.read() as c:
        faces = sightings.faces(c, plates)
    return {at: classifier.name(face, plates[at]) for at, face in faces.items()}
