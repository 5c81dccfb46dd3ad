"""Judges the appearance of one plate's passages, under its verdicts and the misread guard."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from vehicle_gui.domain.cases import Finding, Passage
from vehicle_gui.rules import misread
from vehicle_gui.rules.appearance import Likeness, appearance_finding, vehicle_numbers
from vehicle_gui.rules.grouping import Join
from vehicle_gui.rules.passages import comparable
from vehicle_gui.rules.settled import Settled
from vehicle_gui.services.cases.faces import Faces
from vehicle_gui.services.cases.neighbours import Neighbours


@dataclass
class Looks:
    faces: Faces
    key: str
    passages: Sequence[Passage]
    settled: Settled

    @cached_property
    def likeness(self) -> Likeness:
        """Of the passages with a sure read: a doubtful one is never the ground for a case."""
        sure = [passage for passage in self.passages if not passage.doubtful]
        if len(self.passages) > 1:
            sure = self.faces.judgeable(sure)
            return Likeness(sure, self.faces.scores(self.key, sure, sure))
        return Likeness.alone([passage for passage in sure if comparable(passage.best)])

    @cached_property
    def known(self) -> dict[int, bool]:
        """The passages that verdicts have settled, by id, and whether each one's face could be judged."""
        shown = self.settled.known(self.likeness.groups(self.faces.active.threshold))
        return {s.passage_id: comparable(s) for s in sorted(shown, key=comparable) if s.passage_id}

    @cached_property
    def _weakest(self) -> Join | None:
        return self.likeness.weakest([passage_id for passage_id, judged in self.known.items() if judged])

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.faces, self.key)

    @property
    def gap(self) -> float | None:
        return self._weakest.score if self._weakest else None

    @cached_property
    def finding(self) -> Finding | None:
        join, active = self._weakest, self.faces.active
        return join and appearance_finding(self.likeness, join, active.threshold, active.version)

    def guarded(self, findings: list[Finding]) -> list[Finding]:
        """The findings, with the first one marked that shows the vehicle of a look-alike plate."""
        if not findings or any(finding.misread_of for finding in findings):
            return findings
        vehicles = self.likeness.groups(self.faces.active.threshold)
        for at, finding in enumerate(findings):
            for vehicle in sorted(vehicles, key=len):
                shown = [passage.best.id for passage in vehicle if passage.best.id in finding.sightings]
                if shown and (owner := self._neighbours.owner(self.faces.judgeable(vehicle))):
                    marked = misread.misread_or_altered(finding, shown[-1], owner)
                    return [*findings[:at], marked, *findings[at + 1 :]]
        return findings

    @cached_property
    def odd_doubtful(self) -> list[Passage]:
        """Passages with a doubtful read whose vehicle is like none of the sure ones."""
        shown = self.settled.shown_passages()
        doubtful = [passage for passage in self.passages if passage.doubtful and passage.id not in shown]
        if not (doubtful and self.likeness.passages):
            return []
        doubtful = self.faces.judgeable(doubtful)
        scores = self.faces.scores(self.key, doubtful, self.likeness.passages)
        return [
            p
            for p, row in zip(doubtful, scores, strict=True)
            if misread.unlike_all(row, self.faces.active.threshold)
        ]

    def proposal(self) -> Finding | None:
        """A correction for the newest doubtful read that is another plate's vehicle."""
        for odd in reversed(self.odd_doubtful):
            if owner := self._neighbours.owner([odd]):
                alike = [
                    p for p in self.likeness.passages if p.best.detection.view == odd.best.detection.view
                ]
                return misread.proposed_correction(max(alike, key=lambda p: p.best.quality), odd, owner)
        return None

    def vehicles(self, finding: Finding | None) -> dict[int, int]:
        """Passage id to vehicle number."""
        cut = self.faces.active.threshold
        if finding and finding.score is not None and self.gap is not None:
            # A finding that has outlived its verifier version still shows two vehicles.
            cut = max(cut, math.nextafter(self.gap, math.inf))
        numbers = vehicle_numbers(self.likeness, cut, finding)
        for odd in self.odd_doubtful:
            if finding and odd.best.id in finding.sightings:
                numbers[odd.id] = max(numbers.values(), default=0) + 1
        return numbers
