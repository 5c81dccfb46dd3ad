"""The `travel` finding: one plate at two places, faster than a car can drive."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from vehicle_gui.domain.cases import Finding, Passage, Route
from vehicle_gui.domain.spoken import spoken_duration

Position = tuple[float, float]  # latitude, longitude

EARTH_RADIUS_KM = 6371.0
# Cameras this close may see one vehicle at once, and positions are seldom typed more exactly.
SAME_PLACE_KM = 0.5
# Trips that take longer than this, and are possible, say nothing about the cameras' clocks.
TELLING_TRIP = timedelta(hours=2)


def distance_km(a: Position, b: Position) -> float:
    """In a straight line, which no road beats."""
    lat_a, lon_a, lat_b, lon_b = map(math.radians, (*a, *b))
    haversine = math.sin((lat_b - lat_a) / 2) ** 2
    haversine += math.cos(lat_a) * math.cos(lat_b) * math.sin((lon_b - lon_a) / 2) ** 2
    return 2 * EARTH_RADIUS_KM * math.asin(min(1.0, math.sqrt(haversine)))


@dataclass(frozen=True)
class Journey:
    leaves: Passage
    arrives: Passage
    km: float
    excess: float  # the speed it needs, clock error allowed for, over the top speed

    @property
    def impossible(self) -> bool:
        return self.excess > 1

    @property
    def route(self) -> Route:
        a, b = sorted((self.leaves.best.camera_id, self.arrives.best.camera_id))
        return a, b, self.arrives.start.date()


def journeys(
    passages: Iterable[Passage], positions: Mapping[int, Position], top_speed: float, clock_error: timedelta
) -> list[Journey]:
    """The trips between one plate's passages, from the times that can be trusted.

    `positions` is by camera id; leave out cameras whose clock is known to be wrong. `top_speed` is in km/h.
    """
    timed = [
        passage
        for passage in passages
        if passage.best.camera_id in positions
        and not (passage.doubtful or passage.best.time_ambiguous or passage.best.time_source == "file")
    ]
    found = []
    for leaves, arrives in pairwise(sorted(timed, key=lambda p: (p.start, p.best.camera_id))):
        km = distance_km(positions[leaves.best.camera_id], positions[arrives.best.camera_id])
        taken = _time_between(leaves, arrives)
        hours = max((taken + clock_error).total_seconds(), 1) / 3600
        journey = Journey(leaves, arrives, km, km / hours / top_speed)
        if km > SAME_PLACE_KM and (journey.impossible or taken <= TELLING_TRIP):
            found.append(journey)
    return found


def _time_between(leaves: Passage, arrives: Passage) -> timedelta:
    # A vehicle that seems to have stood still all along may have left and come back to the same spot.
    # So only the moments at which it was really seen count.
    return min(abs(arrives.start - seen) for seen in (leaves.start, leaves.best.time, leaves.end))


def clock_is_wrong(impossible: int, plates: int, suspected: bool) -> bool:
    """Clones are rare. When many of a route's plates are too fast, a clock or a position is at fault.

    Once it is `suspected`, the share alone counts: retention must not leave the last two plates accused.
    """
    return impossible >= (1 if suspected else 3) and impossible >= 0.05 * plates


def travel_finding(journey: Journey) -> Finding:
    a, b = journey.leaves.best, journey.arrives.best
    taken = spoken_duration(_time_between(journey.leaves, journey.arrives))
    return Finding(
        "travel",
        (a.id, b.id),
        strength=min(0.95, 0.6 + 0.15 * math.log2(journey.excess)),
        text=f"Seen at {a.camera} and {taken} later at {b.camera}, {journey.km:.1f} km away: "
        "faster than a car can drive.",
    )
