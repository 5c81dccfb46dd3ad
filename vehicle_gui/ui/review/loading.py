"""Reads and decodes what a case shows. Runs on a worker."""

from dataclasses import dataclass

from PySide6.QtGui import QImage

from vehicle_gui.services import sightings
from vehicle_gui.services.evidence import Evidence, PairScore, case_evidence, compare_pair
from vehicle_gui.services.site import Site
from vehicle_gui.ui.widgets import crop_image, frame_image


@dataclass(frozen=True)
class LoadedCase:
    evidence: Evidence
    faces: dict[int, QImage]  # by sighting id
    plates: dict[int, QImage]
    compared: PairScore | None  # of the most telling pair, if the case was loaded ahead


def load_case(site: Site, case_id: int, ahead: bool = False) -> LoadedCase:
    """A case that the operator is waiting for does not wait for the verifier to be loaded."""
    evidence = case_evidence(site, case_id)
    ids = [stop.sighting.id for stop in evidence.timeline]
    faces = sightings.face_jpegs(site, ids)
    return LoadedCase(
        evidence,
        {found: crop_image(faces.get(found)) for found in ids},
        {found: crop_image(sightings.plate_jpeg(site, found)) for found in ids},
        compare_pair(site, evidence.pair) if ahead else None,
    )


def load_frames(site: Site, sighting_ids: list[int]) -> dict[int, QImage]:
    return {found: frame_image(sightings.frame_bytes(site, found)) for found in sighting_ids}
