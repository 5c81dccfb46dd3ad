"""The stored faces that the classifier learns from."""

from collections.abc import Iterable
from typing import NamedTuple

from vehicle_gui.services.site import Site
from vehicle_gui.store import sightings, teaching


class Origin(NamedTuple):
    """Where a face is kept."""

    id: int
    folder: bool = False  # among the examples taught from folders, and not the sightings


def stored_faces(site: Site, origins: Iterable[Origin]) -> dict[Origin, bytes]:
    """JPEGs. Deleted ones are left out."""
    origins = list(origins)
    with site.db.read() as c:
        seen = sightings.faces(c, (origin.id for origin in origins if not origin.folder))
        taught = teaching.example_faces(c, (origin.id for origin in origins if origin.folder))
    return {Origin(at): jpeg for at, jpeg in seen.items()} | {
        Origin(at, folder=True): jpeg for at, jpeg in taught.items()
    }
