"""Stored faces, with the network features that the classifier joins to them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vehicle_gui.domain.signature import EXTRACTOR, Signature
from vehicle_gui.services.site import Site
from vehicle_gui.store import sightings, teaching


class Origin(NamedTuple):
    """Where a face is kept."""

    id: int
    folder: bool = False  # among the examples taught from folders, and not the sightings


class StoredFace(NamedTuple):
    jpeg: bytes
    network: np.ndarray


def stored_faces(site: Site, origins: Iterable[Origin]) -> dict[Origin, StoredFace]:
    """Deleted ones are left out."""
    origins = list(origins)
    ids = [origin.id for origin in origins if not origin.folder]
    with site.db.read() as c:
        jpegs, signatures = sightings.faces(c, ids), sightings.signatures(c, ids)
        examples = teaching.examples_by_ids(c, (origin.id for origin in origins if origin.folder))
    faces = {Origin(at): _face(jpeg, signatures.get(at)) for at, jpeg in jpegs.items()}
    for at, example in examples.items():
        signature = Signature.from_bytes(example.signature) if example.extractor == EXTRACTOR else None
        faces[Origin(at, folder=True)] = _face(example.face, signature)
    return faces


def _face(jpeg: bytes, signature: Signature | None) -> StoredFace:
    if signature is None:  # it was stored by an older release
        from vehicle_gui.vision.face import Face
        from vehicle_gui.vision.images import decode
        from vehicle_gui.vision.signature import describe

        signature = describe(Face(decode(jpeg), 1.0))
    return StoredFace(jpeg, signature.network)
