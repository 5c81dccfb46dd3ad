"""What the classifier sees in one face."""

from dataclasses import dataclass

import numpy as np

from vehicle_gui.domain.vehicles import MakeModel
from vehicle_gui.services.make_model.faces import Origin, stored_faces
from vehicle_gui.services.make_model.schedule import ready_classifier
from vehicle_gui.services.site import Site
from vehicle_gui.store import sightings


@dataclass(frozen=True, eq=False)
class Explanation:
    jpeg: bytes
    points: np.ndarray  # (keypoints, 2), in the face's pixels
    histogram: np.ndarray  # how many keypoints are nearest to each expression
    answer: MakeModel


def explain(site: Site, origin: Origin) -> Explanation | None:
    """None on an untaught site, and for a face that has been deleted."""
    classifier, face = ready_classifier(site), stored_faces(site, [origin]).get(origin)
    if classifier is None or face is None:
        return None
    with site.db.read() as c:
        plate = next((one.plate for one in sightings.by_ids(c, [] if origin.folder else [origin.id])), None)
    look = classifier.encoder.look(face)
    histogram = classifier.encoder.dictionary.histogram(look.descriptors, look.places)[0]
    return Explanation(face, look.points, histogram, classifier.name(face, plate))
