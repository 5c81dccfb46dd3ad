"""Find this vehicle: the sightings, under other plates or none, that look most like one face.

Every face has a 512-bit code: the signs of random projections of its shipped-verifier vector, so that
faces that score alike differ in few bits. All codes are compared, and the nearest are then scored in
full by the site's own verifier. Codes do not depend on calibration, so they are made only once.
"""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pathlib import Path

import numpy as np

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.signature import COMPARABLE, EXTRACTOR, Signature
from vehicle_gui.services.calibrate import active_verifier, shipped_verifier
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, face_codes, sightings

SHORTLIST = 600
_MOMENTS = timedelta(seconds=30)


@dataclass(frozen=True)
class LookAlike:
    sighting: Sighting  # the most alike of its plate
    score: float
    same: bool  # the score reaches the threshold


@cache
def _planes(length: int) -> np.ndarray:
    """(length, bits) of +1 and -1. From a hash, since numpy's random streams may change."""
    bits = np.unpackbits(
        np.frombuffer(hashlib.shake_128(b"planes").digest(length * face_codes.CODE_BYTES), np.uint8)
    )
    return bits.reshape(length, -1).astype(np.float32) * 2 - 1


def _codes(signatures: list[Signature]) -> np.ndarray:
    vectors = shipped_verifier().general.embed(signatures)
    return np.packbits(vectors @ _planes(vectors.shape[1]) > 0, axis=1)


@cache
def _coder() -> str:
    """Changes when a release ships another calibration or extractor."""
    maps = shipped_verifier().general.maps
    digest = hashlib.sha256(b"".join(maps[name].mean.tobytes() for name in sorted(maps)))
    return f"{EXTRACTOR} {digest.hexdigest()[:16]}"


def index_new_faces(site: Site, progress: Progress = SILENT, leave: int = 0) -> None:
    """Up to `leave` of the newest faces may wait for the next search, which indexes them itself."""
    while True:
        with site.db.read() as c:
            waiting = face_codes.uncoded(c, _coder())
            if not waiting or waiting[0] + leave > sightings.newest_id(c):
                return
        progress.step("Indexing faces")
        with site.db.write(durable=False) as c:
            if ids := face_codes.uncoded(c, _coder()):
                described = sightings.signatures(c, ids)
                codes = np.zeros((len(ids), face_codes.CODE_BYTES), np.uint8)
                if described:
                    codes[np.searchsorted(ids, list(described))] = _codes(list(described.values()))
                face_codes.add(c, _coder(), np.array(ids), codes)


def of_sighting(site: Site, sighting_id: int, limit: int = 30) -> list[LookAlike]:
    """Most alike first, one for each plate."""
    with site.db.read() as c:
        signature = active_verifier(site).signatures(c, [sighting_id]).get(sighting_id)
        if signature is None:
            raise UserError(f"Sighting {sighting_id} is not stored, or has no face to search by.")
        (sighting,) = sightings.by_ids(c, [sighting_id])
        own = face_codes.of_plate(c, sighting.plate_id) if sighting.plate_id else [sighting_id]
    found = _distinct(_search(site, signature, sighting.detection.view, own), [sighting], limit)
    with site.db.write(durable=False) as c:
        audit.record(c, site.operator, "find", {"sighting": sighting_id}, sighting.plate_id)
    return found


def of_photograph(site: Site, path: Path, limit: int = 30) -> list[LookAlike]:
    """For the photograph's largest vehicle. Its own plate is listed like any other."""
    from vehicle_gui.services.analysis import analyse_file

    vehicles = analyse_file(site, path).vehicles
    if not vehicles:
        raise UserError(f"No vehicle was found in {path.name}.")
    signature = active_verifier(site).signature_of(vehicles[0])
    found = _distinct(_search(site, signature, vehicles[0].detection.view, []), [], limit)
    with site.db.write(durable=False) as c:
        audit.record(c, site.operator, "find", {"photograph": True}, note=path.name)
    return found


def _search(site: Site, signature: Signature, view: str, left_out: Collection[int]) -> list[LookAlike]:
    """Most alike first."""
    index_new_faces(site)
    active, wanted = active_verifier(site), _codes([signature]).view(np.uint64)
    with site.db.read() as c:
        blocks = [(ids, _distances(codes, wanted)) for ids, codes in face_codes.blocks(c, _coder())]
        if not blocks:
            return []
        ids, distances = map(np.concatenate, zip(*blocks, strict=True))
        others = ~np.isin(ids, list(left_out))
        ids, distances = ids[others], distances[others]
        nearest = ids[np.argpartition(distances, SHORTLIST)[:SHORTLIST]] if len(ids) > SHORTLIST else ids
        near = sightings.by_ids(c, nearest.tolist())
        near = [found for found in near if found.detection.view == view and found.quality >= COMPARABLE]
        described = active.signatures(c, [found.id for found in near])
    near = [found for found in near if found.id in described]
    scores = active.general.scores([signature], [described[found.id] for found in near])[0].tolist()
    ranked = sorted(zip(scores, near, strict=True), key=lambda pair: -pair[0])
    return [LookAlike(found, score, score >= active.threshold) for score, found in ranked]


def _distinct(ranked: list[LookAlike], known: list[Sighting], limit: int) -> list[LookAlike]:
    """The best of each plate. A frame without a sure read is left out if its passage is listed anyway."""
    sure = [one.sighting for one in ranked if one.same and _surely_read(one.sighting)]
    listed: list[LookAlike] = []
    for one in ranked:
        found, before = one.sighting, [other.sighting for other in listed]
        if found.plate_id and any(other.plate_id == found.plate_id for other in before):
            continue
        if _surely_read(found) or not any(_together(found, other) for other in (*known, *sure, *before)):
            listed.append(one)
        if len(listed) == limit:
            break
    return listed


def _surely_read(sighting: Sighting) -> bool:
    return sighting.plate_id is not None and not sighting.doubtful


def _together(a: Sighting, b: Sighting) -> bool:
    return a.camera_id == b.camera_id and abs(a.time - b.time) <= _MOMENTS


def _distances(codes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """How many bits differ, for each row."""
    return np.einsum("ij->i", np.bitwise_count(codes.view(np.uint64) ^ wanted), dtype=np.uint16)
