"""A case's evidence in plain sentences. None of them names a vehicle as the false one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from vehicle_gui.domain.cases import VEHICLE_FINDINGS, FindingKind
from vehicle_gui.domain.plates import plate_key, plate_text
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.spoken import spoken_duration, spoken_time
from vehicle_gui.rules.registry import agrees
from vehicle_gui.rules.travel import distance_km
from vehicle_gui.services.evidence import Evidence, PairScore, Stop

FINDING_TITLES: dict[FindingKind, str] = {
    "appearance": "Looks different",
    "make-model": "Two models",
    "registry": "Not as registered",
    "travel": "Too fast",
    "watchlist": "Watchlist",
}
MISREAD_TITLES = {"proposed": "Probably a misread", "open": "Misread or altered plate"}


class Sentence(NamedTuple):
    topic: str
    text: str
    finding: bool = False  # a reason for the case, not only a fact about it


def sentences(evidence: Evidence, pair: tuple[Stop, ...] | None = None) -> list[Sentence]:
    """The findings, then the facts about `pair`, by default the most telling one."""
    seen = [stop.sighting for stop in (evidence.pair if pair is None else pair)]
    return [*_misread(evidence), *_findings(evidence), *_registry(evidence), *_about(evidence, seen)]


def verdict_sentences(evidence: Evidence) -> list[Sentence]:
    """The verdicts that stand, newest first."""
    found = []
    for verdict in reversed(evidence.verdicts):
        given = f"{verdict.description}, by {verdict.operator} on {spoken_time(verdict.time.astimezone())}"
        if not verdict.undone:
            found.append(Sentence("Verdict", f"{_sentence(given)}\n{verdict.note}".strip(), finding=True))
    return found


def score_sentence(compared: PairScore) -> Sentence:
    score = sum(compared.parts.values())
    side = "below" if score < compared.threshold else "above"
    return Sentence(
        "Score", f"This pair scores {score:.2f}, {side} the threshold of {compared.threshold:.2f}."
    )


def _findings(evidence: Evidence) -> Iterator[Sentence]:
    """One for each kind, strongest first."""
    lines: dict[FindingKind, list[str]] = defaultdict(list)
    for finding in evidence.shown.findings:
        times = [stop.sighting.time for stop in evidence.timeline if stop.sighting.id in finding.sightings]
        is_event = times and finding.kind not in VEHICLE_FINDINGS
        when = f"{spoken_time(times[0].astimezone())}. " if is_event else ""
        lines[finding.kind].append(when + finding.text)
    yield from (Sentence(FINDING_TITLES[kind], "\n".join(its), finding=True) for kind, its in lines.items())
    if len(evidence.vehicles) > 2:
        yield Sentence("Timeline", f"It shows {len(evidence.vehicles)} vehicles. A verdict covers them all.")


def _misread(evidence: Evidence) -> Iterator[Sentence]:
    if (odd := evidence.odd) and evidence.proposed_plate:
        cut_off = len(evidence.proposed_plate) - len(evidence.case.plate) > 1
        how = "with part of the plate hidden" if cut_off else "one character away"
        like = f"looks like the vehicle of {evidence.proposed_plate}, {how}."
        if odd.passage.doubtful:
            yield Sentence(MISREAD_TITLES["proposed"], f"The doubtful read {like}", finding=True)
        else:
            advice = "The read was sure, so look at the plate for tape or paint."
            yield Sentence(MISREAD_TITLES["open"], f"{odd.name} {like} {advice}", finding=True)


def _registry(evidence: Evidence) -> Iterator[Sentence]:
    if entry := evidence.registered:
        said = [f"{entry.description} (imported {entry.imported.day} {entry.imported:%b %Y})."]
        for stops in evidence.vehicles.values():
            if (agreement := agrees([stop.passage for stop in stops], entry)) is not None:
                said.append(f"{stops[0].name} {'agrees' if agreement else 'does not agree'}.")
        if len(said) == 1:
            said.append("The pictures neither confirm nor contradict it.")
        yield Sentence("Registry", " ".join(said))
    elif evidence.has_registry:
        yield Sentence("Registry", "The plate is not listed.")


def _about(evidence: Evidence, seen: list[Sighting]) -> Iterator[Sentence]:
    if not seen:
        return
    yield Sentence("Plate", _both([_read(sighting) for sighting in seen]))
    named = any(sighting.make_model or sighting.make_model_confidence is not None for sighting in seen)
    if named and not any(finding.kind == "make-model" for finding in evidence.shown.findings):
        yield Sentence("Model", _both([sighting.make_model or "unknown" for sighting in seen]))
    if any(sighting.infrared for sighting in seen):
        yield Sentence("Colour", "An infrared picture shows no colour, so colour is not evidence.")
    elif any(sighting.colour for sighting in seen):
        yield Sentence("Colour", _both([sighting.colour or "unknown" for sighting in seen]))
    if len(seen) == 2:
        yield Sentence("Time", _time_and_place(evidence, *seen))


def _time_and_place(evidence: Evidence, a: Sighting, b: Sighting) -> str:
    here, there = evidence.cameras[a.camera_id].position, evidence.cameras[b.camera_id].position
    if a.camera_id == b.camera_id:
        place = "the same camera"
    else:
        place = (
            f"cameras {distance_km(here, there):.1f} km from each other" if here and there else "two cameras"
        )
    text = f"{spoken_duration(b.time - a.time)} apart, at {place}."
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
