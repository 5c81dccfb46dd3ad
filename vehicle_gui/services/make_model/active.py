"""The classifier that is in use."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from vehicle_gui.domain.recipe import FEATURES, Recipe
from vehicle_gui.services.site import Site
from vehicle_gui.store import classifiers
from vehicle_gui.store.model_files import ModelFiles

if TYPE_CHECKING:
    from vehicle_gui.vision.make_model.classifier import Classifier


def active_classifier(site: Site) -> Classifier | None:
    """None on an untaught site, and after an upgrade that changed the features, until it is retrained."""
    with site.db.read() as c:
        version = classifiers.latest(c)
    return classifier_of(site, version) if version else None


def classifier_of(site: Site, version: classifiers.Version) -> Classifier | None:
    if version.file is None or version.basis.get("features") != FEATURES:
        return None
    return _load(site.models.folder, version.file, version.id)


@lru_cache(maxsize=1)
def _load(folder: Path, file: str, version: int) -> Classifier:
    from vehicle_gui.vision.make_model.classifier import Classifier

    return Classifier.restore(*ModelFiles(folder).load(file), version)


def current_recipe(site: Site) -> Recipe:
    with site.db.read() as c:
        version = classifiers.latest(c)
    return Recipe(**version.basis["recipe"]) if version else Recipe()


def class_names(site: Site) -> list[str]:
    with site.db.read() as c:
        return classifiers.class_names(c)


def top_three(site: Site, sighting_id: int) -> list[tuple[str, float]]:
    """The likeliest models with their confidences. Empty where an operator has labelled the sighting."""
    with site.db.read() as c:
        return classifiers.top_three(c, sighting_id)
