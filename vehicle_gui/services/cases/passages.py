"""Puts new sightings into passages, and lets go of the frames that stand for none."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.rules.passages import PARKED_GAP, Forming, form_passages, in_order
from vehicle_gui.services import calibrate
from vehicle_gui.services.cases.faces import Faces
from vehicle_gui.store import passages
from vehicle_gui.store.database import Connection, batches


def assign_passages(c: Connection, plate_ids: Collection[int]) -> tuple[set[int], set[str]]:
    """Returns the plates that had new sightings, and the hashes of frames that are no passage's best."""
    # The shipped verifier is the same whenever a frame arrives, so the passages are too.
    faces = Faces(c, calibrate.shipped_verifier())
    new = faces.sightings(passages.unassigned(c, plate_ids)).values()
    by_place = defaultdict(list)
    for sighting in sorted(new, key=in_order):
        by_place[sighting.plate_id or 0, sighting.camera_id].append(sighting)
    spare: set[str] = set()
    for (plate_id, camera_id), its in by_place.items():
        for run in _runs(its):
            spare |= _form(faces, plate_id, camera_id, run)
    return {plate_id for plate_id, _ in by_place}, spare


def _runs(in_time: list[Sighting]) -> Iterator[list[Sighting]]:
    """Split where no passage could reach across, so that the passages between are left alone."""
    run = in_time[:1]
    for sighting in in_time[1:]:
        if sighting.time - run[-1].time > 2 * PARKED_GAP:
            yield run
            run = []
        run.append(sighting)
    yield run


def _form(faces: Faces, plate_id: int, camera_id: int, new: list[Sighting]) -> set[str]:
    """Passages that ended before the new sightings are continued; later ones are formed again with them."""
    c, first = faces.c, new[0].time
    near = passages.around(c, plate_id, camera_id, first - PARKED_GAP, new[-1].time + PARKED_GAP)
    ended = {row.id: row for row in near if row.end < first}
    later = [row.id for row in near if row.id not in ended]
    again = [*new, *faces.sightings(passages.members(c, later)).values()]
    ends = faces.sightings(found for row in ended.values() for found in (row.best_id, row.last_id))
    before = faces.passages(ended.values())
    earlier = [Forming(passage, ends[ended[passage.id].last_id]) for passage in before]

    def look_different(a: Sighting, b: Sighting) -> bool:
        shipped, described = faces.active, faces.signatures((a.id, b.id))
        if len(described) < 2:
            return False
        return bool(shipped.general.scores([described[a.id]], [described[b.id]])[0, 0] < shipped.threshold)

    frame_ids = {sighting.frame_id for sighting in again} if near or len(again) > 1 else set()
    shared = {found for batch in batches(frame_ids) for found in passages.shared_frames(c, batch)}
    formed = form_passages(again, look_different, shared, earlier)
    grown = [(old, forming) for old, forming in zip(before, earlier, strict=True) if forming.joined]
    joined = {sighting.id: forming.passage.id for forming in formed for sighting in forming.joined}
    for old, forming in grown:
        if old.id != forming.passage.id:
            joined |= dict.fromkeys(passages.members(c, [old.id]), forming.passage.id)
    replaced = later + [old.id for old, _ in grown]
    passages.replace(c, replaced, [(forming.passage, forming.last.id) for forming in formed], joined)
    best = {forming.passage.best.id for forming in formed}
    return {s.frame_sha256 for s in [*again, *(old.best for old, _ in grown)] if s.id not in best}
