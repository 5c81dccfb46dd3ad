"""A face is cut to its plate's size, and plates differ: between countries, and between two cars."""

from collections.abc import Sequence

import cv2
import numpy as np

from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.learn.boe.open_set import OTHER, Examples, Namer
from vehicle_gui.vision.face import BLANK, FACE_SIZE, PLATE_CENTRE
from vehicle_gui.vision.images import decode, jpeg
from vehicle_gui.vision.make_model.features import look_at, vector

TRIED_FACES, TRIED_CLASSES = 250, 25


def zoomed(face: bytes, zoom: float) -> bytes:
    about_plate = cv2.getRotationMatrix2D(PLATE_CENTRE.tolist(), 0, zoom)
    return jpeg(cv2.warpAffine(decode(face), about_plate, FACE_SIZE, borderValue=(BLANK,) * 3))


def close_up_is_better(faces: Sequence[bytes], labels: np.ndarray, vehicles: np.ndarray) -> bool:
    """Tries both framings on a sample, by edges and shading, leaving each vehicle out in turn."""
    (usable,) = np.nonzero((labels != OTHER) & (labels < TRIED_CLASSES))
    tried = np.random.default_rng(0).permutation(usable)[:TRIED_FACES]
    truth, recipe = np.unique(labels[tried], return_inverse=True)[1], Recipe()

    def lead(close: bool) -> float:
        """How far the right class scores above the best of the others."""
        long = np.stack([vector(look_at(faces[at], recipe, close), np.zeros(1), recipe) for at in tried])
        rows = np.linalg.cholesky(long.astype(float) @ long.T + 1e-4 * np.eye(len(long)))  # same products
        scores = Namer(Examples(rows, vehicles[tried]), truth).held_out(vehicles[tried])[:, :, 1]
        own = truth[:, None] == np.arange(scores.shape[1])
        return float(np.mean(scores[own] - np.where(own, -1, scores).max(1)))

    return lead(True) > lead(False)
