"""The classifier as a scikit-learn estimator, for searches and benchmarks."""

from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from vehicle_gui.domain.recipe import PRESETS, Recipe
from vehicle_gui.vision.make_model.training import Lesson, train


class BagOfExpressions(ClassifierMixin, BaseEstimator):
    """Its samples are faces, as `Vehicle.face_jpeg`. `domain.recipe.PRESETS` holds the paper's recipes.

    After `fit`:
    classes_ : the names, in the order of `predict_proba`'s columns
    classifier_ : what a site stores and runs, without scikit-learn
    """

    def __init__(self, recipe: Recipe = PRESETS["default"]) -> None:
        self.recipe = recipe

    def fit(self, X: Sequence[bytes], y: Sequence[str], groups: Sequence[Hashable] | None = None) -> Self:
        """Faces of one group are one vehicle; without `groups`, each face is its own."""
        vehicles = (
            np.arange(len(y)) if groups is None else np.unique(np.array(groups), return_inverse=True)[1]
        )
        lessons = [
            Lesson(one, str(name), vehicle)
            for one, name, vehicle in zip(X, y, vehicles.tolist(), strict=True)
        ]
        self.classifier_ = train(lessons, self.recipe).classifier
        self.classes_ = np.array(self.classifier_.names)
        return self

    def predict_proba(self, X: Sequence[bytes]) -> np.ndarray:
        """(n, classes), given that each face is of a taught model: the SVMs' posteriors under their codes."""
        check_is_fitted(self)
        classifier = self.classifier_
        rows = np.stack([classifier.encode(one) for one in X])
        if classifier.svms:
            return classifier.svms[-1].posteriors(rows)
        confidences = classifier.models.confidences(classifier.models.evidence(rows)) + 1e-12
        return confidences / confidences.sum(1, keepdims=True)

    def predict(self, X: Sequence[bytes]) -> np.ndarray:
        """The likeliest taught name, however unlikely, as in the paper."""
        return self.classes_[self.predict_proba(X).argmax(1)]

    def name(self, X: Sequence[bytes]) -> list[str | None]:
        """What the app says: None for a model that was not taught."""
        check_is_fitted(self)
        return [self.classifier_.name(one).name for one in X]
