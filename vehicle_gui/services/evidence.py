"""Everything that the Review page and the evidence report show of a case."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.cases import Case, Passage, Verdict, vehicle_letter
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import plate_key, plate_text
from vehicle_gui.domain.registry import RegistryEntry
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.rules.passages import comparable, in_order
from vehicle_gui.rules.registry import agrees
from vehicle_gui.rules.travel import distance_km, spoken_duration
from vehicle_gui.services import registry
from vehicle_gui.services.review import Correction, Shown, as_it_stands, existing_case, last_standing
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, cameras, passages, plates, sightings, verdicts
from vehicle_gui.store.disk import replacing
from vehicle_gui.store.passages import PassageRow

if TYPE_CHECKING:
    from vehicle_gui.services.heatmaps import PairHeat

_PARTS = {"wnmf": "edges", "network": "details"}
_SINCE_VERDICT = 20  # later passages shown with a settled case


class Sentence(NamedTuple):
    topic: str
    text: str
    finding: bool = False  # a reason for the case, not only a fact about it


@dataclass(frozen=True)
class Stop:
    """One passage on the plate's timeline."""

    passage: Passage
    vehicle: int | None
    since_verdict: bool = False

    @property
    def sighting(self) -> Sighting:
        return self.passage.best

    @property
    def name(self) -> str:
        """The vehicle that it is grouped into, or why it is in none."""
        if self.vehicle is not None:
            return f"Vehicle {vehicle_letter(self.vehicle)}"
        if self.since_verdict:
            return "Since the verdict"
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
    registered: RegistryEntry | None
    proposed_plate: str | None

    @cached_property
    def _odd(self) -> Stop | None:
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
        by_worth = sorted(self.shown.findings, key=lambda f: (f.kind != "appearance", -len(f.sightings)))
        cited = [found for finding in by_worth for found in finding.sightings if found in stops]
        clearest = sorted(stops, key=lambda found: -stops[found].sighting.quality)
        chosen = [stops[found] for found in list(dict.fromkeys(cited + clearest))[:2]]
        return tuple(
            sorted(chosen, key=lambda stop: (stop.vehicle is None, stop.vehicle, stop.passage.start))
        )

    @property
    def standing(self) -> str:
        last = last_standing(list(self.verdicts))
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
            proposed = self._odd is not None and stop in self.misread_with(self._odd, self.pair)
            return not proposed, len(self.misread_with(stop, pair)), min(read.confidences) if read else 1

        return min(reversed(range(len(pair))), key=trust)

    def misread_with(self, stop: Stop, pair: tuple[Stop, ...]) -> list[Stop]:
        """The passages that a correction of `stop` moves: its vehicle's, if the pair shows two vehicles."""
        apart = len({one.vehicle for one in pair}) == 2
        return self.vehicles[stop.vehicle] if apart and stop.vehicle is not None else [stop]

    def correction(self, vehicle: int | None, plate: str | None) -> Correction | None:
        """For a vehicle and its right plate. Without them, the correction that the case proposes, if any."""
        if vehicle is None and self._odd and (right := plate or self.proposed_plate):
            return Correction(right, tuple(s.sighting.id for s in self.misread_with(self._odd, self.pair)))
        if vehicle is None and plate is None:
            return None
        if vehicle is None or plate is None:
            raise UserError("A correction takes both the misread vehicle and its right plate.")
        if vehicle not in self.vehicles:
            raise UserError(f"Case {self.case.id} shows no vehicle {vehicle_letter(vehicle)}.")
        return Correction(plate, tuple(stop.sighting.id for stop in self.vehicles[vehicle]))

    def sentences(self, pair: tuple[Stop, ...] | None = None, heat: PairHeat | None = None) -> list[Sentence]:
        """The findings, then the facts about this pair. None of them names a vehicle as the false one."""
        found = [Sentence(f.kind.capitalize(), f.text, finding=True) for f in self.shown.findings]
        found += [*self._misread(), *self._registry(), *self._about(self.pair if pair is None else pair)]
        if heat:
            parts = ", ".join(f"{_PARTS.get(name, name)} {part:.2f}" for name, part in heat.parts.items())
            found.append(Sentence("This pair", f"Scores {sum(heat.parts.values()):.2f}: {parts}."))
        return found

    def verdict_sentences(self) -> list[Sentence]:
        """The verdicts that stand, newest first."""
        found = []
        for verdict in reversed(self.verdicts):
            given = f"on {verdict.time.astimezone():%Y-%m-%d at %H:%M} by {verdict.operator}"
            text = f"{_sentence(f'{verdict.description}, {given}')} {verdict.note}".strip()
            found += [] if verdict.undone else [Sentence("Verdict", text, finding=True)]
        return found

    def _misread(self) -> Iterator[Sentence]:
        if (odd := self._odd) and self.proposed_plate:
            like = f"{odd.name} looks like the vehicle of {self.proposed_plate}, one character away."
            if odd.passage.doubtful:
                yield Sentence("Probably a misread", like, finding=True)
            else:
                advice = "The read was sure, so look at the plate for tape or paint."
                yield Sentence("Misread or altered", f"{like} {advice}", finding=True)

    def _registry(self) -> Iterator[Sentence]:
        if self.registered is None:
            return
        words = {True: "agrees", False: "does not agree", None: "cannot be checked"}
        parts = [
            f"Registered as {self.registered.description} (imported {self.registered.imported:%Y-%m-%d})."
        ]
        parts += [
            f"{stops[0].name} {words[agrees([stop.passage for stop in stops], self.registered)]}."
            for stops in self.vehicles.values()
        ]
        yield Sentence("Registry entry", " ".join(parts))

    def _about(self, pair: tuple[Stop, ...]) -> Iterator[Sentence]:
        seen = [stop.sighting for stop in pair]
        if not seen:
            return
        yield Sentence("Plate", _both([_read(sighting) for sighting in seen]))
        if any(sighting.make_model_confidence is not None for sighting in seen):
            yield Sentence("Make and model", _both([sighting.make_model or "unknown" for sighting in seen]))
        if any(sighting.infrared for sighting in seen):
            yield Sentence("Colour", "An infrared picture shows no colour, so colour is not evidence.")
        elif any(sighting.colour for sighting in seen):
            yield Sentence("Colour", _both([sighting.colour or "unknown" for sighting in seen]))
        if len(seen) == 2:
            yield Sentence("Time and place", self._time_and_place(*seen))

    def _time_and_place(self, a: Sighting, b: Sighting) -> str:
        text = f"{spoken_duration(b.time - a.time)} apart, "
        here, there = self.cameras[a.camera_id].position, self.cameras[b.camera_id].position
        if a.camera_id == b.camera_id:
            text += "at the same camera."
        else:
            text += (
                f"at cameras {distance_km(here, there):.1f} km apart."
                if here and there
                else "at two cameras."
            )
        if "file" in (a.time_source, b.time_source):
            text += " A time comes from its file, which copying changes."
        return text


