"""The paper's classifier: binary linear SVMs under a code, with posteriors."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.recipe import Coding
from vehicle_gui.learn.boe.logistic import fit_logistic, sigmoid

BOX_CONSTRAINT = 29
MOST_FOR_ALL_PAIRS = 60  # classes


def code_matrix(coding: Coding, classes: int, seed: int = 0) -> np.ndarray:
    """(classes, learners) of +1, -1, and 0 where a learner ignores a class."""
    identity = np.eye(classes, dtype=np.int8)
    if coding == "one-vs-all" or classes == 2:
        return 2 * identity - 1
    if coding == "all-pairs":
        if classes > MOST_FOR_ALL_PAIRS:
            raise UserError(
                f"All-pairs coding takes {MOST_FOR_ALL_PAIRS} models at most; there are {classes}."
            )
        return np.column_stack([identity[a] - identity[b] for a, b in combinations(range(classes), 2)])
    dice = np.random.default_rng(seed)
    return max((_sparse_random(classes, dice) for _ in range(30)), key=_least_separation)


def _sparse_random(classes: int, dice: np.random.Generator) -> np.ndarray:
    """Half zeros. Each learner has both signs, and none repeats another."""
    learners = int(np.ceil(15 * np.log2(classes)))
    drawn = dice.choice(np.array([-1, 0, 0, 1], np.int8), (20 * learners, classes))
    drawn = drawn[(drawn.min(1) < 0) & (drawn.max(1) > 0)]
    drawn *= drawn[np.arange(len(drawn)), (drawn != 0).argmax(1)][:, None]
    first = np.sort(np.unique(drawn, axis=0, return_index=True)[1])
    return drawn[first[:learners]].T


def _least_separation(code: np.ndarray) -> float:
    """The fewest learners that tell any two classes apart."""
    opposed = (code > 0).astype(np.float32) @ (code < 0).T
    return float((opposed + opposed.T)[np.triu_indices(len(code), 1)].min())


@dataclass(frozen=True, eq=False)
class CodedSvm:
    code: np.ndarray  # (classes, learners)
    # (features + 1, learners). Platt's scaling is folded in: a row with a 1 appended gives log odds.
    weights: np.ndarray

    def posteriors(self, rows: np.ndarray) -> np.ndarray:
        """(n, classes). A class is as likely as the learners that speak of it agree with its code."""
        chance = sigmoid(rows @ self.weights[:-1] + self.weights[-1]).clip(1e-6, 1 - 1e-6)
        spoken = np.maximum((self.code != 0).sum(1), 1)
        agreement = (np.log(chance) @ (self.code > 0).T + np.log1p(-chance) @ (self.code < 0).T) / spoken
        odds = np.exp((agreement - agreement.max(1, keepdims=True)) * spoken.mean())
        return odds / odds.sum(1, keepdims=True)


def fit_coded_svm(
    rows: np.ndarray, labels: np.ndarray, code: np.ndarray, progress: Progress = SILENT
) -> CodedSvm:
    from sklearn.svm import SVC

    rows = rows.astype(float)
    gram = rows @ rows.T
    # The paper's "automatic kernel scale": distances are measured against their median.
    scale = max(float(np.median(np.diag(gram)[:, None] + np.diag(gram) - 2 * gram)), 1e-9)
    weights = np.zeros((rows.shape[1] + 1, code.shape[1]), np.float32)
    for learner, signs in enumerate(code.T):
        progress.check()
        used = np.flatnonzero(signs[labels])
        positive = signs[labels[used]] > 0
        if positive.all() or not positive.any():  # a fold may lack a class
            weights[-1, learner] = 5 * (2 * positive.mean() - 1) if len(used) else 0
            continue
        svm = SVC(C=BOX_CONSTRAINT, kernel="precomputed").fit(gram[np.ix_(used, used)] / scale, positive)
        line = np.append(svm.dual_coef_[0] @ rows[used[svm.support_]] / scale, svm.intercept_)
        slope, shift = _platt(rows[used] @ line[:-1] + line[-1], positive)
        weights[:, learner] = slope * line
        weights[-1, learner] += shift
    return CodedSvm(code, weights)


def _platt(decisions: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """Slope and shift. Platt's softened targets keep them finite when the classes are separable."""
    yes, no = positive.sum(), (~positive).sum()
    targets = np.where(positive, (yes + 1) / (yes + 2), 1 / (no + 2))
    features = np.column_stack([decisions, np.ones(len(decisions))])
    return fit_logistic(
        features, targets, np.ones(len(targets)), np.array([2.0, 0.0]), np.array([10.0, 10.0])
    )
