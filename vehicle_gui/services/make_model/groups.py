"""Unnamed faces in look-alike groups, so that an operator names many at once."""

from dataclasses import dataclass, replace

import numpy as np

from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.services.make_model.faces import Origin, stored_faces
from vehicle_gui.services.make_model.lessons import CLEAR, best_of_plates
from vehicle_gui.services.site import Site
from vehicle_gui.store import sightings, teaching
from vehicle_gui.vision.make_model.look import look_at
from vehicle_gui.vision.make_model.training import fit_encoder

RECENT_SIGHTINGS = 20_000
MOST_FACES = 600
FACES_OF_PLATE = 2
APART = 0.71  # the mean cosine distance at which groups stay apart
GAP = 0.15  # they also stay apart where it is this much more than within either


@dataclass(frozen=True)
class Group:
    sightings: tuple[Sighting, ...]  # the most typical vehicle first, the likeliest strays last
    cover: bytes  # the most typical face

    @property
    def vehicles(self) -> int:
        return len({one.plate_id for one in self.sightings})

    def without(self, strays: list[Sighting]) -> "Group":
        """Their plates' other faces go too."""
        plates = {stray.plate_id for stray in strays}
        return replace(self, sightings=tuple(one for one in self.sightings if one.plate_id not in plates))


def look_alike_groups(site: Site, progress: Progress = SILENT) -> list[Group]:
    """Of the plates that were seen lately and never given a name. The largest group comes first."""
    with site.db.read() as c:
        fronts = teaching.clear_fronts(c, CLEAR, RECENT_SIGHTINGS)
        named = {one.plate_key for one in teaching.labelled(c, RECENT_SIGHTINGS)}
        named |= {one.plate_key for one in fronts if one.name}
        best = best_of_plates((one for one in fronts if one.plate_key not in named), FACES_OF_PLATE)
        found = sightings.by_ids(c, [one.id for its in best.values() for one in its][:MOST_FACES])
    faces = stored_faces(site, (Origin(one.id) for one in found))
    found = [one for one in found if Origin(one.id) in faces]
    plates, vehicle = np.unique([one.plate_id or 0 for one in found], return_inverse=True)
    if len(plates) < 2:
        return [Group(tuple(found), faces[Origin(found[0].id)])] if found else []
    looks = []
    for done, one in enumerate(found):
        progress.step("Describing faces", done, len(found))
        looks.append(look_at(faces[Origin(one.id)], Recipe()))
    progress.step("Grouping faces")
    rows = fit_encoder(looks, Recipe(), 0, progress)[1]
    means = np.stack([rows[vehicle == at].mean(0) for at in range(len(plates))])
    members = [
        [found[face] for at in its for face in np.flatnonzero(vehicle == at)] for its in _clusters(means)
    ]
    return [Group(tuple(its), faces[Origin(its[0].id)]) for its in members]


def _clusters(rows: np.ndarray) -> list[np.ndarray]:
    """The indexes of each cluster's rows, by average linkage."""
    from scipy.cluster.hierarchy import linkage, to_tree
    from scipy.spatial.distance import squareform

    rows = rows - rows.mean(0)  # what all faces at this site share tells nothing
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6
    likeness = rows @ rows.T
    clusters, undecided = [], [to_tree(linkage(squareform((1 - likeness).clip(0), checks=False), "average"))]
    while undecided:
        node = undecided.pop()
        halves = [] if node.is_leaf() else [node.left, node.right]
        distinct = all(half.count > 2 and node.dist - half.dist > GAP for half in halves)
        if halves and (node.dist > APART or distinct):
            undecided += halves
        else:
            clusters.append(np.array(node.pre_order()))
    ordered = [its[np.argsort(-likeness[np.ix_(its, its)].sum(1))] for its in clusters]
    return sorted(ordered, key=len, reverse=True)
