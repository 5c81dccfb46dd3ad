"""The WNMF objective, its gradients, and a descent on it that never climbs.

    J = ½‖Y − U Z V‖² + α/2 · pen(Z) + β/2 · (‖V − VA‖² − ‖VA − VB‖²)

Z is diagonal, and the columns of U and the rows of V have unit length; without that J has no lower
bound. Arrays here hold one basis to a row: `faces` is Yᵀ (m, n), `bases` Uᵀ (r, n), `codes` V (r, m).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

_BLOCK = 32  # rows that share one matrix product in a sweep


class Classes:
    """Multiplies by the paper's m x m matrices A and B without building them."""

    def __init__(self, labels: np.ndarray) -> None:
        _, self._of, self._sizes = np.unique(labels, return_inverse=True, return_counts=True)
        self._order, self._starts = np.argsort(self._of), np.cumsum(self._sizes) - self._sizes

    def means(self, codes: np.ndarray) -> np.ndarray:
        """VA: each column replaced by the mean of its class."""
        sums = np.add.reduceat(codes[:, self._order], self._starts, axis=1)
        return (sums / self._sizes.astype(codes.dtype))[:, self._of]

    def pull(self, codes: np.ndarray) -> np.ndarray:
        """V(2A − B)."""
        return 2 * self.means(codes) - codes.mean(1, keepdims=True)


@dataclass(frozen=True)
class Factors:
    bases: np.ndarray
    weights: np.ndarray  # the diagonal of Z
    codes: np.ndarray


@dataclass(frozen=True)
class Objective:
    faces: np.ndarray
    classes: Classes
    alpha: float
    beta: float
    norm: int = 2

    def residual(self, at: Factors) -> np.ndarray:
        return (at.codes.T * at.weights) @ at.bases - self.faces

    def value(self, at: Factors) -> float:
        class_term = np.sum(at.codes * (at.codes - self.classes.pull(at.codes)), dtype=float)
        error, penalty = (
            np.sum(self.residual(at) ** 2, dtype=float),
            np.sum(at.weights**self.norm, dtype=float),
        )
        return float(error + self.alpha * penalty + self.beta * class_term) / 2

    def gradients(self, at: Factors) -> Factors:
        """Eq. 18 to 20."""
        residual = self.residual(at)
        by_basis = at.codes @ residual
        return Factors(
            at.weights[:, None] * by_basis,
            (by_basis * at.bases).sum(1) + self.alpha * self.norm / 2 * at.weights ** (self.norm - 1),
            at.weights[:, None] * (at.bases @ residual.T)
            + self.beta * (at.codes - self.classes.pull(at.codes)),
        )

    def descend(self, at: Factors) -> Iterator[float]:
        """Improves `at` in place for ever, and yields J after each step."""
        while True:
            self._sweep(at.bases, at.weights, at.codes @ self.faces, at.codes @ at.codes.T, None)
            # On unit rows the class term is concave, so its tangent bounds it from above.
            pull = self.beta * self.classes.pull(at.codes) if self.beta else None
            self._sweep(at.codes, at.weights, at.bases @ self.faces.T, at.bases @ at.bases.T, pull)
            yield self.value(at)

    def _sweep(
        self,
        rows: np.ndarray,
        weights: np.ndarray,
        targets: np.ndarray,
        gram: np.ndarray,
        pull: np.ndarray | None,
    ) -> None:
        """Gives each row in turn the best unit direction, then the best weight, for what the others leave."""
        np.fill_diagonal(gram, 0)
        scaled = rows * weights[:, None]
        toll, shrink = (self.alpha / 2, 1.0) if self.norm == 1 else (0.0, 1 + self.alpha)
        for first in range(0, len(rows), _BLOCK):
            block = slice(first, first + _BLOCK)
            near = gram[block, block].copy()
            gram[block, block] = 0
            left_by_far = targets[block] - gram[block] @ scaled
            for at, (left, shares) in enumerate(zip(left_by_far, near, strict=True), first):
                left -= shares @ scaled[block]
                best = np.maximum(left if pull is None else weights[at] * left + pull[at], 0)
                if (length := float(best @ best) ** 0.5) > 1e-12:  # else the row keeps its direction
                    np.multiply(best, 1 / length, out=rows[at])
                weights[at] = weight = max(float(left @ rows[at]) - toll, 0) / shrink
                np.multiply(rows[at], weight, out=scaled[at])
