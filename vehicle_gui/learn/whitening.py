"""Learns what changes between the visits of one vehicle, and scales it away."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

# What the generic scatter is worth beside a site's own, in repeat visits and in vehicles.
PRIOR_VISITS, PRIOR_VEHICLES = 100, 30


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)


@dataclass(frozen=True, eq=False)
class Scatter:
    """How rows of length n vary among the visits of one vehicle, and from vehicle to vehicle."""

    mean: np.ndarray  # (n,)
    within: np.ndarray  # (n, n)
    between: np.ndarray  # (n, n)
    visits: int  # rows beyond each vehicle's first
    vehicles: int

    @classmethod
    def of(cls, rows: np.ndarray, labels: np.ndarray) -> Self:
        _, owner, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        sums = np.add.reduceat(rows[np.argsort(owner)], np.cumsum(sizes) - sizes)
        means = sums / sizes[:, None].astype(rows.dtype)
        mean, visits = means.mean(0), len(rows) - len(sizes)
        changes, looks = rows - means[owner], means - mean
        return cls(
            mean, changes.T @ changes / max(visits, 1), looks.T @ looks / len(looks), visits, len(looks)
        )

    def through(self, matrix: np.ndarray) -> "Scatter":
        """The scatter of `rows @ matrix`."""
        within, between = (matrix.T @ spread @ matrix for spread in (self.within, self.between))
        return Scatter(self.mean @ matrix, within, between, self.visits, self.vehicles)

    def adapted(self, site: "Scatter") -> "Scatter":
        """Moves from this scatter to the site's as the site's evidence grows."""
        by_visits = site.visits / (site.visits + PRIOR_VISITS)
        by_vehicles = site.vehicles / (site.vehicles + PRIOR_VEHICLES)
        return Scatter(
            self.mean + by_vehicles * (site.mean - self.mean),
            self.within + by_visits * (site.within - self.within),
            self.between + by_vehicles * (site.between - self.between),
            self.visits + site.visits,
            self.vehicles + site.vehicles,
        )

    def telling_axes(self) -> tuple[np.ndarray, np.ndarray]:
        """Columns along which visits vary by 1, most telling first, and how much vehicles vary along each."""
        spreads, axes = np.linalg.eigh(self.within)
        # The fewer the visits, the less the smallest spreads can be believed.
        floor = (0.05 + 0.1 * len(spreads) / (self.visits + 1)) * spreads.mean() + 1e-9
        white = axes / np.sqrt(np.maximum(spreads, 0) + floor)
        ratios, turn = np.linalg.eigh(white.T @ self.between @ white)
        return (white @ turn)[:, ::-1], np.maximum(ratios[::-1], 0)


@dataclass(frozen=True, eq=False)
class Space:
    """The few directions of a long vector that tell vehicles apart. Routine calibration stays inside them."""

    axes: np.ndarray  # (n, k), orthonormal
    mean: np.ndarray  # (n,)
    prior: Scatter  # along the axes

    @classmethod
    def of(cls, scatter: Scatter, size: int, projection: np.ndarray | None = None) -> Self:
        """With a `projection` (n, r), the space holds only what `rows @ projection` knows."""
        if projection is None:
            telling = scatter.telling_axes()[0]
        else:
            span = np.linalg.qr(projection[:, projection.any(0)])[0]
            telling = span @ scatter.through(span).telling_axes()[0]
        axes = np.linalg.qr(telling[:, :size])[0]
        return cls(axes, scatter.mean, scatter.through(axes))

    def whitening(self, rows: np.ndarray | None = None, labels: np.ndarray | None = None) -> "Whitening":
        """Fitted to the prior, and to any `rows` (m, n) that a site has of the vehicles `labels` (m,)."""
        scatter = self.prior
        if rows is not None and labels is not None and len(rows):
            scatter = scatter.adapted(Scatter.of(rows @ self.axes, labels))
        axes, ratios = scatter.telling_axes()
        # An axis counts by how much of its variation is the vehicle's, and none may drown the others.
        worth = (ratios / (ratios + 1)) ** 0.7 / (1 + ratios / 5) ** 0.25
        return Whitening(self, self.mean + self.axes @ (scatter.mean - self.prior.mean), axes * worth)


@dataclass(frozen=True, eq=False)
class Whitening:
    space: Space
    mean: np.ndarray  # (n,)
    turn: np.ndarray  # (k, k)

    @cached_property
    def matrix(self) -> np.ndarray:
        """(n, k)"""
        return self.space.axes @ self.turn

    def transform(self, rows: np.ndarray) -> np.ndarray:
        """(m, n) -> (m, k) unit rows. A row of zeros, which says nothing, stays one."""
        return unit((rows - self.mean) @ self.matrix) * rows.any(1, keepdims=True)
