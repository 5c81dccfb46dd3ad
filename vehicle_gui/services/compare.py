"""Compares photographs with each other, and with the vehicles that a site knows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.errors import UnreadableError, UserError
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.verifier import Method
from vehicle_gui.learn.verifier import Vectors
from vehicle_gui.rules.passages import SURE_VIEW, comparable
from vehicle_gui.services import look_alikes
from vehicle_gui.services.analysis import analyse_file, analyse_files
from vehicle_gui.services.sample import HISTORY
from vehicle_gui.services.site import Site
from vehicle_gui.services.versions import active_verifier
from vehicle_gui.sources.tables import open_table
from vehicle_gui.store import verifier


@dataclass(frozen=True)
class Comparison:
    score: float | None  # None if a face is missing or the views differ
    same: bool | None  # None too if a face is too poor to judge
    why_not: str | None = None  # why `same` is None


@dataclass(frozen=True)
class Match:
    plate: str | None  # None if no known vehicle reaches the threshold
    score: float | None  # of the nearest one
    threshold: float


class _Face(NamedTuple):
    view: str
    comparable: bool
    vectors: Vectors


def read_pairs(listing: Path) -> list[tuple[str, str]]:
    """Columns `a` and `b` of a table, as written."""
    with open_table(listing, {"a": ("a",), "b": ("b",)}) as table:
        if len(table.columns) < 2:
            raise UserError(f"{listing.name} needs the columns a and b, each holding a picture's path.")
        pairs = []
        for line, cells in table.rows:
            a, b = (
                cells[at].strip() if at < len(cells) else "" for at in map(table.columns.__getitem__, "ab")
            )
            if not (a and b):
                raise UserError(f"Line {line} of {listing.name} does not name two pictures.")
            pairs.append((a, b))
    return pairs


def locate(name: str, listing: Path | None) -> Path:
    """A relative name is looked for beside the table that lists it, then in the working folder."""
    return beside if listing and (beside := listing.parent / name).exists() else Path(name)


def compare_files(
    site: Site,
    pairs: Sequence[tuple[Path, Path]],
    method: Method = "all",
    cropped: bool = False,
    progress: Progress = SILENT,
) -> Iterator[Comparison]:
    """The largest vehicles of each pair, in order. Each file is analysed once."""
    active, paths = active_verifier(site), list(dict.fromkeys(path for pair in pairs for path in pair))
    threshold = active.threshold_for(active.target, method)
    analyses = analyse_files(site, paths, VisionSettings(), cropped, progress, named=False)
    faces: dict[Path, _Face] = {}
    for path, analysis in zip(paths, analyses, strict=True):
        if isinstance(analysis, str):
            raise UnreadableError(f"{path}: {analysis}")
        for vehicle in analysis.vehicles[:1]:
            vectors = active.general.part_vectors([active.signature_of(vehicle)])
            faces[path] = _Face(vehicle.detection.view, comparable(vehicle), vectors)

    def compared(a: _Face | None, b: _Face | None) -> Comparison:
        if not (a and b):
            return Comparison(None, None, "no vehicle was found")
        if a.view != b.view:
            return Comparison(None, None, "one is a front and the other a rear")
        score = active.general.between(a.vectors, b.vectors, method).item()
        if not (a.comparable and b.comparable):
            return Comparison(score, None, "a face is too poor")
        return Comparison(score, score >= threshold)

    return (compared(faces.get(a), faces.get(b)) for a, b in pairs)


def identify(site: Site, path: Path, method: Method = "all") -> Match:
    """The paper's Method 2: the known vehicle that the photograph's largest one matches, or none."""
    vehicles = analyse_file(site, path).vehicles
    if vehicles and not comparable(vehicles[0]):
        raise UserError(f"The face in {path.name} is too poor to match.")
    active, shortlist = active_verifier(site), look_alikes.of_photograph(site, path)
    plates = {found.sighting.plate_id: found.sighting.plate for found in shortlist if found.sighting.plate_id}
    with site.db.read() as c:
        known = {
            plates[plate_id] or "": list(active.signatures(c, ids).values())
            for plate_id, seen in verifier.clear_sightings(c, plates, HISTORY, SURE_VIEW).items()
            if (ids := [one.id for one in seen if one.view == vehicles[0].detection.view])
        }
    face, threshold = active.signature_of(vehicles[0]), active.threshold_for(active.target, method)
    scores = {
        plate: active.for_plate(plate_key(plate)).against_vehicle(face, signatures, method)
        for plate, signatures in known.items()
        if signatures
    }
    if not scores:
        return Match(None, None, threshold)
    nearest = max(scores, key=scores.__getitem__)
    return Match(nearest if scores[nearest] >= threshold else None, scores[nearest], threshold)
