"""Runs every rule on a batch of plates, inside one transaction, and keeps their cases up to date."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from zoneinfo import ZoneInfo

from vehicle_gui.domain.cases import Case, Citation, Finding, Passage, Route, Verdict
from vehicle_gui.rules import travel
from vehicle_gui.rules.make_model import make_model_findings
from vehicle_gui.rules.registry import registry_findings
from vehicle_gui.rules.settled import Settled
from vehicle_gui.rules.watchlist import watchlist_finding, watchlist_hit
from vehicle_gui.services import registry
from vehicle_gui.services.cases import history
from vehicle_gui.services.cases.basis import Basis
from vehicle_gui.services.cases.faces import Faces
from vehicle_gui.services.cases.looks import Looks
from vehicle_gui.services.site import Site
from vehicle_gui.store import alerts, cases, evidence, passages, plate_gaps, plates, verdicts, watchlist
from vehicle_gui.store.database import Connection
from vehicle_gui.store.passages import PassageRow
from vehicle_gui.store.plates import Plate

MOST_JOURNEYS = 3  # `travel` findings in one case


@dataclass
class PlateFile:
    """All that is known of one plate."""

    plate: Plate
    newest: list[PassageRow]
    case: Case | None
    verdicts: list[Verdict]
    unsettled: list[Finding]
    citations: list[Citation]
    journeys: list[travel.Journey] = field(default_factory=list)


def plate_files(faces: Faces, batch: Sequence[Plate]) -> list[PlateFile]:
    c = faces.c
    known = cases.of_plates(c, [plate.id for plate in batch])
    case_ids = [case.id for case in known.values()]
    given = verdicts.of_cases(c, case_ids) if known else []
    found, cited = (
        (evidence.findings_of(c, case_ids), evidence.citations_of(c, case_ids)) if known else ({}, {})
    )
    files = []
    for plate in batch:
        case = known.get(plate.id)
        holder = (case.id if case else 0, None)
        own = [verdict for verdict in given if verdict.case_id == holder[0]]
        newest = passages.newest(c, plate.id, history.NEWEST)
        files.append(PlateFile(plate, newest, case, own, found.get(holder, []), cited.get(holder, [])))
    faces.sightings(row.best_id for file in files for row in file.newest)
    return files


def looks_of(faces: Faces, file: PlateFile) -> Looks:
    cited = faces.sightings(
        citation.sighting_id for verdict in file.verdicts for citation in verdict.citations
    )
    settled = Settled(file.verdicts, {s.id: s for s in cited.values() if s.plate_id == file.plate.id})
    shown = settled.landmarks() | {found for finding in file.unsettled for found in finding.sightings}
    rows = history.judged_rows(faces, file.plate.id, file.newest, shown)
    return Looks(faces, file.plate.key, faces.passages(rows), settled)


class Judge:
    def __init__(self, site: Site, c: Connection, basis: Basis, batch: Sequence[Plate]) -> None:
        self.c, self.basis, self.faces = c, basis, Faces(c, basis.active)
        self.files = plate_files(self.faces, batch)
        self.registered = registry.entries(site, [plate.key for plate in batch])
        self.listed = watchlist.of_plates(c, [plate.id for plate in batch])

    def run(self) -> int:
        """Returns how many cases changed."""
        judged = [(file, self._look_at(file)) for file in self.files]
        gaps = [
            plate_gaps.Gap(
                file.plate.id, self.basis.number, looks.gap, bool(looks.finding or looks.odd_doubtful)
            )
            for file, looks in judged
            if len(looks.passages) > 1
        ]
        trips = {
            (file.plate.id, journey.route): journey.impossible
            for file in self.files
            for journey in sorted(file.journeys, key=lambda journey: journey.impossible)
        }
        for route in plate_gaps.save(self.c, [file.plate.id for file in self.files], gaps, trips):
            self._check_clocks(route)
        return sum(self._decide(file, looks) for file, looks in judged)

    def _look_at(self, file: PlateFile) -> Looks:
        basis, plate, late = self.basis, file.plate, []
        if len(file.newest) == history.NEWEST:
            new = history.fit_new_passages(self.faces, plate, file.newest)
            late = history.with_neighbours(self.faces, plate.id, file.newest, new) if basis.positions else []
        looks = looks_of(self.faces, file)
        timed = {passage.id: passage for passage in (*looks.passages, *late)}.values()
        file.journeys = travel.journeys(timed, basis.positions, basis.review.top_speed, basis.clock_error)
        return looks

    def _check_clocks(self, route: Route) -> None:
        """The route's alert stands for as long as its times are not believed."""
        wrong, key = travel.clock_is_wrong(*plate_gaps.route_counts(self.c, route)), _clock_key(route)
        if wrong == alerts.exists(self.c, "clock", key):
            return
        if wrong:
            a, b = (self.basis.cameras[camera_id].name for camera_id in route[:2])
            text = f"Many plates were too fast between {a} and {b} on {route[2]}."
            text += " Check their clocks and positions."
            alerts.add(self.c, "clock", key, text)
        else:
            alerts.end(self.c, "clock", key)
        plates.mark(self.c, plate_gaps.too_fast(self.c, route))

    def _decide(self, file: PlateFile, looks: Looks) -> bool:
        for passage in looks.settled.false_vehicle_again(looks.likeness, self.basis.active.threshold):
            self._alert("false-vehicle", file, passage, "the vehicle confirmed as false has passed")
        appearance = looks.finding or self._from_earlier_version(file, looks)
        found = [appearance] if appearance else []
        if appearance or not looks.known:
            sure = [passage for passage in looks.passages if not passage.doubtful]
            found += make_model_findings(sure)
            if entry := self.registered.get(file.plate.key):
                found += registry_findings(sure, entry)
        too_fast = self._too_fast(file, looks.settled)
        found += [*map(travel.travel_finding, too_fast), *self._watchlist(file, looks)]
        proposal = None if found else looks.proposal()
        if not (found or proposal):
            return self._close(file)
        numbers = looks.vehicles(appearance or proposal)
        ends = (passage for journey in too_fast for passage in (journey.leaves, journey.arrives))
        shown = sorted(
            {p.id: p for p in (*looks.passages, *ends)}.values(), key=lambda passage: passage.start
        )
        cited = [Citation(passage.best.id, numbers.get(passage.id)) for passage in shown]
        return self._open(file, [proposal] if proposal else found, cited, proposed=bool(proposal))

    def _from_earlier_version(self, file: PlateFile, looks: Looks) -> Finding | None:
        """Recalibration closes no case: a finding stands while both its passages are sure reads."""
        best = {passage.id: passage.best.id for passage in looks.passages if not passage.doubtful}
        for finding in file.unsettled:
            if finding.version not in (None, self.basis.active.version) and not self.basis.closing:
                seen = self.faces.sightings(finding.sightings)
                now = [best.get(seen[found].passage_id or 0) for found in finding.sightings if found in seen]
                if len(set(now) - {None}) == 2:
                    return replace(finding, sightings=tuple(filter(None, now)))
        return None

    def _too_fast(self, file: PlateFile, settled: Settled) -> list[travel.Journey]:
        new = [
            journey
            for journey in file.journeys
            if journey.impossible
            and not settled.covers("travel", journey.leaves, journey.arrives)
            and not alerts.exists(self.c, "clock", _clock_key(journey.route))
        ]
        return sorted(new, key=lambda journey: -journey.excess)[:MOST_JOURNEYS]

    def _watchlist(self, file: PlateFile, looks: Looks) -> list[Finding]:
        entry = self.listed.get(file.plate.id)
        hit = watchlist_hit(looks.passages, entry)
        if not (entry and hit) or looks.settled.covers("watchlist", hit):
            return []
        self._alert("watchlist", file, hit, "on the watchlist, has passed")
        return [watchlist_finding(hit, entry)]

    def _alert(self, kind: str, file: PlateFile, passage: Passage, what: str) -> None:
        camera = self.basis.cameras[passage.best.camera_id]
        time = passage.start.astimezone(ZoneInfo(camera.time_zone))
        alerts.add(
            self.c, kind, str(passage.id), f"{what} {camera.name} at {time:%Y-%m-%d %H:%M}.", file.plate.id
        )

    def _close(self, file: PlateFile) -> bool:
        case = file.case
        if case is None or case.status in ("settled", "withdrawn"):
            return False
        evidence.clear(self.c, case.id)
        cases.set_status(self.c, case.id, "settled" if case.verdict else "withdrawn", case.verdict)
        return True

    def _open(self, file: PlateFile, found: list[Finding], cited: list[Citation], proposed: bool) -> bool:
        found.sort(key=lambda finding: -finding.strength)
        status = "proposed" if proposed else "open"
        if file.case and (file.case.status, file.unsettled, file.citations) == (status, found, cited):
            return False
        pairs_first = sorted(
            found, key=lambda finding: (finding.kind != "appearance", -len(finding.sightings))
        )
        shown = list(dict.fromkeys(sighting for finding in pairs_first for sighting in finding.sightings))
        latest = max(self.faces.sightings(shown).values(), key=lambda sighting: sighting.time)
        case_id = cases.save(
            self.c,
            file.plate.id,
            day=latest.time.astimezone(ZoneInfo(self.basis.cameras[latest.camera_id].time_zone)).date(),
            reasons=list(dict.fromkeys(finding.kind for finding in found)),
            status=status,
            strength=_strength(found),
            time=latest.time,
            sightings=shown,
            maybe_misread=any(finding.misread_of for finding in found),
        )
        evidence.clear(self.c, case_id)
        evidence.add(self.c, (case_id, None), found, cited)
        return True


def _strength(found: Sequence[Finding]) -> float:
    """Each kind of finding takes away a share of the doubt that the others leave."""
    strongest = {finding.kind: finding.strength for finding in sorted(found, key=lambda f: f.strength)}
    return 1 - math.prod(1 - strength for strength in strongest.values())


def _clock_key(route: Route) -> str:
    return " ".join(map(str, route))
