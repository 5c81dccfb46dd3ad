"""A face is cut to its plate's size, and plates differ: between countries, and between two cars."""

from collections.abc import Sequence

import numpy as np

from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.learn.boe.open_set import OTHER, Examples, Namer
from vehicle_gui.vision.make_model.features import vector
from vehicle_gui.vision.make_model.look import CLOSE_UP, WHOLE, Framing, look_at

TRIED_FACES, TRIED_CLASSES = 250, 25


def best_framing(faces: Sequence[bytes], labels: np.ndarray, vehicles: np.ndarray) -> Framing:
    """Tries both framings on a sample, by shapes and shading, leaving each vehicle out in turn."""
    (usable,) = np.nonzero((labels != OTHER) & (labels < TRIED_CLASSES))
    tried = np.random.default_rng(0).permutation(usable)[:TRIED_FACES]
    truth, recipe = np.unique(labels[tried], return_inverse=True)[1], Recipe()

    def lead(framing: Framing) -> float:
        """How far the right class scores above the best of the others."""
        long = np.stack([vector(look_at(faces[at], recipe, framing), np.zeros(1), recipe) for at in tried])
        rows = np.linalg.cholesky(long.astype(float) @ long.T + 1e-4 * np.eye(len(long)))  # same products
        scores = Namer(Examples(rows, vehicles[tried]), truth).held_out(vehicles[tried])[:, :, 1]
        own = truth[:, None] == np.arange(scores.shape[1])
        return float(np.mean(scores[own] - np.where(own, -1, scores).max(1)))

    return max(WHOLE, CLOSE_UP, key=lead)
