"""Where on a face the verifier looks, and where two faces disagree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.signature import Signature
from vehicle_gui.learn.verifier import Verifier
from vehicle_gui.services import sightings
from vehicle_gui.services.calibrate import active_verifier
from vehicle_gui.services.sample import load_sample
from vehicle_gui.services.site import Site
from vehicle_gui.store import plates
from vehicle_gui.vision import heat
from vehicle_gui.vision.face import BLANK, shown
from vehicle_gui.vision.images import decode

# Heat starts and is full at these multiples of the disagreement that, spread evenly, just opens a case.
_COLD, _HOT = 0.9, 2.4
_MEAN_OF = 300  # faces
_USERS = 12  # faces shown for each basis


@dataclass(frozen=True)
class PairHeat:
    heat: NDArray  # 2-D over the face, 0 to 1; two pictures of one vehicle stay mostly cold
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
    # Past the top of the scale, the whole face would glow and say nothing about where.
    lost /= max(lost.max() / _HOT, 1)
    return PairHeat(np.clip((lost - _COLD) / (_HOT - _COLD), 0, 1), verifier.parts(a, b))


def key_regions(site: Site) -> KeyRegions | None:
    """None until the site has faces of two plates. Fronts only, unless it sees mostly rears."""
    active = active_verifier(site)
    sample, verifier = load_sample(site), active.general
    views = np.asarray(sample.views)
    chosen = np.flatnonzero(views == ("front" if (views == "front").sum() * 4 >= len(views) else "rear"))
    keys = np.asarray(sample.keys)[chosen]
    if len(set(keys)) < 2:
        return None
    faces = [sample.sightings[at] for at in chosen]
    signatures = [sample.signatures[at] for at in chosen]

    first, second = np.random.default_rng(0).integers(len(faces), size=(2, 2000))
    strangers = [[signatures[at] for at in side[keys[first] != keys[second]]] for side in (first, second)]
    telling = heat.wnmf_disagreement(verifier, *strangers)

    found = verifier.bases
    maps = heat.over_face(found.components, verifier.hog)
    users = np.argsort(-verifier.codes(signatures), axis=0)[:_USERS].T
    bases = [
        Basis(
            at + 1, float(weight / found.weights.sum()), _stretched(maps[at]), [faces[n] for n in users[at]]
        )
        for at, weight in enumerate(found.weights)
        if weight > 0
    ]
    mean_face = _mean_face(site, [face.id for face in faces[:: -(-len(faces) // _MEAN_OF)]])
    curve = np.asarray(found.loss_curve)
    return KeyRegions(active.version, len(faces), mean_face, _stretched(telling), bases, len(maps), curve)


def _stretched(values: NDArray) -> NDArray:
    """The median and all below it become cold, the peak hot."""
    floor = np.median(values)
    return np.clip((values - floor) / max(values.max() - floor, 1e-12), 0, 1).astype(np.float32)


def _mean_face(site: Site, ids: list[int]) -> NDArray:
    """Each pixel over the faces that show it; blanks fade in where few do."""
    total, count = np.float32(BLANK), np.float32(1)
    for face in map(decode, sightings.face_jpegs(site, ids).values()):
        seen = shown(face)[..., None] + np.float32(0.05)
        total, count = total + face * seen, count + seen
    mean = total / count
    # Averaging dark and light cars leaves little contrast.
    low, high = np.percentile(mean, (0.5, 99.5))
    return np.interp(mean, (low, high + 1), (25, 215)).astype(np.uint8)
