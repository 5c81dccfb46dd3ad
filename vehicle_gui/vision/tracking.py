"""Follows vehicles through a video, keeps each one's best stills and votes on its plate."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import Generic, TypeVar

from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.plates import PlateRead, plate_key
from vehicle_gui.domain.vehicles import Vehicle

Picture = TypeVar("Picture")

BEST_STILLS = 3
LOST_AFTER = 2.0  # seconds
_LEAST_OVERLAP = 0.2
_ALIKE = 0.75  # reads that share this much are one plate, misread
_HALF_ALIKE, _SAME_SPOT = 0.5, 0.6  # so are these, where the vehicle just was: reads from afar are wild
_VOTERS = 40
# Over hundreds of stills, every booth and fence is now and then taken for a vehicle. So one without a
# sure plate must be detected surely in several stills, and must move.
_SURE, _LEAST_STILLS = 0.7, 3
_MOVED = 0.5  # less overlap than this with where it was first


def vote(reads: Sequence[PlateRead]) -> PlateRead | None:
    """Character by character, among the whole reads of the most trusted length."""
    voters = [read for read in reads if not read.partial] or reads
    if not voters:
        return None
    lengths: dict[int, float] = defaultdict(float)
    for read in voters:
        lengths[len(read.text)] += _trust(read)
    length = max(lengths, key=lambda length: (lengths[length], length))
    voters = [read for read in voters if len(read.text) == length]
    text, confidences = "", []
    for place in range(length):
        weights: dict[str, float] = defaultdict(float)
        for read in voters:
            weights[plate_key(read.text[place])] += _trust(read)
        winner = max(sorted(weights), key=weights.__getitem__)
        surest, character = max(
            (read.confidences[place], read.text[place])
            for read in voters
            if plate_key(read.text[place]) == winner
        )
        text += character
        # No surer than the best read, and in doubt unless the voters largely agree.
        confidences.append(surest * min(1.0, weights[winner] / sum(weights.values()) / 0.85))
    return PlateRead(text, tuple(confidences), voters[0].partial)


def _trust(read: PlateRead) -> float:
    """Steep, so that many reads from afar do not outvote a few clear ones."""
    return min(read.confidences) ** 4 + 1e-9


def _likeness(a: PlateRead, b: PlateRead) -> float:
    return SequenceMatcher(None, plate_key(a.text), plate_key(b.text)).ratio()


def _merit(vehicle: Vehicle) -> tuple[bool, bool, float, float]:
    plate = vehicle.plate
    return (
        bool(plate and not plate.doubtful),
        bool(plate),
        round(vehicle.quality, 1),
        vehicle.detection.face_box.area,
    )


@dataclass
class _Track(Generic[Picture]):
    box: Box
    seen_at: float = 0.0
    sure_stills: int = 0
    first_sure: Box | None = None
    moved: bool = False
    reads: list[PlateRead] = field(default_factory=list)
    plate: PlateRead | None = None
    best: list[tuple[Picture, Vehicle]] = field(default_factory=list)

    def affinity(self, vehicle: Vehicle) -> float:
        """0 for a vehicle that cannot be this one."""
        overlap, read = self.box.iou(vehicle.detection.box), vehicle.plate
        if read and self.plate:
            likeness = _likeness(read, self.plate)
            alike = _HALF_ALIKE if overlap >= _SAME_SPOT else _ALIKE
            if likeness == 1 or (likeness >= alike and overlap > 0):
                return likeness + overlap + 1
            if not read.doubtful and not self.plate.doubtful:
                return 0  # the next in a queue has taken its place
        return overlap if overlap >= _LEAST_OVERLAP else 0

    def add(self, picture: Picture, seconds: float, vehicle: Vehicle) -> None:
        self.box, self.seen_at = vehicle.detection.box, seconds
        if vehicle.detection.confidence >= _SURE:
            self.sure_stills += 1
            self.first_sure = self.first_sure or self.box
            self.moved |= self.first_sure.iou(self.box) < _MOVED
        if vehicle.plate:
            self.reads = sorted([*self.reads, vehicle.plate], key=lambda r: (r.partial, -_trust(r)))[:_VOTERS]
            self.plate = vote(self.reads)
        self.best = sorted([*self.best, (picture, vehicle)], key=lambda it: _merit(it[1]), reverse=True)
        del self.best[BEST_STILLS:]

    def chosen(self) -> list[tuple[Picture, Vehicle]]:
        passing = self.moved and self.sure_stills >= _LEAST_STILLS
        sure_reads = sum(not read.doubtful for read in self.reads)
        plated = self.plate and not self.plate.doubtful and (self.sure_stills or sure_reads > 1)
        if not (passing or plated):
            return []
        # The vote goes only to stills that show much the same plate: a slip of the tracker must never
        # put one car's plate on another.
        voted = [
            (picture, replace(vehicle, plate=self.plate))
            for picture, vehicle in self.best
            if self.plate and vehicle.plate and _likeness(vehicle.plate, self.plate) >= _ALIKE
        ]
        return voted or self.best[:1]


class Tracker(Generic[Picture]):
    """Its answers are stills with their chosen vehicles. No still is given twice."""

    def __init__(self) -> None:
        self._open: list[_Track[Picture]] = []
        self._chosen: list[tuple[Picture, Vehicle]] = []

    def add(
        self, picture: Picture, seconds: float, vehicles: Sequence[Vehicle]
    ) -> list[tuple[Picture, list[Vehicle]]]:
        """Takes the next still, and returns those of the vehicles that have gone."""
        for track in self._open:
            if seconds - track.seen_at > LOST_AFTER:
                self._chosen += track.chosen()
        self._open = [track for track in self._open if seconds - track.seen_at <= LOST_AFTER]
        pairs = sorted(
            (-track.affinity(vehicle), t, v)
            for t, track in enumerate(self._open)
            for v, vehicle in enumerate(vehicles)
        )
        track_of: dict[int, int] = {}
        for affinity, t, v in pairs:
            if affinity and v not in track_of and t not in track_of.values():
                track_of[v] = t
        for v, vehicle in enumerate(vehicles):
            if v not in track_of:
                self._open.append(_Track(vehicle.detection.box))
            self._open[track_of.get(v, -1)].add(picture, seconds, vehicle)
        return self._settled()

    def finish(self) -> list[tuple[Picture, list[Vehicle]]]:
        self._chosen += [still for track in self._open for still in track.chosen()]
        self._open = []
        return self._settled()

    def _settled(self) -> list[tuple[Picture, list[Vehicle]]]:
        """A still waits while a vehicle that is in view may yet be chosen from it."""
        wanted = {id(picture) for track in self._open for picture, _ in track.best}
        settled: dict[int, tuple[Picture, list[Vehicle]]] = {}
        for picture, vehicle in self._chosen:
            if id(picture) not in wanted:
                settled.setdefault(id(picture), (picture, []))[1].append(vehicle)
        self._chosen = [(picture, vehicle) for picture, vehicle in self._chosen if id(picture) in wanted]
        return list(settled.values())
