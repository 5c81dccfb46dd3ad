"""Logistic regression with soft targets and a prior, for turning scores into probabilities."""

import numpy as np


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def fit_logistic(
    features: np.ndarray, targets: np.ndarray, weights: np.ndarray, prior: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    """The most probable coefficients under a normal prior. With few samples they stay near `prior`."""
    precision = 1 / np.square(spread)

    def loss(coefficients: np.ndarray) -> float:
        logits = features @ coefficients
        misfit = weights @ (np.logaddexp(0, logits) - targets * logits)
        return float(misfit + 0.5 * precision @ np.square(coefficients - prior))

    fitted = prior.astype(float)
    for _ in range(50):
        chance = sigmoid(features @ fitted)
        gradient = features.T @ (weights * (chance - targets)) + precision * (fitted - prior)
        curvature = (features.T * (weights * chance * (1 - chance))) @ features + np.diag(precision)
        step, before = np.linalg.solve(curvature, gradient), loss(fitted)
        while loss(fitted - step) > before and np.abs(step).max() > 1e-6:
            step /= 2
        fitted = fitted - step
        if np.abs(step).max() < 1e-4:
            break
    return fitted
