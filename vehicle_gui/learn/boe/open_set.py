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
UNTAUGHT_SHARE = 0.25
# The log odds that a name is right are these times its `evidence`, until a site's examples say more.
# Fitted on sets of 2 to 20 models with 1 to 25 vehicles each.
PRIOR = np.array([-11.5, 19.3, -11.1, 6.3, -4.0, 6.5])
PRIOR_SPREAD = np.array([6.0, 12.0, 6.0, 9.0, 5.0, 6.0])
OTHER = -1  # the label of a face that is known to be of no taught class
NO_ROWS = np.zeros(0, np.intp)


@dataclass(frozen=True, eq=False)
class Examples:
    """The training faces, shared by every set of classes that is fitted on them."""

    rows: np.ndarray  # (n, features), of length 1 at most
    vehicles: np.ndarray  # (n,) ids

    @cached_property
    def faces(self) -> np.ndarray:
        """(n,): how many each row's vehicle has."""
        _, vehicle, faces = np.unique(self.vehicles, return_inverse=True, return_counts=True)
        return faces[vehicle]

    @cached_property
    def weights(self) -> np.ndarray:
        """A commuter's many faces teach more than one would, but less than as many vehicles."""
        return 1 / np.sqrt(self.faces, dtype=np.float32)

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
        """(n, classes, 6): what the confidence in each class is drawn from.

        These are 1, the class's score, the mean score, likeness to the class's nearest example, mean
        likeness to all examples, and 1 / sqrt(the class's vehicles). A score alone would not do: few
        classes share it out more generously, and a class with few vehicles gets less of it.
        """
        scores = self.scores(rows, left_out)
        likeness = (rows @ self.examples.rows.T - self._usual_likeness) / (1 - self._usual_likeness)
        likeness[:, left_out] = 0
        order, starts = self._by_class
        evidence = (
            1.0,
            scores,
            scores.mean(1, keepdims=True),
            np.maximum.reduceat(likeness[:, order], starts, axis=1),
            likeness.sum(1, keepdims=True) / max(likeness.shape[1] - len(left_out), 1),
            1 / np.sqrt(self.vehicles),  # with those left out, or their absence would hint at their class
        )
        return np.stack(np.broadcast_arrays(*evidence), axis=2)

    @cached_property
    def vehicles(self) -> np.ndarray:
        """How many each class has."""
        pairs = set(zip(self.labels.tolist(), self.examples.vehicles.tolist(), strict=True))
        return np.bincount([label for label, _ in pairs if label != OTHER], minlength=self.classes)

    @cached_property
    def _by_class(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.labels, kind="stable")
        return order, np.searchsorted(self.labels[order], np.arange(self.classes))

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


def fit_namer(examples: Examples, labels: np.ndarray) -> tuple[Namer, np.ndarray]:
    """Also returns the held-out confidences, (examples, classes). Every class needs an example."""
    namer = Namer(examples, labels)
    weights = 1 / examples.faces  # a vehicle counts once, however often it was seen
    unseen = namer.held_out(examples.vehicles)
    features, best = _best(unseen)
    right = (best == labels).astype(float)
    # Without its only vehicle a class is untaught, and such answers are gathered below.
    owners = np.append(namer.vehicles, 2)  # the last stands for OTHER
    counted = weights * (owners[labels] > 1)
    taught, others = counted[labels != OTHER].sum(), counted[labels == OTHER].sum()
    missing = taught * UNTAUGHT_SHARE / (1 - UNTAUGHT_SHARE) - others
    if missing > 0:
        features = np.vstack([features, _best(namer.held_out(labels))[0]])
        right = np.append(right, np.zeros(len(labels)))
        counted = np.append(counted, weights * missing / weights.sum())
    coefficients = fit_logistic(features, right, counted, PRIOR, PRIOR_SPREAD)
    fitted = Namer(examples, labels, coefficients)
    return fitted, fitted.confidences(unseen)


def _best(evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    best = evidence[:, :, 1].argmax(1)
    return evidence[np.arange(len(best)), best].astype(float), best
