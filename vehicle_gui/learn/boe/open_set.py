"""Names a face among the taught classes, and says how likely it is that the name is right.

Ridge regression onto one-hot targets has a closed form for leaving rows out. That gives, exactly and
cheaply, the answer of a model that never saw a vehicle, or a whole class. The confidence is fitted on
those answers, so it knows what an untaught model looks like.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vehicle_gui.learn.boe.logistic import fit_logistic, sigmoid

PENALTY = 0.05
NAMED_FROM = 0.5  # less confidence than this is "unknown"
# The share of traffic that is taken to be of untaught models, where the examples do not show more.
# The less a site has taught, the more it has still to meet: by how many vehicles have taught it.
UNTAUGHT_SHARES = {15: 0.5, 70: 0.25, 400: 0.1}
# The log odds that a name is right are these times its `evidence`, until a site's examples say more.
# `training/naming_prior.py` fits them.
PRIOR = np.array([-13.8, 15.5, -2.5, -0.4, 9.3, -6.0, 7.1])
PRIOR_SPREAD = np.array([6.0, 12.0, 6.0, 5.0, 9.0, 5.0, 6.0])
OTHER = -1  # the label of a face that is known to be of no taught class
NO_ROWS = np.zeros(0, np.intp)


@dataclass(frozen=True, eq=False)
class Examples:
    """The training faces, shared by every set of classes that is fitted on them."""

    rows: np.ndarray  # (n, features), of length 1 at most
    vehicles: np.ndarray  # (n,) ids

    @cached_property
    def weights(self) -> np.ndarray:
        """A commuter's many faces teach more than one would, but less than as many vehicles."""
        return 1 / np.sqrt(_faces_of_vehicle(self.vehicles), dtype=np.float32)

    @cached_property
    def weighted(self) -> np.ndarray:
        return self.rows * np.sqrt(self.weights)[:, None]

    @cached_property
    def solver(self) -> np.ndarray:
        """(n, features): its transpose times weighted targets is the ridge solution."""
        rows = self.weighted.astype(float)
        return np.linalg.solve(rows.T @ rows + PENALTY * np.eye(rows.shape[1]), rows.T).T.astype(np.float32)

    def among(self, rows: np.ndarray) -> "Examples":
        return self if len(rows) == len(self.rows) else Examples(self.rows[rows], self.vehicles[rows])


