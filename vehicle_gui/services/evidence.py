"""Everything that the Review page and the evidence report show of a case."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.cases import Case, Passage, Verdict, telling_sightings, vehicle_letter
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.registry import RegistryEntry
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.rules.passages import comparable, in_order
from vehicle_gui.services import registry
from vehicle_gui.services.export import exporting
from vehicle_gui.services.review import Correction, Shown, as_it_stands, existing_case, last_standing
from vehicle_gui.services.site import Site
from vehicle_gui.store import alerts, audit, cameras, passages, plates, sightings, verdicts
from vehicle_gui.store.passages import PassageRow

if TYPE_CHECKING:
    import numpy as np

_SINCE_VERDICT = 20  # later passages shown with a settled case


class PairScore(NamedTuple):
    """Two faces as today's verifier sees them."""

    heat: np.ndarray  # 2-D over the face, 0 to 1
    parts: dict[str, float]  # they add up to the score
    threshold: float
    version: int


@dataclass(frozen=True)
class Stop:
    """One passage on the plate's timeline."""

    passage: Passage
    vehicle: int | None
    since_verdict: bool = False
    alerted: bool = False  # it was taken for a vehicle confirmed as false

    @property
    def sighting(self) -> Sighting:
        return self.passage.best

    @property
    def name(self) -> str:
        """The vehicle that it is grouped into, or why it is in none."""
        if self.vehicle is not None:
            return f"Vehicle {vehicle_letter(self.vehicle)}"
        if self.since_verdict:
            return "Like the false vehicle" if self.alerted else "Since the verdict"
        if self.passage.doubtful:
            return "Doubtful read"
        if not comparable(self.sighting):
            return "Not comparable"
        return f"{self.sighting.detection.view.capitalize()} view"


@dataclass(frozen=True)
class Evidence:
    case: Case
    shown: Shown  # for a settled case, what its last verdict was given on
    verdicts: tuple[Verdict, ...]  # oldest first, undone ones too
    timeline: tuple[Stop, ...]  # oldest first
    passage_count: int  # more than the timeline holds, for a plate with a long history
    cameras: dict[int, Camera]
    has_registry: bool
    registered: RegistryEntry | None
    proposed_plate: str | None

    @cached_property
    def odd(self) -> Stop | None:
        """The passage that looks like the vehicle of `proposed_plate`."""
        odd = {finding.sightings[-1] for finding in self.shown.findings if finding.misread_of}
        return next((stop for stop in self.timeline if stop.sighting.id in odd), None)

    @cached_property
    def vehicles(self) -> dict[int, list[Stop]]:
        numbers = sorted({stop.vehicle for stop in self.timeline if stop.vehicle is not None})
        return {number: [stop for stop in self.timeline if stop.vehicle == number] for number in numbers}

    @cached_property
    def pair(self) -> tuple[Stop, ...]:
        """The most telling two passages; one if the plate has no other, none if all have been deleted."""
        stops = {stop.sighting.id: stop for stop in self.timeline}
        cited = [found for found in telling_sightings(self.shown.findings) if found in stops]
        clearest = sorted(stops, key=lambda found: -stops[found].sighting.quality)
        chosen = [stops[found] for found in list(dict.fromkeys(cited + clearest))[:2]]
        return tuple(
            sorted(chosen, key=lambda stop: (stop.vehicle is None, stop.vehicle, stop.passage.start))
        )

    @property
    def alert_pair(self) -> tuple[Stop, ...]:
        """The false vehicle as it was confirmed, and the newest passage that raised an alert; if any did."""
        named = self.last_verdict and self.last_verdict.false_vehicle
        confirmed = [stop for stop in self.timeline if named is not None and stop.vehicle == named]
        alerted = [stop for stop in self.timeline if stop.alerted and stop.since_verdict]
        if not (confirmed and alerted):
            return ()
        return max(confirmed, key=lambda stop: stop.sighting.quality), alerted[-1]

    @property
    def last_verdict(self) -> Verdict | None:
        return last_standing(self.verdicts)

    @property
    def standing(self) -> str:
        last = self.last_verdict
        if self.case.status == "withdrawn":
            return "Withdrawn: its evidence has gone."
        if last is None:
            return "Awaiting a verdict."
        return (
            f"Settled as {last.description}."
            if self.case.status == "settled"
            else "Open again on new evidence."
        )

    def likely_misread(self, pair: tuple[Stop, ...]) -> int:
        """The place in `pair` of the proposed misread, else of the rarer vehicle, else of the weaker read."""

        def trust(place: int) -> tuple[bool, int, float]:
            stop, read = pair[place], pair[place].sighting.read
            proposed = self.odd is not None and stop in self.misread_with(self.odd, self.pair)
            return not proposed, len(self.misread_with(stop, pair)), min(read.confidences) if read else 1

        return min(reversed(range(len(pair))), key=trust)

    def misread_with(self, stop: Stop, pair: tuple[Stop, ...]) -> list[Stop]:
        """The passages that a correction of `stop` moves: its vehicle's, if the pair shows two vehicles."""
        apart = len({one.vehicle for one in pair}) == 2
        return self.vehicles[stop.vehicle] if apart and stop.vehicle is not None else [stop]

    def correction(self, vehicle: int | None, plate: str | None) -> Correction | None:
        """For a vehicle and its right plate. Without them, the correction that the case proposes, if any."""
        if vehicle is None and self.odd and (right := plate or self.proposed_plate):
            return Correction(right, tuple(s.sighting.id for s in self.misread_with(self.odd, self.pair)))
        if vehicle is None and plate is None:
            return None
        if vehicle is None or plate is None:
            raise UserError("A correction takes both the misread vehicle and its right plate.")
        if vehicle not in self.vehicles:
            raise UserError(f"Case {self.case.id} shows no vehicle {vehicle_letter(vehicle)}.")
        return Correction(plate, tuple(stop.sighting.id for stop in self.vehicles[vehicle]))


