"""Weighted non-negative matrix factorisation, as a scikit-learn estimator."""

from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.learn.factorise import Classes, Factors, Objective

# At β = 1 the class term of a basis is worth this share of the variance that falls to one basis.
CLASS_SHARE = 0.05
RIDGE = 0.02


class WNMF(TransformerMixin, BaseEstimator):
    """Y ≈ U Z V, with a penalty α on the weights Z and a term β that draws each class's codes together.

    n_components : r, the number of bases
    alpha, norm : the penalty on the weights; `norm=2` shrinks them, `norm=1` drops bases
    beta : the class term, scaled by the data's variance so that it means the same for any m and r
    tol : stop when a step improves J by less than this share of the reconstruction error

    After `fit`, heaviest basis first:
    components_ : (r, n), unit rows; Uᵀ
    weights_ : (r,), the diagonal of Z
    projection_ : (n, r), from a face to its weighted code ZV
    loss_curve_ : J after each step
    reconstruction_err_ : ‖Y − UZV‖
    """

    def __init__(
        self,
        n_components: int = 320,
        *,
        alpha: float = 0.1,
        beta: float = 1.0,
        norm: int = 2,
        max_iter: int = 100,
        tol: float = 2e-3,
        random_state: int | None = 0,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.beta = beta
        self.norm = norm
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, progress: Progress = SILENT) -> Self:
        """X : (m, n), not negative. y : (m,), the vehicle of each face; without it there is no class term."""
        self._check_parameters()
        faces = validate_data(self, X, dtype=[np.float64, np.float32], order="C")
        check_non_negative(faces, "WNMF")
        labels = np.zeros(len(faces)) if y is None else np.asarray(y)
        if labels.shape != (len(faces),):
            raise ValueError(f"y must have one label for each of the {len(faces)} faces, got {labels.shape}")
        per_basis = len(faces) * float(faces.var(0).sum()) / self.n_components
        beta = 0.0 if y is None else self.beta * CLASS_SHARE * per_basis
        objective, found = Objective(faces, Classes(labels), self.alpha, beta, self.norm), self._start(faces)

        self.loss_curve_: list[float] = []
        for loss in islice(objective.descend(found), self.max_iter):
            progress.step("Fitting the bases", len(self.loss_curve_), self.max_iter)
            gain = self.loss_curve_[-1] - loss if self.loss_curve_ else np.inf
            self.loss_curve_.append(loss)
            # J may pass through zero, so its height above its lower bound is the measure.
            if gain < self.tol * (loss + beta * self.n_components / 2):
                break
        order = np.argsort(-found.weights)
        self.components_, self.weights_ = found.bases[order], found.weights[order]
        self.reconstruction_err_ = float(np.linalg.norm(objective.residual(found)))
        self.n_iter_ = len(self.loss_curve_)
        alive = self.components_ * (self.weights_ > 0)[:, None]
        ridge = RIDGE * np.eye(len(alive), dtype=alive.dtype)
        self.projection_ = np.linalg.solve(alive @ alive.T + ridge, alive).T
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """(m, n) -> (m, r): Method 2's least squares, with a ridge. Codes may be negative, as there."""
        check_is_fitted(self)
        return validate_data(self, X, dtype=[np.float64, np.float32], reset=False) @ self.projection_

    def _check_parameters(self) -> None:
        for name, least in ("n_components", 1), ("alpha", 0), ("beta", 0), ("max_iter", 1), ("tol", 0):
            if not least <= getattr(self, name) < np.inf:
                raise ValueError(f"{name} must be at least {least}, got {getattr(self, name)}")
        if self.norm not in (1, 2):
            raise ValueError(f"norm must be 1 or 2, got {self.norm}")

    def _start(self, faces: np.ndarray) -> Factors:
        """Sparse random factors, which share the faces out among the bases within a few steps."""
        dice = np.random.default_rng(self.random_state)
        codes, bases = (
            dice.random((self.n_components, size)).astype(faces.dtype) ** 8 for size in faces.shape
        )
        for rows in codes, bases:
            rows += 1e-6
            rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        whole = codes.T @ bases
        weight = np.vdot(whole, faces) / np.vdot(whole, whole)
        return Factors(bases, np.full(self.n_components, weight, faces.dtype), codes)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