@dataclass(frozen=True, eq=False)
class Namer:
    examples: Examples
    labels: np.ndarray  # (n,) from 0, or OTHER
    coefficients: np.ndarray = field(default_factory=PRIOR.copy)

    @cached_property
    def classes(self) -> int:
        return int(self.labels.max()) + 1

    @cached_property
    def _targets(self) -> np.ndarray:
        one_hot = self.labels[:, None] == np.arange(self.classes)
        return one_hot * np.sqrt(self.examples.weights)[:, None]

    @cached_property
    def _weights(self) -> np.ndarray:
        return self.examples.solver.T @ self._targets

    @cached_property
    def _sums(self) -> np.ndarray:
        """(features, classes): the weighted sum of each class's examples."""
        return self.examples.weighted.T @ self._targets

    @cached_property
    def _mean(self) -> np.ndarray:
        return np.average(self.examples.rows, 0, self.examples.weights)

    @property
    def directions(self) -> np.ndarray:
        """(features, some): with nothing left out, a row's evidence depends only on its part along these."""
        return np.column_stack([self._weights, self._sums, self._mean])

    @cached_property
    def _usual_likeness(self) -> float:
        """The mean cosine between faces of different classes."""
        step = len(self.labels) // 400 + 1
        rows, labels = self.examples.rows[::step], self.labels[::step]
        different = labels[:, None] != labels
        return min(float((rows @ rows.T)[different].mean()), 0.99) if different.any() else 0.5

    def scores(self, rows: np.ndarray, left_out: np.ndarray = NO_ROWS) -> np.ndarray:
        """(n, classes), as if the examples `left_out` had never been taught."""
        scores = rows @ self._weights
        if len(left_out):
            own, solver = self.examples.weighted[left_out], self.examples.solver[left_out]
            residuals = self._targets[left_out] - own @ self._weights
            scores -= rows @ solver.T @ np.linalg.solve(np.eye(len(own)) - own @ solver.T, residuals)
        return scores

    def evidence(self, rows: np.ndarray, left_out: np.ndarray = NO_ROWS) -> np.ndarray:
        """(n, classes, 7): what the confidence in each class is drawn from.

        A score alone would not do: few classes share it out more generously, and a class gets less of it
        if it has few vehicles.
        """
        scores, sums, lengths = self.scores(rows, left_out), self._sums, self._lengths
        if len(left_out):
            sums = sums - self.examples.weighted[left_out].T @ self._targets[left_out]
            lengths = np.linalg.norm(sums, axis=0) + 1e-3
        squares, usual = np.square(scores), self._usual_likeness
        evidence = np.ones((*scores.shape, len(PRIOR)), np.float32)
        evidence[..., 1] = scores
        evidence[..., 2] = scores.mean(1, keepdims=True)
        evidence[..., 3] = np.sqrt(squares.sum(1, keepdims=True) - squares)  # the other classes' scores
        evidence[..., 4] = (rows @ sums / lengths - usual) / (1 - usual)  # likeness to the class
        evidence[..., 5] = (rows @ self._mean - usual)[:, None] / (1 - usual)  # and to all examples
        # With those left out, or their absence would hint at their class.
        evidence[..., 6] = 1 / np.sqrt(self.vehicles)
        return evidence

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.linalg.norm(self._sums, axis=0) + 1e-3

    @cached_property
    def vehicles(self) -> np.ndarray:
        """How many each class has."""
        pairs = set(zip(self.labels.tolist(), self.examples.vehicles.tolist(), strict=True))
        return np.bincount([label for label, _ in pairs if label != OTHER], minlength=self.classes)

    def confidences(self, evidence: np.ndarray) -> np.ndarray:
        """(n, classes). What they leave of 1 is the chance of an untaught model."""
        chances = sigmoid(evidence @ self.coefficients)
        # The confidence is fitted for the best class. The others share what it leaves, at most.
        best = np.arange(len(chances)), evidence[:, :, 1].argmax(1)
        first = chances[best]
        chances[best] = 0
        chances *= (np.minimum(1 - first, first) / np.maximum(chances.sum(1), first + 1e-9))[:, None]
        chances[best] = first
        return chances

    def held_out(self, groups: np.ndarray) -> np.ndarray:
        """The evidence on each example, from a model that saw nothing of its group."""
        evidence = np.zeros((len(groups), self.classes, len(PRIOR)), np.float32)
        for group in np.unique(groups):
            rows = np.flatnonzero(groups == group)
            evidence[rows] = self.evidence(self.examples.rows[rows], rows)
        return evidence


def fit_namer(
    examples: Examples, labels: np.ndarray, genuine: int | None = None, novelty: float = 1.0
) -> tuple[Namer, np.ndarray]:
    """Also returns the held-out confidences, (examples, classes). Every class needs an example.

    Rows after the first `genuine` are copies: they teach, but the confidence is not fitted on them.
    `novelty` scales the share of traffic that is taken to be untaught.
    """
    namer = Namer(examples, labels)
    unseen = namer.held_out(examples.vehicles)
    features, best = best_evidence(unseen[:genuine])
    truth = labels[:genuine]
    weights = 1 / _faces_of_vehicle(examples.vehicles[:genuine])  # a vehicle counts once, however often seen
    right = (best == truth).astype(float)
    # Without its only vehicle a class is untaught, and such answers are gathered below.
    owners = np.append(namer.vehicles, 2)  # the last stands for OTHER
    counted = weights * (owners[truth] > 1)
    taught, others = counted[truth != OTHER].sum(), counted[truth == OTHER].sum()
    untaught = novelty * np.interp(taught, list(UNTAUGHT_SHARES), list(UNTAUGHT_SHARES.values()))
    missing = taught * untaught / (1 - untaught) - others
    if missing > 0:
        features = np.vstack([features, best_evidence(namer.held_out(labels)[:genuine])[0]])
        right = np.append(right, np.zeros(len(truth)))
        counted = np.append(counted, weights * missing / weights.sum())
    coefficients = fit_logistic(features, right, counted, PRIOR, PRIOR_SPREAD)
    fitted = Namer(examples, labels, coefficients)
    return fitted, fitted.confidences(unseen)


def _faces_of_vehicle(vehicles: np.ndarray) -> np.ndarray:
    _, vehicle, faces = np.unique(vehicles, return_inverse=True, return_counts=True)
    return faces[vehicle]


def best_evidence(evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    best = evidence[:, :, 1].argmax(1)
    return evidence[np.arange(len(best)), best].astype(float), best
