"""The classifier that is in use."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from vehicle_gui.services.site import Site
from vehicle_gui.store import classifiers
from vehicle_gui.store.model_files import ModelFiles

if TYPE_CHECKING:
    from vehicle_gui.vision.make_model import Classifier


def active_classifier(site: Site) -> Classifier | None:
    """None on an untaught site, and after an upgrade that changed the signatures, until it is retrained."""
    with site.db.read() as c:
        version = classifiers.latest(c)
    if version is None or version.file is None:
        return None
    from vehicle_gui.domain.signature import EXTRACTOR

    return (
        _load(site.models.folder, version.file, version.id)
        if version.basis["extractor"] == EXTRACTOR
        else None
    )


@lru_cache(maxsize=2)
def _load(folder: Path, file: str, version: int) -> Classifier:
    from vehicle_gui.vision.make_model import Classifier

    return Classifier.restore(*ModelFiles(folder).load(file), version)


def class_names(site: Site) -> list[str]:
    with site.db.read() as c:
        return classifiers.class_names(c)
