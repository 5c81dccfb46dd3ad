"""The dictionary of expressions, and a face's histogram over it."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vehicle_gui.domain.recipe import Distance

DESCRIPTORS_PER_WORD = 40  # k-means gains nothing measurable from more


@dataclass(frozen=True, eq=False)
class Dictionary:
    whitening: np.ndarray  # (values, values); Mahalanobis distance is Euclidean distance after it
    expressions: np.ndarray  # (expressions, values), whitened

    @cached_property
    def _nearness(self) -> np.ndarray:
        """A descriptor with a 1 appended, times this, is largest at its nearest expression."""
        return np.vstack([self.whitening @ self.expressions.T, -0.5 * np.square(self.expressions).sum(1)])

    def nearest(self, descriptors: np.ndarray) -> np.ndarray:
        """(n, values) -> the index of each one's nearest expression."""
        ones = np.ones((len(descriptors), 1), np.float32)
        return (np.hstack([descriptors, ones]) @ self._nearness).argmax(1)

    def histogram(
        self, descriptors: np.ndarray, places: np.ndarray, grid: tuple[int, int] = (1, 1)
    ) -> np.ndarray:
        """(rows x columns, expressions) counts. `places` are (n, 2) x and y from 0 to 1.

        A keypoint shares its vote among the nearest regions, so a small shift makes a small change.
        """
        rows, columns = grid
        (left, right), (top, bottom) = _shares(places[:, 0], columns), _shares(places[:, 1], rows)
        size, nearest = len(self.expressions), self.nearest(descriptors)
        corners = [(y, x) for y in (top, bottom) for x in (left, right)]
        bins = np.concatenate([(y[0] * columns + x[0]) * size + nearest for y, x in corners])
        votes = np.concatenate([y[1] * x[1] for y, x in corners])
        return np.bincount(bins, votes, rows * columns * size).astype(np.float32).reshape(-1, size)


def _shares(places: np.ndarray, count: int) -> tuple[tuple[np.ndarray, np.ndarray], ...]:
    """The region on either side of each place, with its share of the vote."""
    between = np.clip(places * count - 0.5, 0, count - 1)
    lower = between.astype(np.intp)
    return (lower, 1 - (between - lower)), (np.minimum(lower + 1, count - 1), between - lower)


def fit_dictionary(
    descriptors: np.ndarray, words: int, neighbours: int, distance: Distance, seed: int = 0
) -> Dictionary:
    """k-means words, each averaged with each of its `neighbours` nearest training descriptors."""
    dice = np.random.default_rng(seed)
    descriptors = descriptors[dice.permutation(len(descriptors))[: max(DESCRIPTORS_PER_WORD * words, 20_000)]]
    whitening = np.eye(descriptors.shape[1], dtype=np.float32)
    centres = _k_means(descriptors, min(words, len(descriptors)))
    if distance == "mahalanobis":
        variances, axes = np.linalg.eigh(np.cov(descriptors.T, bias=True))
        whitening = (axes / np.sqrt(np.maximum(variances, 0) + 1e-3 * variances.mean() + 1e-9)).astype(
            np.float32
        )
    centres, features = centres @ whitening, descriptors @ whitening
    if neighbours == 0:
        return Dictionary(whitening, centres)
    count, halves = min(neighbours, len(features)), 0.5 * np.square(features).sum(1)
    nearest = np.concatenate([
        np.argpartition(halves - some @ features.T, count - 1, axis=1)[:, :count]
        for some in np.array_split(centres, len(centres) // 64 + 1)
    ])  # fmt: skip
    return Dictionary(whitening, ((centres[:, None] + features[nearest]) / 2).reshape(-1, features.shape[1]))


def _k_means(shuffled: np.ndarray, words: int) -> np.ndarray:
    from sklearn.cluster import KMeans

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Number of distinct clusters")  # some words are then the same
        return KMeans(words, init=shuffled[:words], n_init=1, max_iter=8).fit(shuffled).cluster_centers_
