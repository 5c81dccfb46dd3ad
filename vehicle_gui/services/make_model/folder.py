"""Teaches from a folder that has one subfolder for each make and model."""

from collections import Counter
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.makes import name_key
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.services.analysis import analyse_files
from vehicle_gui.services.make_model.labels import spelling
from vehicle_gui.services.make_model.lessons import MOST_LESSONS, in_turns
from vehicle_gui.services.make_model.retrain import retrain
from vehicle_gui.services.site import Site
from vehicle_gui.sources.labelled import labelled_pictures
from vehicle_gui.store import teaching
from vehicle_gui.store.teaching import Example
from vehicle_gui.vision.make_model.classifier import vehicle_id


@dataclass(frozen=True)
class FolderReport:
    faces: dict[str, int]  # of each name
    unused: list[tuple[Path, str]]  # pictures, and why


def teach_folder(
    site: Site, folder: Path, cropped: bool = False, recipe: Recipe | None = None, progress: Progress = SILENT
) -> FolderReport:
    """Adds the largest vehicle of each picture to what the site knows, and trains. The folder may then go."""
    pictures = _pictures(site, folder)
    unused = [
        (path, f"Only {MOST_LESSONS:,} pictures are learnt from.") for path, _ in pictures[MOST_LESSONS:]
    ]
    pictures = pictures[:MOST_LESSONS]
    found: dict[str, list[tuple[Path, Example]]] = {}
    paths = [path for path, _ in pictures]
    analyses = analyse_files(site, paths, VisionSettings(), cropped, progress, named=False)
    for (path, name), analysis in zip(pictures, analyses, strict=True):
        if isinstance(analysis, str) or not analysis.vehicles:
            unused.append((path, analysis if isinstance(analysis, str) else "No vehicle was found in it."))
        else:
            digest = sha256(analysis.vehicles[0].face_jpeg).hexdigest()
            found.setdefault(digest, []).append((path, _example(name, digest, analysis.vehicles[0])))
    examples = {}
    for digest, copies in found.items():
        if len({example.name for _, example in copies}) == 1:
            examples[digest] = copies[0][1]
        else:
            unused += [(path, "The same picture is under two names.") for path, _ in copies]
    if not examples:
        hint = "" if cropped else " If the pictures are ready-cut faces, say so (--cropped)."
        raise UserError("No picture in {} can be used. {}: {}{}".format(folder, *unused[-1], hint))
    with site.db.write() as c:
        for digest, example in examples.items():
            teaching.add_example(c, digest, example)
    retrain(site, progress, recipe)
    return FolderReport(dict(Counter(example.name for example in examples.values())), sorted(unused))


def _pictures(site: Site, folder: Path) -> list[tuple[Path, str]]:
    """Each with its name, one of each name in turn."""
    pictures, names = [], dict[str, str]()
    for subfolder, paths in labelled_pictures(folder).items():
        with site.db.read() as c:
            name = spelling(c, subfolder)
        pictures += [(path, names.setdefault(name_key(name) or name, name)) for path in paths]
    return in_turns(pictures, lambda picture: picture[1])


def _example(name: str, digest: str, vehicle: Vehicle) -> Example:
    plate = vehicle.plate.text if vehicle.plate and not vehicle.plate.doubtful else None
    return Example(name, vehicle_id(plate or digest), vehicle.face_jpeg)
