"""A user's own labelled photographs, one subfolder for each vehicle, as faces to measure on."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np

from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.domain.verifier import HogSettings
from vehicle_gui.rules.passages import comparable
from vehicle_gui.services.analysis import analyse_files
from vehicle_gui.services.sample import Sample, retaken
from vehicle_gui.services.site import Site
from vehicle_gui.services.tuning.measurement import Faces, Traffic
from vehicle_gui.services.tuning.study import Study
from vehicle_gui.services.versions import active_verifier
from vehicle_gui.sources.labelled import labelled_pictures

# Pairs grow as the square of these.
MOST_PICTURES, MOST_OF_ONE = 5000, 200


def folder_study(
    site: Site, folder: Path, cropped: bool = False, progress: Progress = SILENT
) -> tuple[Study, dict[Path, str]]:
    """Of each picture's largest vehicle. Also the files that could not be read, with their reasons."""
    pictures = _pictures(folder)
    keys, unreadable = _keys(set(pictures.values())), {}
    # By the face's own bytes: a copy of a picture would be a perfect pair.
    found: dict[bytes, tuple[str, Vehicle]] = {}
    unjudged = 0
    analyses = analyse_files(site, list(pictures), VisionSettings(), cropped, progress)
    for (path, name), analysis in zip(pictures.items(), analyses, strict=True):
        if isinstance(analysis, str):
            unreadable[path] = analysis
        elif not (analysis.vehicles and comparable(vehicle := analysis.vehicles[0])):
            unjudged += 1
        elif found.setdefault(vehicle.face_jpeg, (keys[name], vehicle))[0] != keys[name]:
            raise UserError(f"{path} is also in another vehicle's subfolder. Remove one of the two.")
    owners, vehicles = [key for key, _ in found.values()], [vehicle for _, vehicle in found.values()]
    faces = Faces(np.arange(len(owners)), np.unique(owners, return_inverse=True)[1], np.full(len(owners), -1))

    @lru_cache(maxsize=2)
    def at_hog(hog: HogSettings) -> tuple[Sample, Faces]:
        signatures = [retaken(one.signature, one.face_jpeg, hog) for one in vehicles]
        views = [one.detection.view for one in vehicles]
        return Sample(signatures, owners, views, vouched=frozenset(owners)), faces

    return Study(active_verifier(site), Traffic(len(found) + unjudged, unjudged), at_hog), unreadable


def _pictures(folder: Path) -> dict[Path, str]:
    by_vehicle = labelled_pictures(folder)
    for name, paths in by_vehicle.items():
        if len(paths) > MOST_OF_ONE:
            raise UserError(
                f"{folder / name} has {len(paths):,} pictures; the limit is {MOST_OF_ONE} a vehicle."
            )
    pictures = {path: name for name, paths in by_vehicle.items() for path in paths}
    if len(pictures) > MOST_PICTURES:
        raise UserError(f"{folder} has {len(pictures):,} pictures; the limit is {MOST_PICTURES:,}.")
    return pictures


def _keys(names: set[str]) -> dict[str, str]:
    """A subfolder named after a plate of the site is then scored by the model that never saw that plate."""
    taken = Counter(map(plate_key, names))
    return {name: plate_key(name) if taken[plate_key(name)] == 1 else f"{name}/" for name in names}
