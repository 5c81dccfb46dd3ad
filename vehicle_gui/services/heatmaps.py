"""Where on a face the verifier looks, and where two faces disagree."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.signature import Signature
from vehicle_gui.learn.verifier import Verifier
from vehicle_gui.services import sightings
from vehicle_gui.services.sample import load_sample, with_hog
from vehicle_gui.services.site import Site
from vehicle_gui.services.versions import active_verifier
from vehicle_gui.store import plates
from vehicle_gui.vision import heat
from vehicle_gui.vision.face import BLANK, FACE_SIZE, shown
from vehicle_gui.vision.images import decode

# A pair's heat is full at this multiple of the disagreement that, spread evenly, just opens a case.
_HOT = 1.8
# The key-region map leaves this share of the face cold, and lifts the middle, or only the grille would show.
_FLOOR, _LIFT = 0.35, 0.7
_MEAN_OF = 300  # faces
_FAINT = 0.05  # what a blank pixel weighs in the mean face
_USERS = 12  # faces shown for each basis


@dataclass(frozen=True)
class PairHeat:
    heat: NDArray  # 2-D over the face, 0 to 1; the more a place takes off the score, the hotter
    parts: dict[str, float]  # what WNMF, colour and the network added to the score


@dataclass(frozen=True)
class Basis:
    rank: int  # from 1, heaviest first
    share: float  # of all the weight
    heat: NDArray
    users: list[Sighting]  # whose codes use it most


@dataclass(frozen=True)
class KeyRegions:
    version: int
    faces: int
    mean_face: NDArray  # BGR
    heat: NDArray  # where different vehicles differ most, through all the bases
    bases: list[Basis]  # those that kept a weight
    fitted: int  # r
    loss_curve: NDArray


def pair_heat(site: Site, sighting_a: int, sighting_b: int) -> PairHeat:
    """By the model that judges the first sighting's plate, so that the parts add up to its case's score."""
    active, plate_id = active_verifier(site), sightings.get(site, sighting_a).plate_id
    with site.db.read() as c:
        described = active.signatures(c, [sighting_a, sighting_b])
        plate = plates.by_ids(c, [plate_id])[plate_id] if plate_id else None
    if missing := {sighting_a, sighting_b} - described.keys():
        raise UserError(f"Sighting {min(missing)} has no face that can be compared.")
    verifier = active.for_plate(plate.key) if plate else active.general
    return heat_between(verifier, described[sighting_a], described[sighting_b], active.threshold)


def heat_between(verifier: Verifier, a: Signature, b: Signature, threshold: float) -> PairHeat:
    allowed = max(float(verifier.scores([a], [a])[0, 0]) - threshold, 0.1)
    lost = heat.disagreement(verifier, a, b) / allowed
    # Measured from the pair's own level, or two strangers would glow all over and say nothing about where.
    cold, hottest = np.quantile(lost, (0.6, 0.98))
    heat_map = np.clip((lost - cold) / max(hottest - cold, _HOT - cold, 1e-6), 0, 1)
    return PairHeat(heat_map, verifier.parts(a, b))


def key_regions(site: Site) -> KeyRegions | None:
    """None until the site has faces of two plates. Fronts only, unless it sees mostly rears."""
    active = active_verifier(site)
    sample, verifier = with_hog(site, load_sample(site), active.parameters.hog), active.general
    views = np.asarray(sample.views)
    chosen = np.flatnonzero(views == ("front" if (views == "front").sum() * 4 >= len(views) else "rear"))
    keys = np.asarray(sample.keys)[chosen]
    if len(set(keys)) < 2:
        return None
    faces = [sample.sightings[at] for at in chosen.tolist()]
    signatures = [sample.signatures[at] for at in chosen.tolist()]

    first, second = np.random.default_rng(0).integers(len(faces), size=(2, 2000))
    strangers = [[signatures[at] for at in side[keys[first] != keys[second]]] for side in (first, second)]
    telling = heat.wnmf_disagreement(verifier, *strangers)

    found = verifier.bases
    maps = heat.over_face(found.components, verifier.hog)
    ranked = np.argsort(-verifier.codes(signatures), axis=0)[: 10 * _USERS].T.tolist()
    bases = [
        Basis(
            at + 1,
            float(weight / found.weights.sum()),
            _stretched(maps[at]),
            _of_different_plates(faces[n] for n in ranked[at]),
        )
        for at, weight in enumerate(found.weights)
        if weight > 0
    ]
    mean_face, seen = _mean_face(site, [face.id for face in faces[:: -(-len(faces) // _MEAN_OF)]])
    # Blocks beside the plate spill over it, though nothing there is ever looked at.
    telling = _stretched(cv2.resize(telling, FACE_SIZE, interpolation=cv2.INTER_CUBIC), _FLOOR) ** _LIFT
    telling *= np.minimum(2 * seen, 1)
    curve = np.asarray(found.loss_curve)
    return KeyRegions(active.version, len(faces), mean_face, telling, bases, len(maps), curve)


def _of_different_plates(ranked: Iterable[Sighting]) -> list[Sighting]:
    first: dict[int | None, Sighting] = {}
    for sighting in ranked:
        first.setdefault(sighting.plate_id, sighting)
    return list(first.values())[:_USERS]


def _stretched(values: NDArray, cold: float = 0.5) -> NDArray:
    """The lowest `cold` of the values become 0, the peak 1."""
    floor = np.quantile(values, cold)
    return np.clip((values - floor) / max(values.max() - floor, 1e-12), 0, 1).astype(np.float32)


def _mean_face(site: Site, ids: list[int]) -> tuple[NDArray, NDArray]:
    """Each pixel over the faces that show it, with blanks fading in where few do; and the share that do."""
    total, count = np.full((*FACE_SIZE[::-1], 3), BLANK, np.float32), np.zeros(FACE_SIZE[::-1], np.float32)
    faces = sightings.face_jpegs(site, ids)
    for face in map(decode, faces.values()):
        seen = shown(face)
        total += face * (seen[..., None] + np.float32(_FAINT))
        count += seen
    mean = total / (1 + count + _FAINT * len(faces))[..., None]
    # Averaging dark and light cars leaves little contrast.
    low, high = np.percentile(mean, (0.5, 99.5))
    return np.interp(mean, (low, high + 1), (25, 215)).astype(np.uint8), count / max(len(faces), 1)
