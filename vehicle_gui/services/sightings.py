"""Single sightings and their pictures."""

import hashlib
from collections.abc import Iterable

from vehicle_gui.domain.errors import UnreadableError, UserError
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.services.site import Site
from vehicle_gui.sources import limits
from vehicle_gui.sources.folders import VIDEO_SUFFIXES, suffix
from vehicle_gui.store import sightings


def get(site: Site, sighting_id: int) -> Sighting:
    found = by_ids(site, [sighting_id])
    if not found:
        raise UserError(f"There is no sighting {sighting_id}.")
    return found[0]


def by_ids(site: Site, ids: Iterable[int]) -> list[Sighting]:
    with site.db.read() as c:
        return sightings.by_ids(c, ids)


def of_frame(site: Site, frame_id: int) -> list[Sighting]:
    with site.db.read() as c:
        return sightings.of_frame(c, frame_id)


def count(site: Site) -> int:
    with site.db.read() as c:
        return sightings.count(c)


def newest_id(site: Site) -> int:
    with site.db.read() as c:
        return sightings.newest_id(c)


def face_jpeg(site: Site, sighting_id: int) -> bytes | None:
    with site.db.read() as c:
        return sightings.face(c, sighting_id)


def face_jpegs(site: Site, ids: Iterable[int]) -> dict[int, bytes]:
    with site.db.read() as c:
        return sightings.faces(c, ids)


def plate_jpeg(site: Site, sighting_id: int) -> bytes | None:
    with site.db.read() as c:
        return sightings.plate_crop(c, sighting_id)


def frame_bytes(site: Site, sighting_id: int) -> bytes | None:
    """The kept frame, else the camera's own file while it is still the same picture, else None."""
    for sighting in by_ids(site, [sighting_id]):
        return site.kept.read(sighting.frame_sha256) or _camera_file(sighting)
    return None


def _camera_file(sighting: Sighting) -> bytes | None:
    if suffix(sighting.file) in VIDEO_SUFFIXES:
        return None
    try:
        data = limits.read_within(sighting.file, limits.IMAGE_BYTES)
    except (OSError, UnreadableError):
        return None
    return data if hashlib.sha256(data).hexdigest() == sighting.frame_sha256 else None
