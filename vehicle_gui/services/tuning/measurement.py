"""Scored pairs, sorted and summarised once, so that reading them at any threshold costs microseconds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vehicle_gui.learn.rates import ErrorCurve, ErrorRate, Rate
from vehicle_gui.services.pairs import Pairs

ENOUGH_PLATES = 20  # with fewer repeat plates, the rates are too rough to tune by
CAMERA_PAIRS = 30  # the busiest ones are broken down
LIGHT = ("day", "day against night", "night")  # by how many of a pair's faces were seen at night
_NEARBY = 12  # pairs on each side of a threshold, among which those shown are chosen
_STEPS = 241  # thresholds at which curves are drawn


@dataclass(frozen=True)
class Faces:
    """What is known of each measured face. All arrays are (faces,)."""

    ids: NDArray  # of the sightings
    plates: NDArray  # a number for each plate
    looks: NDArray  # a number for each model in each colour; -1 where either is unknown
    cameras: NDArray | None = None  # names; None for photographs that no camera of the site took
    night: NDArray | None = None


@dataclass(frozen=True)
class Traffic:
    """What turns shares into a day's work."""

    passages: int = 0
    not_comparable: int = 0
    repeat_plates_per_day: float | None = None  # None under a day of traffic


@dataclass(frozen=True)
class Group:
    """The pairs of two cameras, or of one kind of light."""

    kind: str  # "cameras" or "light"
    name: str
    missed_clones: ErrorRate
    false_alarms: ErrorRate


@dataclass(frozen=True)
class Reading:
    """Everything the panel says about one threshold."""

    threshold: float
    missed_clones: Rate
    missed_twins: Rate
    false_alarms: Rate
    plates_flagged: Rate
    cases_per_day: tuple[float, float, float] | None  # expected, low, high


@dataclass(frozen=True)
class CloseCall:
    first: int  # sighting ids
    second: int
    score: float
    genuine: bool


class Measurement:
    def __init__(self, faces: Faces, pairs: Pairs, traffic: Traffic) -> None:
        self.faces, self.pairs, self.traffic = faces, pairs, traffic
        self._plates = faces.plates.astype(np.int32)[np.column_stack([pairs.first, pairs.second])]
        self._scores, genuine = pairs.scores["all"], pairs.genuine
        looks = faces.looks[pairs.first]
        twins = (looks >= 0) & (looks == faces.looks[pairs.second])

        self.curve, self.wnmf_curve = (
            ErrorCurve(scores[genuine], scores[~genuine]) for scores in (self._scores, pairs.scores["wnmf"])
        )
        self.false_alarms = self._rate(genuine, below=True)
        self.missed_clones = self._rate(~genuine, below=False)
        self.missed_twins = self._rate(~genuine & twins, below=False)
        self.plates_flagged = ErrorRate(pairs.gaps["all"], np.arange(len(pairs.repeats)), below=True)
        self.groups = list(self._groups())
        self._ranked = [
            kind[np.argsort(self._scores[kind])] for kind in map(np.flatnonzero, (genuine, ~genuine))
        ]

    @property
    def repeat_plates(self) -> int:
        return self.false_alarms.plates

    @property
    def enough(self) -> bool:
        return self.repeat_plates >= ENOUGH_PLATES

    def at(self, threshold: float) -> Reading:
        flagged, daily = self.plates_flagged.at(threshold), self.traffic.repeat_plates_per_day
        return Reading(
            threshold,
            self.missed_clones.at(threshold),
            self.missed_twins.at(threshold),
            self.false_alarms.at(threshold),
            flagged,
            (flagged.value * daily, flagged.low * daily, flagged.high * daily) if daily else None,
        )

    def close_calls(self, threshold: float, genuine: bool, count: int) -> list[CloseCall]:
        """The pairs of one kind whose scores are nearest the threshold, lowest first.

        One odd face is in many such pairs, so each is of other plates, as far as those nearby allow.
        """
        scores = self.curve.genuine if genuine else self.curve.impostor
        start = max(int(np.searchsorted(scores, threshold)) - _NEARBY, 0)
        nearby = start + np.argsort(abs(scores[start : start + 2 * _NEARBY] - threshold), kind="stable")
        fresh, repeated, seen = [], [], set[int]()
        for at in self._ranked[not genuine][nearby].tolist():
            plates = self._plates[at].tolist()
            if seen.isdisjoint(plates):
                fresh.append(at)
                seen.update(plates)
            else:
                repeated.append(at)
        ids, pairs = self.faces.ids, self.pairs
        return [
            CloseCall(int(ids[pairs.first[at]]), int(ids[pairs.second[at]]), float(self._scores[at]), genuine)
            for at in sorted((fresh + repeated)[:count], key=self._scores.item)
        ]

    def _rate(self, chosen: NDArray, *, below: bool) -> ErrorRate:
        return ErrorRate(self._scores[chosen], self._plates[chosen], below=below)

    def _groups(self) -> Iterator[Group]:
        def group(kind: str, name: str, chosen: NDArray) -> Group:
            impostor, genuine = chosen & ~self.pairs.genuine, chosen & self.pairs.genuine
            return Group(kind, name, self._rate(impostor, below=False), self._rate(genuine, below=True))

        if self.faces.cameras is None or self.faces.night is None:
            return
        first, second = self.pairs.first, self.pairs.second
        dark = self.faces.night[first].astype(np.int8) + self.faces.night[second]
        for count in np.flatnonzero(np.bincount(dark)):
            yield group("light", LIGHT[count], dark == count)

        names, cameras = np.unique(self.faces.cameras, return_inverse=True)
        one, other = (cameras.astype(np.int32)[side] for side in (first, second))
        codes = np.minimum(one, other) * len(names) + np.maximum(one, other)
        sizes = np.bincount(codes)
        for code in np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), CAMERA_PAIRS)]:
            pair = dict.fromkeys(names[list(divmod(code, len(names)))])
            yield group("cameras", " ↔ ".join(pair), codes == code)


def steps(*curves: ErrorCurve) -> NDArray:
    """Even thresholds from below the lowest score to above the highest."""
    low, high = min(curve.span[0] for curve in curves), max(curve.span[1] for curve in curves)
    margin = max(high - low, 0.1) / 100
    return np.linspace(low - margin, high + margin, _STEPS)


def percent(share: float) -> str:
    """With no more digits than a measured rate deserves, and never 0% for a rate that is not zero."""
    if 0 < share < 0.0001:
        return "<0.01%"
    return f"{share:.{0 if share == 0 or share >= 0.0995 else 1 if share >= 0.001 else 2}%}"
