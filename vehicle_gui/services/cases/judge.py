"""Runs every rule on a batch of plates, inside one transaction, and keeps their cases up to date."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from vehicle_gui.domain.cases import Citation, Finding, Passage, telling_sightings
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.spoken import spoken_time
from vehicle_gui.rules import travel
from vehicle_gui.rules.make_model import make_model_findings
from vehicle_gui.rules.registry import registry_findings
from vehicle_gui.rules.strength import case_strength
from vehicle_gui.rules.watchlist import watchlist_finding, watchlist_hit
from vehicle_gui.services import registry
from vehicle_gui.services.cases import history, trips
from vehicle_gui.services.cases.basis import Basis
from vehicle_gui.services.cases.faces import Faces
from vehicle_gui.services.cases.looks import Looks
from vehicle_gui.services.cases.plate_file import PlateFile, looks_of, plate_files
from vehicle_gui.services.site import Site
from vehicle_gui.store import alerts, cases, evidence, plate_gaps, watchlist
from vehicle_gui.store.database import Connection
from vehicle_gui.store.plates import Plate

MOST_JOURNEYS = 3  # `travel` findings in one case


class Judge:
    """`fresh` holds the ids of the passages that have just arrived or grown."""

    def __init__(
        self, site: Site, c: Connection, basis: Basis, batch: Sequence[Plate], fresh: Collection[int]
    ) -> None:
        self.c, self.basis, self.fresh, self.faces = c, basis, fresh, Faces(c, basis.active)
        self.files = plate_files(self.faces, batch)
        self.registered = registry.entries(site, [plate.key for plate in batch])
        self.listed = watchlist.of_plates(c, [plate.id for plate in batch])
        self.journeys: dict[int, list[travel.Journey]] = {}  # by plate id

    def run(self) -> int:
        """Returns how many cases changed."""
        judged = [(file, self._look_at(file)) for file in self.files]
        trips.record(self.c, self.journeys, self.basis.cameras)
        changed, gaps = 0, []
        for file, looks in judged:
            for passage in looks.settled.false_vehicle_again(looks.likeness, self.basis.active.threshold):
                self._alert("false-vehicle", file, passage, "the vehicle confirmed as false")
            found = looks.guarded(self._findings(file, looks))
            changed += self._decide(file, looks, found)
            if (odd := bool(found or looks.odd_doubtful)) or len(looks.passages) > 1:
                gaps.append(plate_gaps.Gap(file.plate.id, self.basis.number, looks.gap, odd))
        plate_gaps.save_gaps(self.c, self.journeys.keys(), gaps)
        return changed

    def _look_at(self, file: PlateFile) -> Looks:
        basis, plate, new, late = self.basis, file.plate, [], []
        if len(file.newest) == history.NEWEST:
            new = history.fit_new_passages(self.faces, plate, file.newest)
            late = history.with_neighbours(self.faces, plate.id, file.newest, new) if basis.positions else []
        # The oddest of all time may all be one clone that is already settled.
        looks = looks_of(self.faces, file, new[: history.ODDEST])
        timed = {passage.id: passage for passage in (*looks.passages, *late)}.values()
        self.journeys[plate.id] = travel.journeys(
            timed, basis.positions, basis.review.top_speed, basis.clock_error
        )
        return looks

    def _findings(self, file: PlateFile, looks: Looks) -> list[Finding]:
        appearance = looks.finding or self._from_earlier_version(file, looks)
        found = [appearance] if appearance else []
        if appearance or not looks.known:
            found += make_model_findings(looks.passages)
            found += registry_findings(looks.passages, self.registered.get(file.plate.key))
        return [
            *found,
            *map(travel.travel_finding, self._too_fast(file, looks)),
            *self._watchlist(file, looks),
        ]

    def _from_earlier_version(self, file: PlateFile, looks: Looks) -> Finding | None:
        """Recalibration closes no case: a finding stands while both its passages are sure reads."""
        best = {passage.id: passage.best.id for passage in looks.passages if not passage.doubtful}
        for finding in file.unsettled:
            if finding.version not in (None, self.basis.active.version) and not self.basis.closing:
                seen = self.faces.sightings(finding.sightings)
                now = [best.get(seen[found].passage_id or 0) for found in finding.sightings if found in seen]
                if len(set(now) - {None}) == 2:
                    return replace(finding, sightings=tuple(filter(None, now)), misread_of=None)
        return None

    def _too_fast(self, file: PlateFile, looks: Looks) -> list[travel.Journey]:
        new = [
            journey
            for journey in self.journeys[file.plate.id]
            if journey.impossible
            and not looks.settled.covers("travel", journey.leaves, journey.arrives)
            and trips.believed(self.c, journey.route)
        ]
        return sorted(new, key=lambda journey: -journey.excess)[:MOST_JOURNEYS]

    def _watchlist(self, file: PlateFile, looks: Looks) -> list[Finding]:
        entry = self.listed.get(file.plate.id)
        hit = watchlist_hit(looks.passages, entry)
        if not (entry and hit) or looks.settled.covers("watchlist", hit):
            return []
        # Listing a plate that passed last month opens its case, but is no cause for alarm.
        if hit.id in self.fresh:
            self._alert("watchlist", file, hit, "on the watchlist, and", entry.reason)
        return [watchlist_finding(hit, entry)]

    def _alert(self, kind: str, file: PlateFile, passage: Passage, what: str, reason: str = "") -> None:
        text = f"{what} passed {passage.best.camera} on {spoken_time(self._local(passage.best))}. {reason}"
        alerts.add_for_passage(self.c, kind, file.plate.id, passage.id, text.strip())

    def _local(self, sighting: Sighting) -> datetime:
        return sighting.time.astimezone(ZoneInfo(self.basis.cameras[sighting.camera_id].time_zone))

    def _decide(self, file: PlateFile, looks: Looks, found: list[Finding]) -> bool:
        """Returns whether the case changed."""
        proposal = None if found else looks.proposal()
        found = [proposal] if proposal else sorted(found, key=lambda finding: -finding.strength)
        if not found:
            return self._close(file)
        numbers = looks.vehicles(next((finding for finding in found if finding.kind == "appearance"), None))
        ends = (end for journey in self._too_fast(file, looks) for end in (journey.leaves, journey.arrives))
        shown = sorted({p.id: p for p in (*looks.passages, *ends)}.values(), key=lambda p: p.start)
        cited = [Citation(passage.best.id, numbers.get(passage.id)) for passage in shown]
        status = "proposed" if proposal else "open"
        if file.case and (file.case.status, file.unsettled, file.citations) == (status, found, cited):
            return False
        self._open(file.plate, status, found, cited)
        return True

    def _close(self, file: PlateFile) -> bool:
        case = file.case
        if case is None or case.status in ("settled", "withdrawn"):
            return False
        evidence.clear(self.c, case.id)
        cases.set_status(self.c, case.id, "settled" if case.verdict else "withdrawn", case.verdict)
        return True

    def _open(self, plate: Plate, status: str, found: list[Finding], cited: list[Citation]) -> None:
        shown = telling_sightings(found)
        latest = max(self.faces.sightings(shown).values(), key=lambda sighting: sighting.time)
        case_id = cases.save(
            self.c,
            plate.id,
            day=self._local(latest).date(),
            reasons=list(dict.fromkeys(finding.kind for finding in found)),
            status=status,
            strength=case_strength(found),
            time=latest.time,
            sightings=shown,
            maybe_misread=any(finding.misread_of for finding in found),
        )
        evidence.clear(self.c, case_id)
        evidence.add(self.c, (case_id, None), found, cited)
