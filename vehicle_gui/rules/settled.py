"""What a plate's verdicts have settled. A verdict covers the sightings that were shown, and only those."""

from collections.abc import Collection, Mapping, Sequence

from vehicle_gui.domain.cases import VEHICLE_FINDINGS, FindingKind, Passage, Verdict
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.rules.appearance import Likeness

# A face that is this much clearer than any that was shown reopens an `unclear` case.
BETTER_PICTURE = 0.1


class Settled:
    """`cited` holds the cited sightings that still wear this plate, by id."""

    def __init__(self, verdicts: Sequence[Verdict], cited: Mapping[int, Sighting]) -> None:
        # A correction took its sightings away. It says nothing about those that stayed.
        self._verdicts = [verdict for verdict in verdicts if not (verdict.undone or verdict.corrected)]
        self._cited = cited

    def _shown(self, verdict: Verdict, vehicles: Collection[int] | None = None) -> list[Sighting]:
        ids = [c.sighting_id for c in verdict.citations if vehicles is None or c.vehicle in vehicles]
        return [self._cited[found] for found in ids if found in self._cited]

    def _passages(self, verdict: Verdict, vehicles: Collection[int] | None = None) -> set[int]:
        return {s.passage_id for s in self._shown(verdict, vehicles) if s.passage_id is not None}

    def _about(self, kinds: Collection[FindingKind]) -> list[Verdict]:
        return [v for v in self._verdicts if any(finding.kind in kinds for finding in v.findings)]

    def covers(self, kind: FindingKind, *passages: Passage) -> bool:
        """Whether one verdict on this kind of finding was shown all these passages."""
        return any({p.id for p in passages} <= self._passages(verdict) for verdict in self._about({kind}))

    def landmarks(self) -> set[int]:
        """The ids of the sightings that a long history is always judged with: those that verdicts rest on."""
        return {sighting.id for verdict in self._about(VEHICLE_FINDINGS) for sighting in self._shown(verdict)}

    def shown_passages(self) -> set[int]:
        """The ids of every passage shown with a finding about what the vehicle is."""
        return {found for verdict in self._about(VEHICLE_FINDINGS) for found in self._passages(verdict)}

    def known(self, groups: Sequence[Sequence[Passage]]) -> list[Sighting]:
        """The sightings whose vehicles need no second look. `groups` are today's vehicles."""
        verdicts = self._about(VEHICLE_FINDINGS)
        if verdicts and verdicts[-1].kind == "unclear" and self._clearer_now(verdicts[-1], groups):
            verdicts = [verdict for verdict in verdicts if verdict.kind != "unclear"]
        return [sighting for verdict in verdicts for sighting in self._shown(verdict)]

    def _clearer_now(self, verdict: Verdict, groups: Sequence[Sequence[Passage]]) -> bool:
        shown = self._shown(verdict)
        for group in groups:
            then = [s.quality for s in shown if any(s.passage_id == passage.id for passage in group)]
            if then and max(passage.best.quality for passage in group) >= max(then) + BETTER_PICTURE:
                return True
        return False

    def false_vehicle_again(self, likeness: Likeness, threshold: float) -> list[Passage]:
        """The later passages of the vehicles that `clone` verdicts named as false."""
        found: list[Passage] = []
        for verdict in self._verdicts:
            if verdict.false_vehicle is None or not (shown := self._shown(verdict)):
                continue
            numbers = {citation.vehicle for citation in verdict.citations if citation.vehicle is not None}
            vehicles = {number: self._passages(verdict, {number}) for number in numbers}
            seen, last = self._passages(verdict), max(sighting.time for sighting in shown)
            for passage in likeness.passages:
                if passage.id in seen or passage.start <= last:
                    continue
                scores = {number: likeness.between({passage.id}, its) for number, its in vehicles.items()}
                # A passage that could also be the owner's raises no alert.
                like = [
                    number for number, score in scores.items() if score is not None and score >= threshold
                ]
                found += [passage] if like == [verdict.false_vehicle] else []
        return found
