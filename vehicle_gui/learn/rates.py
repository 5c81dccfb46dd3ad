"""Error rates of a score against a threshold, and how far they can be trusted.

A pair is accepted as one vehicle when its score is at least the threshold. So FAR, the share of
impostor pairs accepted, is missed clones, and FRR, the share of genuine pairs rejected, is false alarms.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONFIDENCE = 0.95
_KNOTS = 128  # thresholds at which the spread between plates is measured
_TELLING_PLATES = 10  # errors on fewer plates than this say little about how errors cluster


def _ascending(scores: ArrayLike) -> NDArray:
    values = np.asarray(scores, np.float64).ravel()
    return np.sort(values[np.isfinite(values)])


def threshold_for_share(scores: ArrayLike, share: float) -> float:
    """A threshold with at most `share` of the scores below it, halfway between two of them."""
    ordered = _ascending(scores)
    if not len(ordered) or not 0 <= share <= 1:
        raise ValueError(f"need scores and a share from 0 to 1, got {len(ordered)} scores and {share}")
    allowed = int(share * len(ordered) + 1e-9)
    if allowed == len(ordered):
        return float(np.nextafter(ordered[-1], np.inf))
    below = np.searchsorted(ordered, ordered[allowed])  # ties all stay above
    return _between(ordered[max(below - 1, 0)], ordered[allowed])


def _between(low: float, high: float) -> float:
    middle = (low + high) / 2
    return float(middle if middle > low else high)


class ErrorCurve:
    """FAR and FRR at any threshold, each by one binary search. Scores that are NaN are left out."""

    def __init__(self, genuine: ArrayLike, impostor: ArrayLike) -> None:
        self.genuine, self.impostor = _ascending(genuine), _ascending(impostor)
        if not len(self.genuine) or not len(self.impostor):
            raise ValueError(
                f"need scores of both kinds, got {len(self.genuine)} genuine, {len(self.impostor)} impostor"
            )

    def far(self, threshold: ArrayLike) -> NDArray:
        return 1 - np.searchsorted(self.impostor, threshold) / len(self.impostor)

    def frr(self, threshold: ArrayLike) -> NDArray:
        return np.searchsorted(self.genuine, threshold) / len(self.genuine)

    @property
    def span(self) -> tuple[float, float]:
        return float(min(self.genuine[0], self.impostor[0])), float(max(self.genuine[-1], self.impostor[-1]))

    @cached_property
    def _corners(self) -> tuple[NDArray, NDArray, NDArray]:
        # Raising a threshold to the next genuine score adds no false alarm, so each optimum is at one.
        cuts = np.unique(self.genuine)
        return cuts, self.far(cuts), self.frr(cuts)

    def _centred(self, cut: float) -> float:
        """The middle of the gap below `cut`: the same errors here, and the most room on new pairs."""
        lower = [s[at - 1] for s in (self.genuine, self.impostor) if (at := np.searchsorted(s, cut))]
        return _between(max(lower, default=cut), cut)

    @property
    def equal_error_rate(self) -> float:
        """The least that the larger of FAR and FRR can be."""
        _, far, frr = self._corners
        return float(np.maximum(far, frr).min())

    @property
    def equal_error_threshold(self) -> float:
        cuts, far, frr = self._corners
        return self._centred(cuts[np.maximum(far, frr).argmin()])

    @property
    def least_total_error(self) -> float:
        """The least FAR + FRR, which Eq. 24 minimises over r, α and β."""
        _, far, frr = self._corners
        return float((far + frr).min())

    @property
    def best_separation_threshold(self) -> float:
        """Eq. 25: the threshold with the greatest GAR − FAR. The paper prints argmin for argmax."""
        cuts, far, frr = self._corners
        return self._centred(cuts[(far + frr).argmin()])


@dataclass(frozen=True)
class Rate:
    """`errors` out of `total`, and the interval that holds the true rate with `CONFIDENCE`."""

    errors: int
    total: int
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.errors / self.total if self.total else float("nan")


class ErrorRate:
    """One kind of error at any threshold, with an interval resampled by plate.

    Pairs that share a plate are not independent: one badly lit car spoils all of its pairs. Leaving
    out each plate in turn (the jackknife) gives the rate's variance, and so the number of independent
    pairs that these are worth. The interval is Clopper and Pearson's for that number, which stays
    honest at no errors, where a percentile bootstrap shrinks to nothing.

    scores : (n,)
    plates : (n,) or (n, 2), numbers from 0: the plate of each pair, or of each of its two faces
    below : whether a score below the threshold is the error (genuine pairs) or one above (impostors)
    """

    def __init__(self, scores: ArrayLike, plates: ArrayLike, *, below: bool) -> None:
        # Imported on use, since a scan never needs it; and here, since `band` runs on the window's thread.
        from scipy.special import betaincinv

        values, owners = np.asarray(scores), np.asarray(plates, np.int32)
        order = np.argsort(values)[: np.isfinite(values).sum()]  # NaN sorts last
        self.scores, self.below, self._quantile = values[order].astype(np.float64), below, betaincinv
        owners = (owners if owners.ndim == 2 else owners[:, None])[order if below else order[::-1]]
        present = np.bincount(owners.ravel()) > 0
        self.plates = int(present.sum())
        self._knots, self._worth = self._effective_sizes((present.cumsum(dtype=np.int32) - 1)[owners])

    def at(self, threshold: float) -> Rate:
        low, high = self.band(threshold)
        return Rate(int(self.errors(threshold)), len(self.scores), float(low), float(high))

    def errors(self, threshold: ArrayLike) -> NDArray:
        under = np.searchsorted(self.scores, threshold)
        return np.asarray(under if self.below else len(self.scores) - under)

    def share(self, threshold: ArrayLike) -> NDArray:
        return self.errors(threshold) / max(len(self.scores), 1)

    def band(self, threshold: ArrayLike) -> tuple[NDArray, NDArray]:
        """The interval's ends at each threshold."""
        errors = self.errors(threshold)
        size = np.interp(errors, self._knots, self._worth)
        wrong = size * self.share(threshold)
        right, tail = size - wrong, (1 - CONFIDENCE) / 2
        low = np.where(errors > 0, self._quantile(wrong, right + 1, tail), 0.0)
        high = np.where(errors < len(self.scores), self._quantile(wrong + 1, right, 1 - tail), 1.0)
        return low, high

    def _effective_sizes(self, plates: NDArray) -> tuple[NDArray, NDArray]:
        """Counts of errors, and how many independent pairs the sample is worth at each.

        plates : (n, 1) or (n, 2), in the order in which the pairs become errors
        """
        total = len(plates)
        if self.plates <= _TELLING_PLATES:
            return np.zeros(1), np.array([min(self.plates, total)], float)
        # Rates of interest are small, so the knots crowd at few errors.
        knots = np.unique(np.geomspace(1, total, _KNOTS).round().astype(int))
        step = np.repeat(np.arange(len(knots), dtype=np.int32), np.diff(knots, prepend=0))
        cells = plates * len(knots) + step[:, None]
        sides = cells[:, 0], cells[plates[:, -1] != plates[:, 0], -1]
        counts = np.add(*(np.bincount(side, minlength=self.plates * len(knots)) for side in sides))
        errors = counts.reshape(self.plates, -1).cumsum(1)

        without = (knots - errors) / np.maximum(total - errors[:, -1:], 1)
        variance = (self.plates - 1) * without.var(axis=0)
        rate = knots / total
        worth = np.minimum(rate * (1 - rate) / np.maximum(variance, 1e-18), total)
        worth[-1] = worth[-2]  # with every pair wrong there is no spread to measure
        telling = int(np.argmax((errors > 0).sum(axis=0) >= _TELLING_PLATES))
        worth[:telling] = np.minimum(worth[:telling], worth[telling])
        return knots, np.maximum(worth, 1)
