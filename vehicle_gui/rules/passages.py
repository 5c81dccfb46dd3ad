"""Joins one plate's sightings at one camera into passages."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from vehicle_gui.domain.cases import Passage
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.signature import COMPARABLE
from vehicle_gui.domain.vehicles import Vehicle

# Sightings this close in time are one passage, wherever the vehicle is in the frame.
PASSAGE_GAP = timedelta(minutes=2)
# A vehicle that has not moved is still in the same passage after this long...
WAITING_GAP = timedelta(minutes=15)
# ...or after this long, if it is in the picture only because another vehicle set the camera off.
PARKED_GAP = timedelta(hours=24)
SAME_SPOT = 0.7  # overlap of the two plate boxes
# A front taken for a rear would differ from every true rear of its own plate.
SURE_VIEW = 0.8


def comparable(face: Sighting | Vehicle) -> bool:
    """Whether the face is good enough to say that it differs from another."""
    return face.quality >= COMPARABLE and face.detection.view_confidence >= SURE_VIEW


def in_order(sighting: Sighting) -> tuple[datetime, str, float]:
    """A sort key that, unlike an id, does not depend on the order of arrival."""
    return sighting.time, sighting.frame_sha256, sighting.detection.box.x


def _clearness(sighting: Sighting) -> tuple:
    return comparable(sighting), sighting.quality - 0.1 * sighting.doubtful, in_order(sighting)


@dataclass
class Forming:
    """A passage that later sightings may still join."""

    passage: Passage
    last: Sighting
    joined: list[Sighting] = field(default_factory=list)

    def add(self, sighting: Sighting) -> None:
        old = self.passage
        self.passage = Passage(
            id=min(old.id, sighting.id),
            best=max(old.best, sighting, key=_clearness),
            start=old.start,
            end=sighting.time,
            count=old.count + 1,
            doubtful=old.doubtful and sighting.doubtful,
        )
        self.last = sighting
        self.joined.append(sighting)


def _continues(last: Sighting, sighting: Sighting, in_company: bool) -> bool:
    gap = sighting.time - last.time
    if gap <= PASSAGE_GAP:
        return True
    before, now = last.detection.plate_box, sighting.detection.plate_box
    unmoved = before is not None and now is not None and before.iou(now) >= SAME_SPOT
    return unmoved and gap <= (PARKED_GAP if in_company else WAITING_GAP)


def form_passages(
    sightings: Iterable[Sighting],
    look_different: Callable[[Sighting, Sighting], bool],
    shared_frames: Collection[int] = (),
    earlier: Iterable[Forming] = (),
) -> list[Forming]:
    """The passages that `sightings` start or join.

    `earlier` are passages that ended before the first of them. `shared_frames` are the ids of the
    frames that show more than one vehicle. `look_different` is asked only about comparable faces.
    """

    def belongs(sighting: Sighting, to: Forming) -> bool:
        if to.last.frame_id == sighting.frame_id:
            return False
        if not _continues(to.last, sighting, sighting.frame_id in shared_frames):
            return False
        view = sighting.detection.view
        faces = [one for one in (to.last, to.passage.best) if one.detection.view == view and comparable(one)]
        # A face changes as it nears the camera, so it need only be like one of the two.
        return not (faces and comparable(sighting) and all(look_different(one, sighting) for one in faces))

    current, ended = sorted(earlier, key=lambda forming: in_order(forming.last)), []
    for sighting in sorted(sightings, key=in_order):
        while current and sighting.time - current[0].last.time > PARKED_GAP:
            ended.append(current.pop(0))
        index = next((i for i in reversed(range(len(current))) if belongs(sighting, current[i])), None)
        if index is None:
            current.append(Forming(Passage.of(sighting), sighting, [sighting]))
        else:
            current.append(current.pop(index))
            current[-1].add(sighting)
    return [forming for forming in ended + current if forming.joined]
