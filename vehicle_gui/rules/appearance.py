"""The `appearance` finding: one plate on vehicles that look different."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from vehicle_gui.domain.cases import Finding, Passage
from vehicle_gui.rules import grouping
from vehicle_gui.rules.grouping import Join

# A gap this far below the threshold has a strength of about 0.9.
PLAIN_MARGIN = 0.3


class Likeness:
    """How alike one plate's comparable passages are, oldest first. `scores` is as in `grouping`."""

    def __init__(self, passages: Sequence[Passage], scores: np.ndarray) -> None:
        self.passages = passages
        self.scores = scores

    @classmethod
    def alone(cls, passages: Sequence[Passage]) -> "Likeness":
        """For at most one passage, which needs no scoring."""
        return cls(passages, np.full((len(passages), len(passages)), np.nan))

    @cached_property
    def _joins(self) -> list[Join]:
        return grouping.joins(self.scores)

    def rows(self, passage_ids: Collection[int]) -> list[int]:
        return [row for row, passage in enumerate(self.passages) if passage.id in passage_ids]

    def weakest(self, known: Collection[int] = ()) -> Join | None:
        """The weakest join that brings in a vehicle with none of the `known` passage ids."""
        return grouping.weakest_join(self._joins, self.rows(known))

    def groups(self, threshold: float) -> list[list[Passage]]:
        """One group for each vehicle and view."""
        found = grouping.vehicles(self._joins, len(self.passages), threshold)
        return [[self.passages[row] for row in group] for group in found]

    def between(self, a: Collection[int], b: Collection[int]) -> float | None:
        """The mean score between two sets of passage ids; None if no pair can be compared."""
        return mean_score(self.scores[np.ix_(self.rows(a), self.rows(b))])

    def telling_pair(self, join: Join, threshold: float) -> tuple[Passage, Passage]:
        """A clear face from each side, in like conditions, that are themselves below the threshold."""

        def worth(rows: tuple[int, int]) -> tuple[bool, float]:
            a, b = (self.passages[row].best for row in rows)
            conditions = 0.1 * (a.camera_id == b.camera_id) + 0.3 * (a.infrared == b.infrared)
            return bool(self.scores[rows] < threshold), a.quality + b.quality + conditions

        larger, smaller = max(product(join.larger, join.smaller), key=worth)
        return self.passages[larger], self.passages[smaller]


def mean_score(scores: np.ndarray) -> float | None:
    compared = scores[np.isfinite(scores)]
    return float(compared.mean()) if compared.size else None


def appearance_finding(likeness: Likeness, join: Join, threshold: float, version: int) -> Finding | None:
    if join.score >= threshold:
        return None
    a, b = likeness.telling_pair(join, threshold)
    averaged = " on average" if len(join.larger) > 1 else ""
    return Finding(
        "appearance",
        (a.best.id, b.best.id),
        strength=0.5 + 0.5 * math.tanh((threshold - join.score) / PLAIN_MARGIN),
        text=f"The two vehicles score {join.score:.2f}{averaged}, below the threshold of {threshold:.2f}. "
        "Visits of one vehicle score about 1.",
        score=join.score,
        threshold=threshold,
        version=version,
    )


def vehicle_numbers(likeness: Likeness, threshold: float, finding: Finding | None) -> dict[int, int]:
    """Passage id to vehicle, numbered in order of first passage.

    Fronts cannot be matched with rears, so only one view is numbered: the finding's, else the commonest.
    """
    views = [passage.best.detection.view for passage in likeness.passages]
    if finding:
        views = [p.best.detection.view for p in likeness.passages if p.best.id in finding.sightings] or views
    view = "rear" if views.count("rear") > views.count("front") else "front"
    groups = [group for group in likeness.groups(threshold) if group[0].best.detection.view == view]
    return {passage.id: number for number, group in enumerate(groups) for passage in group}