def case_evidence(site: Site, case_id: int) -> Evidence:
    with site.db.read() as c:
        case = existing_case(c, case_id)
        given = verdicts.of_cases(c, [case_id])
        last = last_standing(given)
        shown = as_it_stands(c, case_id, last)
        settled = last is not None and not shown.findings
        if last and settled:
            shown = Shown(last.findings, last.citations, last.id)
        vehicles = {citation.sighting_id: citation.vehicle for citation in shown.citations}
        rows = {row.id: row for row in passages.of_sightings(c, case.plate_id, vehicles)}
        newest = passages.newest(c, case.plate_id, _SINCE_VERDICT) if settled else []
        later = {row.id: row for row in newest if row.id not in rows and row.end >= case.time}
        seen = sightings.by_ids(c, dict.fromkeys([*vehicles, *(row.best_id for row in later.values())]))
        alerted = alerts.passages(c, "false-vehicle", case.plate_id) if later else set()
        stops = [
            Stop(_passage(s, rows | later), vehicles.get(s.id), s.id not in vehicles, s.passage_id in alerted)
            for s in seen
        ]
        proposed = plates.by_ids(c, [f.misread_of for f in shown.findings if f.misread_of])
        count = passages.count(c, case.plate_id)
        known = {camera.id: camera for camera in cameras.all_cameras(c, removed=True)}
    return Evidence(
        case=case,
        shown=shown,
        verdicts=tuple(given),
        timeline=tuple(sorted(stops, key=lambda stop: in_order(stop.sighting))),
        passage_count=count,
        cameras=known,
        has_registry=registry.status(site) is not None,
        registered=registry.entries(site, [plate_key(case.plate)]).get(plate_key(case.plate)),
        proposed_plate=next((plate.text for plate in proposed.values()), None),
    )


def _passage(sighting: Sighting, rows: dict[int, PassageRow]) -> Passage:
    """A sighting that a correction has moved to another plate stands alone."""
    row = rows.get(sighting.passage_id or 0)
    return row.passage(sighting) if row else Passage.of(sighting)


def compare_pair(site: Site, pair: tuple[Stop, ...]) -> PairScore | None:
    """None unless both faces can be judged, since heat would then point at nothing."""
    from vehicle_gui.services.calibrate import active_verifier
    from vehicle_gui.services.heatmaps import pair_heat

    seen = [stop.sighting for stop in pair if comparable(stop.sighting)]
    if len(seen) < 2 or seen[0].detection.view != seen[1].detection.view:
        return None
    try:
        active, found = active_verifier(site), pair_heat(site, seen[0].id, seen[1].id)
    except UserError:  # the pictures and findings are evidence without it
        return None
    return PairScore(found.heat, found.parts, active.threshold, active.version)


def save_report(site: Site, case: Case, path: Path, data: bytes) -> None:
    """The audit log keeps the file's hash, so that anyone can show later that a copy is unchanged."""
    with exporting(path) as partial:
        partial.write_bytes(data)
    detail = {"case": case.id, "format": path.suffix[1:].lower(), "sha256": hashlib.sha256(data).hexdigest()}
    with site.db.write() as c:
        audit.record(c, site.operator, "report", detail, case.plate_id)
