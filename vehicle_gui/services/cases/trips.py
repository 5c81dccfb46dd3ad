"""Keeps count of the trips between cameras, so that a wrong clock accuses nobody."""

from collections.abc import Mapping, Sequence

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.cases import Route
from vehicle_gui.rules.travel import Journey, clock_is_wrong
from vehicle_gui.store import alerts, plate_gaps, plates
from vehicle_gui.store.database import Connection


def record(c: Connection, journeys: Mapping[int, Sequence[Journey]], cameras: Mapping[int, Camera]) -> None:
    """`journeys` is by plate id. A route has an alert for as long as its times are not believed."""
    trips = {
        (plate_id, journey.route): journey.impossible
        for plate_id, its in journeys.items()
        for journey in sorted(its, key=lambda journey: journey.impossible)
    }
    for route in plate_gaps.save_journeys(c, journeys.keys(), trips):
        suspected = not believed(c, route)
        if clock_is_wrong(*plate_gaps.route_counts(c, route), suspected) == suspected:
            continue
        if suspected:
            alerts.end(c, "clock", _key(route))
        else:
            a, b = (cameras[camera_id].name for camera_id in route[:2])
            what = f"Many plates were too fast between {a} and {b} on {route[2].day} {route[2]:%b %Y}."
            alerts.add(c, "clock", _key(route), f"{what} Check their clocks and positions.")
        plates.mark(c, plate_gaps.too_fast(c, route))


def believed(c: Connection, route: Route) -> bool:
    return not alerts.exists(c, "clock", _key(route))


def _key(route: Route) -> str:
    return " ".join(map(str, route))
