"""What the rules judge by, and which plates must be judged again when that changes."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.rules.travel import Position
from vehicle_gui.services import calibrate, health
from vehicle_gui.services.cases.queue import ReviewSettings
from vehicle_gui.services.site import Site
from vehicle_gui.store import cameras, plate_gaps, plates, settings

_STATE = "case basis"


@dataclass
class Basis:
    active: calibrate.ActiveVerifier
    review: ReviewSettings
    cameras: dict[int, Camera]
    wrong_clocks: set[int]  # camera ids
    number: int = 0  # plates judged under a lower one are out of date
    # True from an operator's change of threshold until every plate that it touches has been judged.
    closing: bool = False

    @property
    def clock_error(self) -> timedelta:
        return timedelta(seconds=self.review.clock_error)

    @cached_property
    def positions(self) -> dict[int, Position]:
        """Of the cameras whose times can ground a `travel` finding."""
        trusted = (camera for camera in self.cameras.values() if camera.id not in self.wrong_clocks)
        found = {camera.id: camera.position for camera in trusted if camera.position}
        return found if len(found) > 1 else {}


def current_basis(site: Site, close_cases: bool = False) -> Basis:
    """Notes what has changed since the rules last ran, and marks the plates that cannot wait."""
    review = site.settings(ReviewSettings)
    with site.db.read() as c:
        known = {camera.id: camera for camera in cameras.all_cameras(c, removed=True)}
        old = settings.get(c, _STATE) or {"number": 0, "closing": False}
    placed = any(camera.position for camera in known.values())
    offsets = health.clock_offsets(site) if placed else {}
    wrong = {camera_id for camera_id, offset in offsets.items() if abs(offset) > review.clock_error}
    basis = Basis(calibrate.active_verifier(site), review, known, wrong)
    active = basis.active
    now = {
        "version": active.version,
        "threshold": active.threshold,
        "target": repr(active.target),
        "travel": repr((sorted(basis.positions.items()), review.top_speed, review.clock_error)),
    }
    changed = {name for name, value in now.items() if old.get(name) != value}
    by_operator = close_cases or "target" in changed or ("threshold" in changed and "version" not in changed)
    basis.number = old["number"] + bool(changed & {"version", "travel"})
    basis.closing = old["closing"] or by_operator
    if changed or by_operator:
        with site.db.write(durable=False) as c:
            settings.put(c, _STATE, now | {"number": basis.number, "closing": basis.closing})
            if by_operator:
                plates.mark(c, plate_gaps.below(c, active.threshold) + plate_gaps.flagged_on(c, "appearance"))
            if "travel" in changed:
                plates.mark(c, plate_gaps.flagged_on(c, "travel"))
    return basis


def finish_closing(site: Site) -> None:
    with site.db.write(durable=False) as c:
        if not plates.pending(c, 1):
            settings.put(c, _STATE, settings.get(c, _STATE) | {"closing": False})