def _read(sighting: Sighting) -> str:
    own, camera = sighting.read.text if sighting.read else None, sighting.camera_read
    if own and plate_key(own) != plate_key(sighting.plate or ""):
        return f"read as {own} and corrected to {sighting.plate}"
    if own and camera and plate_key(own) != plate_key(camera):
        return f"read as {own}, but as {plate_text(camera)} by the camera"
    if not own:
        return "read by the camera alone"
    return "read with doubt" if sighting.doubtful else "read with confidence"


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _both(values: list[str]) -> str:
    if len(values) == 1:
        return _sentence(values[0])
    return f"Both {values[0]}." if values[0] == values[1] else f"Left {values[0]}; right {values[1]}."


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
        stops = [_stop(s, rows | later, vehicles.get(s.id), s.id not in vehicles) for s in seen]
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
        registered=registry.entries(site, [plate_key(case.plate)]).get(plate_key(case.plate)),
        proposed_plate=next((plate.text for plate in proposed.values()), None),
    )


def _stop(sighting: Sighting, rows: dict[int, PassageRow], vehicle: int | None, since_verdict: bool) -> Stop:
    """A sighting that a correction has moved to another plate stands alone."""
    if row := rows.get(sighting.passage_id or 0):
        passage = Passage(row.id, sighting, row.start, row.end, row.sighting_count, row.doubtful)
    else:
        passage = Passage(sighting.id, sighting, sighting.time, sighting.time, 1, sighting.doubtful)
    return Stop(passage, vehicle, since_verdict)


def heat_of(site: Site, pair: tuple[Stop, ...]) -> PairHeat | None:
    """Where two faces differ. None unless both can be judged, since heat would then point at nothing."""
    from vehicle_gui.services.heatmaps import pair_heat

    seen = [stop.sighting for stop in pair if comparable(stop.sighting)]
    if len(seen) < 2 or seen[0].detection.view != seen[1].detection.view:
        return None
    try:
        return pair_heat(site, seen[0].id, seen[1].id)
    except UserError:  # the pictures and findings are evidence without it
        return None


def save_report(site: Site, case: Case, path: Path, data: bytes) -> None:
    """The audit log keeps the file's hash, so that anyone can show later that a copy is unchanged."""
    try:
        with replacing(path) as partial:
            partial.write_bytes(data)
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from error
    detail = {"case": case.id, "format": path.suffix[1:].lower(), "sha256": hashlib.sha256(data).hexdigest()}
    with site.db.write() as c:
        audit.record(c, site.operator, "report", detail, case.plate_id)
